-- Calls by group. `counts_in` has a bit for each count that a call is in, set when the call was joined.
SELECT {{keys}}, [{{counts}}] AS counts, sumIf(lost_us, lost_us > 0) AS lost, {{distributions}}
FROM calls FINAL
WHERE {{where}}
GROUP BY {{names}}
