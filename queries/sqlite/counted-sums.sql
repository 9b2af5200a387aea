-- What the sums that were taken at some times have counted.
SELECT s.session_id, o.user, f.time, m.model,
  f.cost_usd, f.input_tokens, f.output_tokens, f.cache_read_tokens, f.cache_creation_tokens
FROM usage f
JOIN origins o ON o.id = f.origin
JOIN models m ON m.id = f.model
LEFT JOIN sessions s ON s.id = f.session
WHERE NOT f.is_request AND f.time IN (SELECT value FROM json_each({{times}}))
