-- Which sessions asked their person most often?
SELECT s.session_id AS session_id, s.user AS user, s.repository AS repository, count(*) AS prompts
FROM client_sessions AS s
JOIN tool_calls AS c ON c.session_id = s.session_id
WHERE c.decided_by = 'person'
GROUP BY s.session_id, s.user, s.repository
ORDER BY prompts DESC, s.session_id
