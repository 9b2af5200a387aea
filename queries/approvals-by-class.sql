-- When people are asked about a class of Bash command, how often do they say yes? Cancelled prompts are left out.
SELECT bash_command_class,
  count(*) FILTER (WHERE decision = 'accept') AS prompts_accepted,
  count(*) FILTER (WHERE decision = 'reject') AS prompts_rejected,
  avg(decision = 'accept') AS approval_rate
FROM tool_calls
WHERE tool_name = 'Bash' AND decided_by = 'person' AND decision IN ('accept', 'reject')
GROUP BY bash_command_class
ORDER BY prompts_accepted DESC, bash_command_class
