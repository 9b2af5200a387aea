-- The reports without a request id that reach into a range, with a range for each scope.
SELECT *
FROM unmatched_usage FINAL
WHERE generation = {{generation}} AND scope IN {{scopes}} AND time > arrayMin({{from}})
  AND time > transform(scope, {{scopes}}, {{from}}, toInt64(0))
  AND time - ifNull(duration_ms, 0) < transform(scope, {{scopes}}, {{to}}, toInt64(0))
