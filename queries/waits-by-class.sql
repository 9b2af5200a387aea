-- How long does a prompt stand open, for each class of Bash command?
-- Only prompts count: every call has a wait, and the milliseconds of automatic approvals would hide people's seconds.
SELECT bash_command_class, count(*) AS prompts,
  sum(wait_ms) AS total_wait_ms, avg(wait_ms) AS avg_wait_ms, max(wait_ms) AS max_wait_ms
FROM tool_calls
WHERE tool_name = 'Bash' AND decided_by = 'person'
GROUP BY bash_command_class
ORDER BY total_wait_ms DESC, bash_command_class
