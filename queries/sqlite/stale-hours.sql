-- Hours that a write has touched since their day's blocks were made.
SELECT hour FROM stale_hours WHERE facts = {{facts}} AND hour BETWEEN {{first}} AND {{last}} ORDER BY hour
