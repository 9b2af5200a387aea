-- What does each model cost? The cost is the client's own estimate, and null where nothing gave one.
SELECT model, sum(requests) AS requests, sum(cost_usd) AS cost_usd,
  sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens
FROM model_usage
GROUP BY model
ORDER BY cost_usd DESC, model
