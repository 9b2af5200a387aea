-- Stored pieces of calls and usage. One may come more than once, and the reader keeps the first.
SELECT time, fingerprint, position, origin, {{texts}}, body FROM pieces WHERE {{where}}
