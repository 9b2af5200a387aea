-- The texts of some calls, in an order that does not depend on how they arrived.
SELECT id, command, subject, cwd
FROM calls
WHERE id IN (SELECT value FROM json_each({{ids}}))
ORDER BY command, subject, cwd
