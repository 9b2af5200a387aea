-- The archive's chunks that reach into a range, newest first.
SELECT id, signal, first_time AS first, last_time AS last, records
FROM archive INDEXED BY {{index}}
WHERE last_time >= {{from}} AND first_time < {{to}} AND {{where}}
ORDER BY last_time DESC
LIMIT {{limit}}
