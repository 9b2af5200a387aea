-- The calls behind a figure.
SELECT time, session_id, key, {{origin}}, {{fields}}
FROM calls FINAL
WHERE {{where}}
ORDER BY {{order}}
LIMIT {{limit}}
