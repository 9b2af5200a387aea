-- How often is each class of Bash command run, and by how many people?
SELECT bash_command_class, count(*) AS calls, count(DISTINCT user) AS people
FROM tool_calls
WHERE tool_name = 'Bash'
GROUP BY bash_command_class
ORDER BY calls DESC, bash_command_class
