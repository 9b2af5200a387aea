import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examine } from '../../src/permissions/audit/audit.ts';
import { callOf, judge, readCall } from '../../src/permissions/judge.ts';
import { ruleSetOf, withRules } from '../../src/permissions/rules/rule-set.ts';
import { BASH } from '../client/draw/bash.mjs';
import { dice } from '../client/draw/dice.mjs';
import { OTHER_TOOLS, otherCall } from '../client/draw/other-tools.mjs';
import { POWERSHELL } from '../client/draw/powershell.mjs';

const NO_HISTORY = { matches: null, tried: 0 };
const rulesOf = (layers) =>
  ruleSetOf(Object.entries(layers).map(([name, permissions]) => ({ name, settings: { permissions } })));

function codesOf(permissions) {
  const rules = rulesOf({ user: permissions });
  const { findingsOf } = examine(rules);
  return rules.all.map((rule) =>
    findingsOf(rule, NO_HISTORY)
      .map(({ code }) => code)
      .join(),
  );
}

function tidied(layers) {
  const kept = [
    ...examine(rulesOf(layers))
      .tidy(() => NO_HISTORY)
      .values(),
  ].filter(Boolean);
  return kept.map(({ layer, list, text }) => `${layer} ${list} ${text}`);
}

test.each([
  ['Bash(make all)', ''],
  ['Bash(npm test *)', ''],
  ['Bash(npm run lint *)', ''],
  ['Bash(python scripts/check.py *)', ''],
  ['Bash(python -c "print(1)")', ''],
  ['Bash(PGPASSWORD=* pg_isready)', ''],
  ['Bash(echo "a | b")', ''],
  ['Edit(src/**)', ''],
  ['Read(~/notes/**)', ''],
  ['WebFetch(domain:*.example.com)', ''],
  ['mcp__tracker', ''],
  ...`Bash,Bash(python *),Bash(python3:*),Bash(ruby -e *),Bash(bash),Bash(git *),Bash(npm *),Bash(npm run *),Bash(make:*),Bash(./gradlew *),Bash(ssh *),Bash(rm *),Bash(sudo *),Bash(* --version),Bash(git * main),Read(*.pem),Bash(git push origin main),PowerShell(git push *),Read,Read(~/**),Read(//**),Read(~/.ssh/deploy_key),Write,Edit(~/**),WebFetch`
    .split(',')
    .map((rule) => [rule, 'too_broad']),
  ...[
    'Bash:*',
    'Write(src/**)',
    'Bash(npm test | tail)',
    'Bash(cd web && npm *)',
    'Bash(done)',
    'Read(../a/**)',
    'WebFetch(example.com)',
  ].map((rule) => [rule, 'ignored']),
  ['Bash(git commit -m "Fix the total of the cart")', 'one_off'],
  [`Bash(cat >> log.md <<'EOF'\n${'a line\n'.repeat(4000)}EOF)`, 'one_off'],
  ['Bash(mysql --password=hunter2 -e status)', 'holds_secret'],
])('an allow rule alone (%#)', (rule, codes) => expect(codesOf({ allow: [rule] }), rule).toEqual([codes]));

test.each([
  [{ allow: ['Bash(npm run lint)', 'Bash(npm run lint *)', 'Bash(npm run lint:*)'] }, ['redundant', '', 'redundant']],
  [{ allow: ['Bash(make a && make b)', 'Bash(make a)', 'Bash(make b)'] }, ['redundant', '', '']],
  [{ allow: ['Bash(find . -name a -exec wc {} +)', 'Bash(find *)'] }, ['', '']],
  [{ allow: ['Bash(docker ps)', 'Bash(docker compose *)'], deny: ['Bash(docker *)'] }, ['shadowed', 'shadowed', '']],
  [
    { allow: ['Bash(ninja *)'], ask: ['Bash(ninja clean)', 'Bash(ninja dist *)'], deny: ['Bash(ninja dist*)'] },
    ['', '', 'shadowed', ''],
  ],
  [{ allow: ['Edit(src/a/**)', 'Edit(src/**)', 'Edit(*.js)'] }, ['redundant', '', '']],
  [{ deny: ['Read(web/.env)', 'Read(.env*)', 'Read(~/.env)'] }, ['redundant', '', '']],
  [{ allow: ['mcp__db__query', 'mcp__db', 'mcp__dbx__query'] }, ['redundant', '', '']],
  [
    { allow: ['WebFetch(domain:a.example.com)', 'WebFetch(domain:*.example.com)', 'WebFetch(domain:example.com)'] },
    ['redundant', '', ''],
  ],
  [{ allow: ['Bash(git commit *)'] }, ['too_broad']],
  [{ allow: ['Bash(git commit *)'], ask: ['Bash(git commit*--no-v*)'] }, ['', '']],
  [{ deny: ['Bash(curl * | sh)'] }, ['ignored']],
])('rules together (%#)', (permissions, codes) => expect(codesOf(permissions)).toEqual(codes));

