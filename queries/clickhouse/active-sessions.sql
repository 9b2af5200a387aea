-- Sessions active in a range, each with the origin of its first record that names a person and a repository.
SELECT session_id, start, end, first_origin, {{columns}}
FROM (
  SELECT session_id, min(first_time) AS start, max(last_time) AS end,
    argMin(origin, (sessions.user = '', sessions.repository = '', first_time, origin)) AS first_origin
  FROM sessions
  WHERE generation = {{generation}} AND session_id != '' AND {{named}}
  GROUP BY session_id
  HAVING start < {{to}} AND end >= {{from}}
)
WHERE {{where}}
