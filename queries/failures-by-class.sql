-- How often does each class of Bash command fail? A refused call did not run, and has no outcome.
SELECT bash_command_class,
  count(*) FILTER (WHERE outcome = 'succeeded') AS succeeded,
  count(*) FILTER (WHERE outcome = 'failed') AS failed,
  avg(outcome = 'failed') AS failure_rate
FROM tool_calls
WHERE tool_name = 'Bash' AND outcome IS NOT NULL
GROUP BY bash_command_class
ORDER BY failed DESC, bash_command_class
