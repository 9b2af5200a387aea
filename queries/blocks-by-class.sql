-- Which classes of Bash command are refused with nobody asked, and by what: config, a hook or the classifier?
SELECT bash_command_class, decided_by, count(*) AS blocked
FROM tool_calls
WHERE tool_name = 'Bash' AND decision = 'reject' AND decided_by NOT IN ('person', 'unknown')
GROUP BY bash_command_class, decided_by
ORDER BY blocked DESC, bash_command_class, decided_by
