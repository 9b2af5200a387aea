import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { toolscope } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';
import { calls, histories } from './history.ts';

const serveHistory = histories();
const LONG = `Bash(node scripts/check.js ${'--flag '.repeat(15)}--last)`;
const codesByRule = ({ rows }) =>
  Object.fromEntries(rows.map(({ rule, findings }) => [rule, findings.map(({ code }) => code).join()]));

test('counts what each rule matches, and replays what tidying changes', async () => {
  const service = await serveHistory(
    calls(3, 'allowed', 'npm run lint'),
    calls(2, 'allowed', 'python tool#.py'),
    calls(2, 'allowed', LONG.slice(5, -1)),
    calls(1, 'allowed', 'make > dist/out'),
    calls(1, 'approved', undefined),
  );
  const permissions = {
    allow: [
      'Bash(npm run lint)',
      'Bash(npm run lint *)',
      'Bash(python *)',
      'Bash(cargo test *)',
      LONG,
      'Bash(mysql --password=hunter2)',
      'Edit(src/**)',
    ],
    deny: ['Write(dist/**)', 'Agent(model:opus)'],
    defaultMode: 'plan',
  };
  const audit = await service.postJson('/advice/audit', { permissions, env: { KEY: 'hunter2' } });
  expect(JSON.stringify(audit)).not.toContain('hunter2');
  expect(
    audit.rows.map(({ matches, findings, tidied }) => [matches, findings.map(({ code }) => code).join(), tidied]),
  ).toEqual([
    [3, 'redundant', 'dropped'],
    [3, '', 'kept'],
    [2, 'too_broad', 'dropped'],
    [0, 'unused', 'kept'],
    [2, '', 'kept'],
    [0, 'holds_secret,unused', 'dropped'],
    [0, '', 'kept'],
    [0, 'ignored', 'mended'],
    [null, '', 'kept'],
  ]);
  expect(audit.rows[0].last_matched).toMatch(/^\d{4}-.*Z$/);
  expect(audit.rows[3]).toMatchObject({ last_matched: null, findings: [{ message: 'It matched none of 8 calls.' }] });
  expect(audit.settings).toEqual({
    permissions: {
      allow: ['Bash(npm run lint *)', 'Bash(cargo test *)', LONG, 'Edit(src/**)'],
      deny: ['Edit(dist/**)', 'Agent(model:opus)'],
      defaultMode: 'plan',
    },
  });
  expect(audit.replay).toMatchObject({
    calls: 8,
    newly_prompted: { calls: 2 },
    newly_blocked: { calls: 1, examples: ['make > dist/out'] },
    newly_allowed: { calls: 0 },
  });
  expect(audit.warnings).toEqual(['No pattern was tried on 1 call with no command text or subject.']);
});

test('with no database, the command audits the files in force and fails a check', async () => {
  const home = scratch();
  const files = {
    'managed/managed-settings.d/10.json': { permissions: { deny: ['Bash(docker *)'] } },
    '.claude/settings.json': { permissions: { allow: ['Bash(ninja *)'] } },
    'shop/.claude/settings.json': {
      env: { A: '1' },
      permissions: { allow: ['Bash(docker ps)', 'Bash(npm test)', 'Bash(npm test)'] },
    },
    'shop/web/.keep': {},
  };
  for (const [name, settings] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), JSON.stringify(settings));
  }
  const env = { HOME: home, XDG_DATA_HOME: '', CLAUDE_CONFIG_DIR: '', TOOLSCOPE_MANAGED_DIR: join(home, 'managed') };
  const audit = (...flags) => toolscope(['advice', '--audit', ...flags], { env, cwd: join(home, 'shop/web') });
  const [all, tidied] = await Promise.all([
    audit('--format', 'json'),
    audit('../.claude/settings.json', '--format', 'settings'),
  ]);
  expect(all.code).toBe(1);
  expect(codesByRule(JSON.parse(all.stdout))).toEqual({
    'Bash(docker *)': '',
    'Bash(ninja *)': '',
    'Bash(docker ps)': 'shadowed',
    'Bash(npm test)': 'redundant',
  });
  expect(JSON.parse(tidied.stdout)).toEqual({
    env: { A: '1' },
    permissions: { allow: ['Bash(docker ps)', 'Bash(npm test)'] },
  });

  writeFileSync(join(home, 'commented.json'), '{ // ours\n"permissions": {}}');
  const [lenient, commented] = await Promise.all([
    audit('--fail-on', 'too_broad'),
    audit(join(home, 'commented.json')),
  ]);
  expect(lenient).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('shadowed: The deny rule Bash(docker *) in managed/10.json always wins.'),
  });
  expect(commented).toMatchObject({ code: 1, stderr: expect.stringContaining('because it has a comment on line 1') });
});

test.for(['utf16le', 'latin1'] as const)('a posted file in %s is refused with the cause', async (encoding) => {
  const bytes = Buffer.from('{"permissions": {"deny": ["Bash(rm é*)"]}}', encoding);
  const reply = await (await serveHistory()).post('/api/v1/advice/audit', bytes);
  expect([reply.status, await reply.text()]).toEqual([400, expect.stringContaining('save it as UTF-8')]);
});
