-- Sums that reach back past the watermark. Of a cumulative series, format 1 had the start in the key, and then the time.
SELECT session_id, user, time FROM unmatched_usage FINAL
WHERE {{isUpgrading}} = 0 AND generation = {{generation}} AND rank <= -2
  AND time >= {{watermark}} AND time - duration_ms < {{watermark}} + {{slack}}
UNION ALL
SELECT session_id, any(user), min(time) FROM usage FINAL
WHERE {{isUpgrading}} = 1 AND generation = {{generation}} AND NOT is_gone AND NOT is_request AND time >= {{watermark}}
  AND length(splitByChar(':', key)) = 3 AND toFloat64OrZero(splitByChar(':', key)[2]) < {{watermark}}
GROUP BY session_id, splitByChar(':', key)[1], splitByChar(':', key)[2]
