import { expect, test } from 'vitest';
import { score } from './labelled/score.js';

// docs/commands.md has the figures of the last set, which the table was not mended from.
test.each([
  ['first', 0, 0, 7],
  ['second', 0, 0, 17],
  ['third', 0, 1, 7],
  ['fourth', 19, 2, 15],
])('on the %s set, at most %i risks are missed, %i tags are wrong, and %i purposes', (name, ...most) => {
  const { missed, wrongTags, wrongPurpose } = score(new URL(`labelled/${name}.txt`, import.meta.url));
  expect(wrongPurpose.of).toBeGreaterThan(490);
  for (const [at, { cases }] of [missed, wrongTags, wrongPurpose].entries()) {
    expect(cases.length, cases.map(({ line }) => line).join('\n')).toBeLessThanOrEqual(most[at]);
  }
});
