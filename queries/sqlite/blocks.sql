-- The blocks of some days. Each day has up to 24, numbered as its hours are.
SELECT hour, {{origins}}
FROM blocks INDEXED BY origins_of_blocks
WHERE facts = {{facts}} AND hour BETWEEN {{first}} AND {{last}}
ORDER BY hour
