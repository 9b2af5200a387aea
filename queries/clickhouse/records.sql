-- Archived records, each once. The last to lose its command text stands for the others.
SELECT signal, time, fingerprint, replaces, resource, scope, bytes
FROM records
WHERE {{where}}
ORDER BY signal, name, time, fingerprint, is_commandless DESC
LIMIT 1 BY signal, name, time, fingerprint
