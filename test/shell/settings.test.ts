import { expect, test } from 'vitest';
import { malformedRules } from '../../src/insights/advice/settings-body.ts';
import { readLine } from '../../src/permissions/bash/read-line.ts';
import { judge } from '../../src/permissions/judge.ts';
import { parseSettings } from '../../src/permissions/rules/parse-settings.ts';
import { ruleSetOf } from '../../src/permissions/rules/rule-set.ts';

const clean = { permissions: { allow: ['Bash(curl http://localhost/*)'] } };
const layers = (named) => ruleSetOf(Object.entries(named).map(([name, settings]) => ({ name, settings })));

test.each([
  ['a byte order mark', `\uFEFF${JSON.stringify(clean)}`],
  ['Windows line ends', JSON.stringify(clean, null, '\t').replaceAll('\n', '\r\n')],
  [
    'comments and trailing commas',
    '// ours\n{"permissions": {/* why */ "allow": ["Bash(curl http://localhost/*)",],},}',
  ],
])('reads a file with %s', (_, text) => expect(parseSettings(text, 'a.json')).toEqual(clean));

test('an empty file has no rules', () => expect(parseSettings('\n', 'a.json')).toEqual({}));

test.each([
  ['{"permissions": {\n"allow": ["a"\n"b"]}}', 'a.json is not JSON: comma expected at "\\"" on line 3'],
  ['{“permissions”: {}}', 'a.json is not JSON: invalid symbol at "“" on line 1'],
  ['{"permissions": {', 'a.json is not JSON: close brace expected at the end on line 1'],
  ['{\0}\0', 'a.json is not UTF-8 text; save it as UTF-8'],
  ['['.repeat(100_000), 'a.json is nested more than 64 deep'],
])('names the fault in a broken file (%#)', (text, message) =>
  expect(() => parseSettings(text, 'a.json')).toThrow(message),
);

test.each([
  [[], 'user: the content must be a JSON object'],
  [{ Permissions: {} }, 'user: "Permissions" must be spelled "permissions"'],
  [{ permissions: { denied: ['Bash(rm *)'] } }, 'user: permissions.denied is not a list of rules'],
  [{ allow: ['Bash'] }, 'user: allow belongs inside "permissions"'],
  [{ permissions: { deny: 'Bash' } }, 'user: permissions.deny must be a list'],
])('refuses the wrong shape (%#)', (user, message) => expect(() => layers({ user })).toThrow(message));

test.each([
  ['Bash(npm test', 'closing parenthesis'],
  ['Bash (npm test)', 'space before'],
  ['bash(npm test)', 'spelled Bash'],
  ['npm test', 'Tool or Tool(pattern)'],
  ['Bash()', 'empty'],
  ['Bash(npm\u00a0test)', 'no-break'],
  ['Bash(npm :*)', 'straight before'],
  ['Bash(npm test )', 'outer spaces'],
  ['Bash:*', 'Tool or Tool(pattern)'],
  ['Write(src/**)', 'Write Edit(src/**).'],
  ['WebFetch(https://example.com/a)', 'Write WebFetch(domain:example.com).'],
  ['mcp__*', 'must name its tool'],
  ['mcp__db(query)', 'no parentheses'],
  ['WebSearch(cart)', 'no pattern'],
  ['Read(/home/dev/notes/**)', 'Write Read(//home/dev/notes/**).'],
  ['*', 'must name its tool'],
  [7, 'string'],
])('names the malformed rule %s, and keeps the others', (rule, problem) => {
  const rules = layers({
    user: { permissions: { allow: [rule, 'Bash(make)', 'WebFetch(domain:example.com)', 'mcp__db__*'] } },
  });
  expect(malformedRules(rules)).toEqual([
    { layer: 'user', list: 'allow', rule: String(rule), problem: expect.stringContaining(problem) },
  ]);
  expect(['npm test', 'make'].map((command) => judge(readLine(command), rules).outcome)).toEqual(['prompt', 'allow']);
});

test('a deny rule in any layer wins, and only managed settings can shut the others out', () => {
  const outcomes = (named) => ['make', 'npm test'].map((command) => judge(readLine(command), layers(named)).outcome);
  const allow = { permissions: { allow: ['Bash(make)'] } };
  const project = { permissions: { allow: ['Bash(npm test)'], deny: ['Bash(make)'] } };
  const exclusive = { ...allow, allowManagedPermissionRulesOnly: true };
  expect(outcomes({ managed: allow, project })).toEqual(['deny', 'allow']);
  expect(outcomes({ managed: exclusive, project })).toEqual(['allow', 'prompt']);
  expect(outcomes({ user: exclusive, project })).toEqual(['deny', 'allow']);
});
