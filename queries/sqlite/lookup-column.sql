-- The ids of the newer origins, traits or models, gathered by one of their values.
SELECT {{value}}, json_group_array(id)
FROM {{table}}
WHERE id >= {{first}}
GROUP BY 1
