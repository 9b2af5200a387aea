-- Model requests, each once. Keys that start with # stand in for a missing request id.
SELECT CASE WHEN f.key NOT GLOB '#*' THEN f.key END AS request_id, f.time, f.duration_ms, m.model, f.agent_id,
  f.cost_usd, f.input_tokens, f.output_tokens, f.cache_read_tokens, f.cache_creation_tokens
FROM usage f
JOIN models m ON m.id = f.model
WHERE f.is_request AND {{where}}
ORDER BY f.time, f.key
LIMIT {{limit}}
