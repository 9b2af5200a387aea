-- Model requests, each once. Keys that start with # stand in for a missing request id.
SELECT if(startsWith(key, '#'), NULL, key) AS request_id, time, duration_ms,
  nullIf(model, '') AS model, nullIf(agent_id, '') AS agent_id,
  cost_usd, input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens
FROM (
  SELECT * FROM usage FINAL WHERE is_request AND {{where}} ORDER BY time, key LIMIT {{limit}}
)
ORDER BY time, key
