import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { applyAdvice, undoAdvice } from '../../src/cli/advice/apply.ts';
import { toolscope } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';
import { calls, histories } from './history.ts';

const serveHistory = histories();
const row = (rule, more = {}) => ({ rule, fences: [], scope: null, repository_names: [], ...more });
const YES = { apply: true, yes: true };
const read = (file) => readFileSync(file, 'utf8');
const at = { home: '', user: '', local: '', managed: '' };

beforeEach(() => {
  const home = scratch();
  const project = join(home, 'shop');
  for (const folder of [home, project]) mkdirSync(join(folder, '.claude'), { recursive: true });
  Object.assign(at, {
    home,
    user: join(home, '.claude/settings.json'),
    local: join(project, '.claude/settings.local.json'),
    managed: scratch(),
  });
  const env = { HOME: home, XDG_DATA_HOME: home, CLAUDE_CONFIG_DIR: undefined, TOOLSCOPE_MANAGED_DIR: at.managed };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  vi.spyOn(process, 'cwd').mockReturnValue(project);
  vi.spyOn(console, 'log').mockImplementation(() => {});
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('each rule goes where it belongs, with its fences, and undoing gives back the very files', async () => {
  const saved =
    '{\r\n\t"env": {"A": "1"},\r\n\t"permissions": {"allow": ["Bash(ls)"], "deny": ["Bash(rm *)"]}\r\n}\r\n';
  writeFileSync(at.user, saved);
  const rows = [
    row('Bash(go vet *)', { fences: ['Bash(go vet*-vettool*)'] }),
    row('Bash(make all)', { scope: 'project', repository_names: ['acme/shop'] }),
    row('Bash(make site)', { scope: 'project', repository_names: ['acme/blog'] }),
  ];
  await applyAdvice({ rows }, YES);
  expect(JSON.parse(read(at.user))).toEqual({
    env: { A: '1' },
    permissions: { allow: ['Bash(ls)', 'Bash(go vet *)'], deny: ['Bash(rm *)'], ask: ['Bash(go vet*-vettool*)'] },
  });
  expect(JSON.parse(read(at.local))).toEqual({ permissions: { allow: ['Bash(make all)'] } });
  expect(console.log).toHaveBeenCalledWith(expect.stringMatching(/Left out: Bash\(make site\) is from acme\/blog/));
  await undoAdvice(YES);
  expect([read(at.user), existsSync(at.local)]).toEqual([saved, false]);
});

test('undoing leaves later edits, and what was there before', async () => {
  writeFileSync(at.user, '{"permissions": {"ask": ["Edit(.env*)"], "defaultMode": "plan"}}');
  const rows = [
    row('Bash(make all)'),
    row('Bash(make docs)'),
    row('defaultMode: acceptEdits', { fences: ['Edit(.env*)'] }),
  ];
  await applyAdvice({ rows }, { yes: true, apply: ['1', 'defaultMode: acceptEdits'] });
  writeFileSync(at.user, read(at.user).replace('"Bash(make all)"', '"Bash(make all)", "WebSearch"'));
  await undoAdvice(YES);
  expect(JSON.parse(read(at.user))).toEqual({
    permissions: { allow: ['WebSearch'], ask: ['Edit(.env*)'], defaultMode: 'plan' },
  });
});

test.each([
  ['{ // ours\n}', /discards.*comment/],
  ['{"permissions": {"allow": [],}}', /discards.*trailing comma/],
  ['{"permissions": {}, "permissions": {}}', /twice/],
  ['{"permissions"', /not JSON/],
])('refuses the file %j', async (text, message) => {
  writeFileSync(at.user, text);
  await expect(applyAdvice({ rows: [row('WebSearch')] }, YES)).rejects.toThrow(message);
  expect(read(at.user)).toBe(text);
});

test('refuses where managed settings would shut the rules out', async () => {
  writeFileSync(join(at.managed, 'managed-settings.json'), '{"allowManagedPermissionRulesOnly": true}');
  await expect(applyAdvice({ rows: [row('WebSearch')] }, YES)).rejects.toThrow(/no rules but their own/);
});

test('the command line shows the change, applies only additions, and says whether they worked', async () => {
  const service = await serveHistory(
    calls(3, 'approved', 'make all'),
    calls(3, 'approved', 'make docs'),
    calls(1, 'approved', 'make all'),
  );
  writeFileSync(at.user, '{"permissions": {"ask": ["Bash(make docs)"]}}');
  const run = (...flags) => toolscope(['advice', ...service.flags, ...flags], { env: { HOME: at.home } });
  expect((await run('--personal', '--apply', '--yes')).stdout).toMatch(
    /thin evidence.*settings.json\n +\+ allow Bash\(make all\)\n\n/s,
  );
  expect(JSON.parse(read(at.user)).permissions.allow).toEqual(['Bash(make all)']);
  expect((await run('--outcome', '--adopted', service.starts[2])).stdout).toMatch(
    /before +100.0.*predicted, at best +50.0.*1 prompt since then should not have come/s,
  );
});
