-- Sums that reach back past the watermark. Of a cumulative series, format 1 had the start in the key, and then the time.
SELECT s.session_id, o.user, c.time
FROM (
  SELECT scope AS session, origin, time FROM unmatched_usage
  WHERE NOT {{isUpgrading}} AND rank <= -2 AND time >= {{watermark}} AND time - duration_ms < {{watermark}} + {{slack}}
  UNION
  SELECT session, origin, min(time) FROM usage
  WHERE {{isUpgrading}} AND running_total IS NOT NULL AND time >= {{watermark}}
    AND CAST(substr(key, instr(key, ':') + 1) AS REAL) < {{watermark}}
  GROUP BY session, substr(key, 1, length(key) - 13)
) c
JOIN origins o ON o.id = c.origin
LEFT JOIN sessions s ON s.id = c.session