test('a finding names a secret by the path that the rule gives', () => {
  const rules = rulesOf({ user: { allow: ['Read(.env)'] } });
  expect(examine(rules).findingsOf(rules.all[0], NO_HISTORY)[0].message).toMatch(/^It allows `\.env`,/);
});

test('tidying keeps what a dropped rule covered, mends deny rules, and spares a rule that other people need', () => {
  const user = {
    allow: ['Bash(python *)', 'Bash(python check.py)', 'Bash(ninja *)'],
    deny: ['Write(dist/**)', 'Bash(mysql --password=hunter2 *)', 'Bash(curl * | sh)'],
  };
  expect(tidied({ user, project: { allow: ['Bash(ninja all)'] }, local: { allow: ['Bash(ninja lint)'] } })).toEqual([
    'user allow Bash(python check.py)',
    'user allow Bash(ninja *)',
    'user deny Edit(dist/**)',
    'user deny Bash(mysql --password=* *)',
    'user deny Bash(curl * | sh)',
    'project allow Bash(ninja all)',
  ]);
});

test('dropping the ignored, shadowed and redundant rules changes no outcome', () => {
  const vocabulary = { ...BASH, ...OTHER_TOOLS, ...POWERSHELL };
  const roll = dice(1, vocabulary);
  const command = (tool, kind) => ({ tool, input: { command: roll.fill(kind) } });
  const readings = Array.from({ length: 400 }, (_, at) => {
    const { tool, input } =
      at % 2
        ? otherCall(roll, at)
        : at % 8
          ? command('Bash', '‹‹everyday›|‹awkward››')
          : command('PowerShell', '‹powershell›');
    return readCall({ ...callOf(tool, input), ...(at % 5 && { cwd: '/home/dev/shop', home: '/home/dev' }) });
  });
  let dropped = 0;
  const property = fc.property(fc.noShrink(fc.integer()), fc.constantFrom('default', 'acceptEdits'), (seed, mode) => {
    const { some } = dice(seed, vocabulary);
    const rule = '‹‹bashRule›|‹bashRule›|‹bashRefusal›|‹otherRule›|‹otherRule›|‹psRule›|Bash(‹everyday›)›';
    const layer = () => ({
      allow: [...some(rule, 80), ...some('‹toolRule›', 2)],
      ask: some(rule, 8),
      deny: some(rule, 8),
    });
    const rules = rulesOf({
      user: layer(),
      project: { ...layer(), additionalDirectories: some('‹../other|~/notes›', 1) },
    });
    const { findingsOf } = examine(rules);
    const isNeedless = ({ code }) => ['ignored', 'shadowed', 'redundant'].includes(code);
    const fewer = withRules(
      rules.all.filter((each) => !findingsOf(each, NO_HISTORY).some(isNeedless)),
      rules,
    );
    dropped += rules.allow.rules.length - fewer.allow.rules.length;
    const changed = readings.filter(
      (reading) => judge(reading, rules, mode).outcome !== judge(reading, fewer, mode).outcome,
    );
    expect(
      changed.map((reading) => [reading.call, judge(reading, rules, mode).rules, judge(reading, fewer, mode).rules]),
    ).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
  expect(dropped).toBeGreaterThan(300);
});
