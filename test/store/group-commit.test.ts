import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { groupCommit } from '../../src/store/group-commit.ts';

test('writes that keep coming are committed in order, each once, and each gets its own answer', async () => {
  const groups = [];
  const commits = groupCommit((writes) => {
    groups.push(writes);
    return writes.map((write) => new Map([['write', write]]));
  });
  const all = Array.from({ length: 300 }, (_, index) => index);
  const answers = [];
  for (const write of all) {
    answers.push(commits.write(write));
    if (write % 3 === 2) await setImmediate();
  }
  expect((await Promise.all(answers)).map((answer) => answer.get('write'))).toEqual(all);
  expect(groups.flat()).toEqual(all);
  expect(groups.length).toBeLessThan(100);
});
