-- Calls that permission rules treat alike, so that each distinct text is judged once.
SELECT f.command, f.subject, f.cwd, f.traits, group_concat(f.origin), count(*), total(f.wait_ms <= {{quick}}),
  total(f.wait_ms), total(f.lost_ms), max(f.time), {{durations}}
FROM calls f
WHERE {{where}}
GROUP BY f.command, f.subject, f.cwd, f.traits, iif(f.subject IS NULL, 0, f.origin)
