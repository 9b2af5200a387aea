import { expect, test } from 'vitest';
import { calls, histories } from './history.ts';

const serveHistory = histories();
const rulesOf = (rows) => rows.map(({ rule }) => rule);
const inShop = { 'vcs.repository.name': 'shop' };
const edits = (count, ending, path, values = {}) =>
  calls(count, ending, `/home/ana/shop/${path}`, { tool: 'Edit', resource: inShop, ...values });
const outcomes = async (service, settings, ...list) => {
  const given = list.map(([tool, file_path]) => ({ tool, input: { file_path } }));
  const { results } = await service.postJson('/advice/simulate', { ...settings, calls: given, cwd: '/home/ana/shop' });
  return results.map(({ outcome }) => outcome);
};

test('proposes a folder, a domain and an MCP tool, and a replay agrees', async () => {
  const service = await serveHistory(
    edits(20, 'approved', 'src/cart/a#.js'),
    edits(20, 'approved', 'src/tax/a#.js', { tool: 'Write' }),
    calls(35, 'approved', '/home/ana/notes/n#.txt', { tool: 'Read' }),
    calls(30, 'approved', 'https://docs.example.com/#', { tool: 'WebFetch' }),
    calls(28, 'approved', undefined, { tool: 'mcp__tracker__search' }),
    calls(27, 'approved', 'make all'),
    calls(40, 'approved', 'git push'),
  );
  const { rows, removed, settings } = await service.get('/advice');
  expect(rulesOf(rows)).toEqual([
    'Edit(src/**)',
    'Read(~/notes/**)',
    'WebFetch(domain:docs.example.com)',
    'mcp__tracker__search',
    'Bash(make all)',
  ]);
  expect(rows[0].exposes).toMatch(/changes any file there/);
  expect(removed).toMatchObject({ prompts: 160, wait_share: 27 / 67, all_tools_lost_share: 0.8 });
  expect((await service.simulate(settings.permissions, '?merge=true')).removed).toMatchObject(removed);
  expect(
    await outcomes(
      service,
      settings,
      ['Edit', 'src/new.js'],
      ['Edit', 'src/.env.local'],
      ['Write', 'src/.claude/settings.json'],
      ['Read', '/home/ana/notes/old/deploy.pem'],
    ),
  ).toEqual(['allow', 'prompt', 'prompt', 'prompt']);
});

test('proposes nothing over secrets, settings, hooks, a home, the system, or a tool or host that can do harm', async () => {
  const read = (path) => calls(30, 'approved', path, { tool: 'Read' });
  const service = await serveHistory(
    ...['.claude/hooks/a#.sh', '.github/workflows/a#.yml', 'hooks/a#', 'secrets/a#'].map((path) =>
      edits(30, 'approved', path),
    ),
    edits(30, 'approved', 'infra/a#.tf'),
    edits(1, 'approved', 'infra/main.tfstate'),
    ...['/home/ana/a#', '/home/ana/.ssh/a#', '/home/ana/Documents/a#', '/etc/nginx/a#', '/home/a#', '/tmp/a#'].map(
      read,
    ),
    calls(30, 'approved', '/usr/local/lib/a#', { tool: 'Write' }),
    calls(30, 'approved', 'http://localhost:3000/#', { tool: 'WebFetch' }),
    calls(30, 'approved', undefined, { tool: 'mcp__db__executeSql' }),
  );
  const advice = await service.get('/advice');
  expect(advice.rows).toEqual([]);
  expect(advice.unproven).toMatchObject([{ rule: 'Edit(infra/**)', reason: 'covers_risk' }]);
  expect(advice.withheld).toContainEqual(expect.objectContaining({ rule: 'Read(~/.ssh/**)', reason: 'secrets' }));
});

test('a refusal counts against a folder wherever the client stood, and against every domain', async () => {
  const service = await serveHistory(
    edits(60, 'approved', 'src/a#.js'),
    edits(1, 'hooked', 'web/src/a.js'),
    calls(30, 'approved', 'https://docs.example.com/#', { tool: 'WebFetch' }),
    calls(3, 'rejected', undefined, { tool: 'WebFetch' }),
  );
  const advice = await service.get('/advice');
  expect([advice.rows, advice.deny_candidates]).toEqual([[], []]);
  expect(advice.unproven.map(({ reason }) => reason)).toEqual(['hook_block', 'rejection_rate']);
  const replay = await service.simulate(
    { allow: ['Edit(src/**)', 'WebFetch(domain:docs.example.com)'] },
    '?merge=true',
  );
  expect(replay.refused_would_run).toMatchObject({ calls: 0, perhaps: 1, unseen: 3 });
});

test('an additional directory where it is read, and edited in acceptEdits', async () => {
  const inLibrary = (tool) =>
    calls(20, 'approved', '/home/ana/work/library/a#.js', { tool, permission_mode: 'acceptEdits' });
  const service = await serveHistory(inLibrary('Read'), inLibrary('Edit'));
  const { rows, settings } = await service.get('/advice');
  expect(rows).toMatchObject([{ rule: 'additionalDirectories: ~/work/library', prompts: 40 }]);
  expect(settings.permissions).toMatchObject({ allow: [], additionalDirectories: ['~/work/library'] });
  expect((await service.simulate(settings.permissions, '?merge=true')).removed.prompts).toBe(40);
});

test('the mode acceptEdits is shown, and proposed only on request', async () => {
  const service = await serveHistory(edits(30, 'approved', 'a#.md'), calls(2, 'rejected', 'rm -rf src'));
  expect(await service.get('/advice')).toMatchObject({
    rows: [],
    withheld: [{ rule: 'defaultMode: acceptEdits', reason: 'mode', prompts: 30 }, { rule: 'Bash(rm *)' }],
  });
  const { settings } = await service.get('/advice?modes=true');
  expect(settings.permissions.defaultMode).toBe('acceptEdits');
  expect(await service.simulate(settings.permissions, '?merge=true')).toMatchObject({
    removed: { prompts: 30 },
    refused_would_run: { calls: 0, perhaps: 0 },
  });
});

test('the outcome is per 100 calls, and names who still gets the prompts', async () => {
  const by = (user) => ({ resource: { 'enduser.id': user } });
  const service = await serveHistory(
    calls(30, 'approved', 'make all', by('ana')),
    calls(20, 'approved', 'git push', by('ana')),
    calls(50, 'allowed', 'ls', by('ana')),
    calls(2, 'allowed', 'make all', by('ana')),
    calls(1, 'approved', 'make all', by('bo')),
    calls(2, 'approved', 'git push', by('ana')),
    calls(5, 'allowed', 'ls', by('bo')),
  );
  const settings = { permissions: { allow: ['Bash(make all)'] } };
  expect(await service.postJson(`/advice/outcome?adopted=${service.starts[3]}`, settings)).toMatchObject({
    before: { calls: 100, prompts_per_100_calls: 50, lost_ms_per_100_calls: 50_000 },
    predicted: { prompts_per_100_calls: 20, lost_ms_per_100_calls: 20_000 },
    after: { calls: 10, prompts_per_100_calls: 30, lost_ms_per_100_calls: 30_000 },
    still_prompted: { prompts: 1, people: 1 },
    rows: [{ user: 'bo', prompts: 1, rules: ['Bash(make all)'] }],
  });
  expect((await service.postJson('/advice/outcome?adopted=2001-01-01', settings)).message).toMatch(
    /between from and to/,
  );
});
