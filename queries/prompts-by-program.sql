-- Which programs do people wait for longest? These are the first to consider for an allow rule.
SELECT bash_argv0, count(*) AS prompts, count(*) FILTER (WHERE decision = 'reject') AS prompts_rejected,
  sum(wait_ms) AS total_wait_ms
FROM tool_calls
WHERE tool_name = 'Bash' AND decided_by = 'person'
GROUP BY bash_argv0
ORDER BY total_wait_ms DESC, bash_argv0
