-- The calls behind a figure.
SELECT f.time, f.origin, f.traits, f.key, s.session_id, {{details}}
FROM calls f
LEFT JOIN sessions s ON s.id = f.session
WHERE {{where}}
ORDER BY {{order}}
LIMIT {{limit}}
