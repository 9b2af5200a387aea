import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mayMatch } from '../../src/insights/advice/may-match.ts';
import { callOf, judge, readCall } from '../../src/permissions/judge.ts';
import { ruleSetOf } from '../../src/permissions/rules/rule-set.ts';

const recorded = (name) => JSON.parse(readFileSync(`test/recordings/${name}`, 'utf8'));

test('passes every recorded call that a deny or ask rule matches, and few others', () => {
  const sets = [
    ...recorded('permission-probes.json').map(({ permissions, outcomes }) => ({
      permissions,
      cases: Object.keys(outcomes).map((command) => ({ tool: 'Bash', input: { command } })),
    })),
    ...recorded('tool-rules.json'),
  ];
  const counts = { matched: 0, spared: 0 };
  for (const { permissions, cases } of sets.filter((set) => set.permissions.ask || set.permissions.deny)) {
    const rules = ruleSetOf([{ name: 'user', settings: { permissions } }]);
    const mayStop = mayMatch([...rules.ask.rules, ...rules.deny.rules]);
    for (const { tool, input } of cases) {
      const { text = null } = callOf(tool, input);
      const cwd = '/home/dev/shop';
      const alike = {
        traits: { tool_name: tool },
        command: null,
        subject: null,
        cwd,
        [tool === 'Bash' ? 'command' : 'subject']: text,
      };
      const isMatched = /^(?:ask|deny)_rule$/.test(judge(readCall({ tool, text, cwd }), rules).reason);
      if (isMatched) expect(mayStop(alike), `${text} under ${JSON.stringify(permissions)}`).toBe(true);
      counts.matched += Number(isMatched);
      counts.spared += Number(!mayStop(alike));
    }
  }
  expect(Math.min(counts.matched, counts.spared)).toBeGreaterThan(100);
});
