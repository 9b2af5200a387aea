-- Usage by group, in the shape of a UsageTally.
SELECT {{keys}}, countIf(is_request) AS requests, countIf(NOT is_request) AS points,
  countIf(is_request AND cost_usd IS NULL) - sum(priced) AS requestsWithoutCost, [{{sums}}] AS sums, [{{given}}] AS given
FROM usage FINAL
WHERE {{where}}
GROUP BY {{names}}
