-- Calls that permission rules treat alike, so that each distinct text is judged once.
SELECT command, subject, cwd, {{traits}}, groupUniqArray([toString(user), toString(repository)]) AS origins,
  count() AS alike, countIf(wait_us BETWEEN 0 AND {{quick}}) AS quick, sum(greatest(wait_us, 0)) AS waited,
  sum(greatest(lost_us, 0)) AS lost, max(time) AS last, {{durations}} AS durations
FROM calls FINAL
WHERE {{where}}
GROUP BY command, subject, cwd, {{traits}}, if(subject IS NULL, ('', ''), (toString(user), toString(repository)))
ORDER BY command, subject, cwd
