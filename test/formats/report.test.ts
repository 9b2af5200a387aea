import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/reports/choices.ts';
import { rendered } from '../../src/reports/render/renderings.ts';

// Release 0.1 made this from the recording details-2.1.358.
const stored = JSON.parse(readFileSync(new URL('format-1-report.json', import.meta.url), 'utf8'));

test('a report that release 0.1 stored renders in every format, and says what its times are', () => {
  for (const format of FORMATS) expect(rendered(stored, format)).not.toMatch(/NaN|undefined/);
  expect(rendered(stored, 'markdown')).toMatch(
    /sum of the waits at Bash prompts[\s\S]*People lost 3\.2 s at 10 Bash prompts/,
  );
  const unmeasured = { ...stored, total: { ...stored.total, prompt_wait_ms: { count: 0, total: 0 } } };
  expect(rendered(unmeasured, 'markdown')).toContain('The time lost at 10 Bash prompts is unknown.');
});
