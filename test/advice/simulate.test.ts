import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toolscope } from '../support/command-line.ts';
import { recordedRequests } from '../support/recordings.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { calls, histories } from './history.ts';

const serveHistory = histories();

const history = () =>
  serveHistory(
    calls(5, 'approved', 'npm test'),
    ...['rejected', 'hooked', 'flagged', 'denied'].map((ending) => calls(1, ending, 'npm publish')),
    calls(1, 'rejected', 'npm publish --otp-token=123456'),
    calls(4, 'allowed', 'git log'),
    calls(3, 'allowed', 'make all'),
    calls(2, 'allowed', 'docker ps'),
    calls(6, 'passed', 'cargo build'),
    calls(2, 'approved', undefined),
  );
const permissions = { allow: ['Bash(npm *)'], ask: ['Bash(git log *)'], deny: ['Bash(docker *)'] };

test('replays history under settings that replace those in force', async () => {
  const replay = await (await history()).simulate(permissions);
  expect(replay).toMatchObject({
    removed: { prompts: 6, wait_ms: 6000, causes: [{ rule: 'Bash(npm *)', calls: 6 }] },
    added: {
      prompts: 7,
      estimated_wait_ms: 7000,
      causes: [
        { rule: 'Bash(git log *)', calls: 4 },
        { reason: 'no_rule', examples: ['make all'] },
      ],
    },
    newly_blocked: { calls: 2 },
    unjudged: {
      calls: 3,
      causes: [
        { reason: 'no_command_text', calls: 2 },
        { reason: 'incomplete', calls: 1 },
      ],
    },
    refused_would_run: { calls: 4, person: 1, hook: 1, classifier: 1, config: 1, perhaps: 1 },
  });
  expect(replay.rows.map(({ refused_by, certain }) => `${refused_by} ${certain}`)).toEqual([
    'person true',
    'hook true',
    'classifier true',
    'person false',
    'config true',
  ]);
});

test('merged settings add no prompt for what other rules allowed, and a cut list says so', async () => {
  const replay = await (await history()).simulate(permissions, '?merge=true&limit=2');
  expect(replay).toMatchObject({ added: { prompts: 4 }, warnings: [expect.stringContaining('Only 2 of the 5')] });
});

test('merged settings promise only up to a saving, and leave in doubt what config refused', async () => {
  expect(await (await history()).simulate(permissions, '?merge=true')).toMatchObject({
    removed: { prompts: 6, is_upper_bound: true },
    refused_would_run: { calls: 3, config: 0, perhaps: 2 },
  });
});

test('no filter hides a refusal from the verdict, nor does a lack of text', async () => {
  const inTeam = (id) => ({ resource: { 'team.id': id } });
  const service = await serveHistory(
    calls(5, 'approved', 'touch a', inTeam('search')),
    calls(2, 'hooked', 'touch guarded', inTeam('search')),
    calls(1, 'rejected', 'touch /etc/denied', inTeam('search')),
    calls(3, 'rejected', undefined, inTeam('search')),
    calls(4, 'rejected', 'touch b', inTeam('growth')),
  );
  const { refused_would_run } = await service.simulate({ allow: ['Bash(touch *)'] }, '?decided_by=person&team=search');
  expect(refused_would_run).toMatchObject({ calls: 2, perhaps: 1, unseen: 3, elsewhere: 4 });
});

test('warns that a rule would skip the classifier, on a real recording', async () => {
  const service = await serve();
  await service.send(...recordedRequests('auto-2.1.358'));
  const body = JSON.stringify({ permissions: { allow: ['Bash(./deploy.sh *)'] } });
  const replay = await (await service.post('/api/v1/advice/simulate?merge=true', body)).json();
  expect(replay.rows).toMatchObject([{ command: './deploy.sh production', refused_by: 'classifier' }]);
});

test('judges given commands under layers, by name or in a list, and names a malformed rule', async () => {
  const service = await serveHistory();
  const named = {
    managed: { permissions: { deny: ['Bash(npm publish *)'] } },
    user: { permissions: { allow: ['Bash(npm:*)', 'Bash(make'] } },
  };
  for (const layers of [named, Object.values(named)]) {
    const answer = await service.postJson('/advice/simulate', {
      layers,
      commands: ['npm test', 'npm publish', 'make'],
    });
    expect(answer.results.map(({ outcome }) => outcome)).toEqual(['allow', 'deny', 'prompt']);
    expect(answer.malformed_rules).toMatchObject([{ list: 'allow', rule: 'Bash(make' }]);
  }
});

test.each(['application/json', 'application/x-www-form-urlencoded'])(
  'takes a file as it was saved, as %s',
  async (type) => {
    const service = await serveHistory(calls(2, 'approved', 'make'));
    const post = (text) => service.post('/api/v1/advice/simulate', text, { 'content-type': type });
    const saved = await post('\uFEFF// ours\r\n{"model": "x", "permissions": {"allow": ["Bash(make)",]}}');
    expect((await saved.json()).removed.prompts).toBe(2);
    const broken = await post('{"permissions": {"allow": ["a" "b"]}}');
    expect([broken.status, (await broken.json()).message]).toEqual([400, expect.stringContaining('comma expected')]);
  },
);

test('the command line prints advice, settings and a replay', async () => {
  const service = await serveHistory(
    calls(60, 'approved', 'make all'),
    calls(1, 'rejected', 'make all'),
    calls(3, 'rejected', 'rm "\u001b[2J"'),
  );
  const run = (...flags) => toolscope(['advice', ...service.flags, ...flags]);
  const { stdout } = await run();
  expect(stdout).toContain(
    '1 rule would have ended up to 61 of 64 prompts, and saved up to 1.0 min (95% of the time lost).',
  );
  expect(stdout).toMatch(/refused +make all +\(person/);
  expect(stdout).not.toContain('\u001b');

  const file = scratch('settings.json');
  writeFileSync(file, (await run('--format', 'settings')).stdout);
  expect((await run('--simulate', file)).stdout).toMatch(
    /61 prompts removed.*1 refused call would now run.*make all +person/s,
  );
  expect((await run('--settings', file)).stdout).toContain('No rule is proposed');
  writeFileSync(file, '{"permissions": {"allow": ["Bash(make"]}}');
  expect(await run('--simulate', file, '--command', 'make')).toMatchObject({
    stdout: expect.stringMatching(/prompt +make/),
    stderr: expect.stringContaining('"Bash(make" is ignored'),
  });
  expect(await run('--simulate', `${file}.missing`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('does not exist'),
  });
});

test('the outcomes of given commands can be had as CSV', async () => {
  const response = await (await serveHistory()).post('/api/v1/advice/simulate?format=csv', '{"commands": ["ls"]}');
  expect(await response.text()).toMatch(/^command,outcome,reason.*\r\nls,allow,read_only/);
});
