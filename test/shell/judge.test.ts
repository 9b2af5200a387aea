import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TRUNCATED } from '../../src/calls/limits.ts';
import { readLine } from '../../src/permissions/bash/read-line.ts';
import { judge, readCall } from '../../src/permissions/judge.ts';
import { ruleSetOf } from '../../src/permissions/rules/rule-set.ts';
import { maskSecrets } from '../../src/shell/secrets/mask-secrets.ts';
import { judged } from '../client/draw/judged.ts';

const rulesOf = (permissions) => ruleSetOf([{ name: 'user', settings: { permissions } }]);
const verdict = (command, permissions = {}) => judge(readLine(command), rulesOf(permissions));

/** Each outcome of the real client, beside ours. */
const compared = (file) =>
  JSON.parse(readFileSync(`test/recordings/${file}`, 'utf8')).flatMap(({ permissions, outcomes }) => {
    const rules = rulesOf(permissions);
    return Object.entries(outcomes).map(([command, real]) => ({
      command,
      real,
      ours: judge(readLine(command), rules).outcome,
    }));
  });

test('agrees with the client on every everyday case', () => {
  expect(compared('permission-rules.json').filter(({ real, ours }) => real !== ours)).toEqual([]);
});

test('never allows an awkward case that the client stops, and agrees on 98%', () => {
  const cases = compared('permission-probes.json');
  const wrong = cases.filter(({ real, ours }) => real !== ours);
  expect(wrong.filter(({ ours }) => ours === 'allow')).toEqual([]);
  expect(wrong.length / cases.length).toBeLessThan(0.02);
});

const differing = (file) =>
  JSON.parse(readFileSync(`test/recordings/${file}`, 'utf8'))
    .flatMap(judged)
    .filter(({ outcome, ours }) => outcome !== ours.outcome);

test('agrees with the client on every everyday case of the other tools', () => {
  expect(differing('tool-rules.json')).toEqual([]);
});

test('never allows a probe of folders, modes or PowerShell that the client stops, and seldom differs', () => {
  const wrong = differing('tool-probes.json');
  expect(wrong.filter(({ ours }) => ours.outcome === 'allow')).toEqual([]);
  // The file gathers every drawn case on which the judge has ever differed.
  expect(wrong.length).toBeLessThanOrEqual(65);
});

test.each([
  ['Write', '/home/dev/shop/src/a.js', 'prompt', 'absolute_path', ['Edit(src/**)']],
  ['Write', '/home/dev/shop/docs/a.md', 'prompt', 'no_rule', []],
  ['Read', '/home/dev/shop/README.md', 'prompt', 'absolute_path', []],
  ['Read', '/home/dev/shop/.env', 'deny', 'deny_rule', ['Read(./.env)']],
  ['Read', '/srv/docs/a.md', 'allow', 'allow_rule', ['Read(//srv/docs/**)']],
  ['Read', 'C:\\docs\\a.md', 'allow', 'allow_rule', ['Read(//c/docs/**)']],
  ['Read', null, 'prompt', 'incomplete', []],
  ['WebFetch', 'example.com', 'allow', 'allow_rule', ['WebFetch(domain:example.com)']],
  ['Agent', null, 'prompt', 'incomplete', []],
  ['NewTool', null, 'prompt', 'unfamiliar_tool', []],
])('a stored call with no working directory: %s of %s', (tool, text, outcome, reason, rules) => {
  const allow = ['Edit(src/**)', 'Read(//srv/docs/**)', 'Read(//c/docs/**)', 'WebFetch(domain:example.com)'];
  const given = rulesOf({ allow, deny: ['Read(./.env)', 'Agent(Explore)'] });
  expect(judge(readCall({ tool, text }), given)).toMatchObject({ outcome, reason, rules });
});

test.each([maskSecrets('npm test --password=hunter2'), `npm test ${TRUNCATED}`, 'npm test a…[900 chars]'])(
  'never allows %s, which is incomplete, and still denies it',
  (command) => {
    for (const rule of ['Bash', 'Bash(npm test *)', `Bash(${command})`]) {
      expect(verdict(command, { allow: [rule] })).toMatchObject({ outcome: 'prompt', reason: 'incomplete' });
    }
    expect(verdict(command, { deny: ['Bash(npm *)'] }).outcome).toBe('deny');
  },
);

test.each([
  ['git status', 'read_only', []],
  ['cd web && npm test | tail', 'allow_rule', ['Bash(npm test *)']],
  ['npm test && make', 'no_rule', []],
  ['npm test > out', 'writes_file', []],
  ['cd /home/dev/shop && npm test', 'absolute_path', ['Bash(npm test *)']],
  ['cd /opt/tools && npm test', 'allow_rule', ['Bash(npm test *)']],
  ['cd /opt/toolsmith && npm test', 'absolute_path', ['Bash(npm test *)']],
  ['git log --no-such-option', 'unfamiliar_option', []],
  ['sed -i s/a/b/ notes', 'no_rule', []],
  ['git branch -D topic', 'no_rule', []],
  ['cat .env', 'deny_rule', ['Read(./.env)']],
])('says why: %s is %s', (command, reason, rules) => {
  const permissions = { allow: ['Bash(npm test *)'], deny: ['Read(./.env)'], additionalDirectories: ['/opt/tools'] };
  expect(verdict(command, permissions)).toMatchObject({ reason, rules });
});

test.each([
  ['git log @{u}..HEAD', 'prompt'],
  ['git log HEAD..@{u}', 'prompt'],
  ['git log a,b@{u}', 'prompt'],
  ['git log "@{u}..HEAD"', 'allow'],
  ['git log @{u} a..b', 'allow'],
  ['node -e "const a = 1;\nconsole.log(a)"', 'allow'],
  ['node a = b', 'prompt'],
  ['"/opt/My Tools/tool" build', 'allow'],
  ["'/opt/My Tools/tool' build", 'prompt'],
  ['ls ../library', 'allow'],
  ['ls ../library-old', 'prompt'],
])('as on the client, %s is %s', (command, outcome) => {
  const allow = ['Bash(git *)', 'Bash(node:*)', 'Bash("/opt/My Tools/tool" *)'];
  expect(verdict(command, { allow, additionalDirectories: ['../library'] }).outcome).toBe(outcome);
});

test('whatever surrounds a denied command, the line is not allowed', () => {
  const pieces = [
    'npm test',
    'ls',
    ' ',
    ' && ',
    '; ',
    ' | ',
    '\n',
    '$(',
    ')',
    '(',
    '{ ',
    '; }',
    '`',
    'if ',
    '; then ',
    '; fi',
    'A=1 ',
    'time ',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((each) => each.join(''));
  const permissions = { allow: ['Bash(npm *)', 'Bash(touch *)'], deny: ['Bash(touch *)'] };
  const property = fc.property(
    text,
    text,
    (before, after) => verdict(`${before}; touch x; ${after}`, permissions).outcome !== 'allow',
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each(['(', '$(', '"a $(', '`', 'a|', 'if a; then ', 'nohup ', '*', '{', '\\'])(
  'survives %s thousands of times',
  (piece) => {
    const permissions = { allow: [`Bash(${'a*'.repeat(500)}b)`], deny: ['Read(**/**/**/**/x)'] };
    expect(verdict(`${piece.repeat(9000 / piece.length)} z`, permissions).outcome).toBe('prompt');
  },
);
