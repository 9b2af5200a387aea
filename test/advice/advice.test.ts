import { expect, test } from 'vitest';
import { generatedBodies, sendBodies } from '../support/generated.ts';
import { serve } from '../support/serve.ts';
import { calls, histories } from './history.ts';

const serveHistory = histories();

const adviceOn = async (...lists) => (await serveHistory(...lists)).get('/advice');
const rulesOf = (rows) => rows.map(({ rule }) => rule);
const inRepository = (name, user) => ({ resource: { 'vcs.repository.name': name, 'enduser.id': user } });

test('proposes the narrowest rules that remove the most wait, with their evidence', async () => {
  const advice = await adviceOn(
    calls(30, 'approved', 'npm test', inRepository('shop', 'ana')),
    calls(20, 'approved', 'cd web && npm test -- case#.ts | tail', inRepository('blog', 'bo')),
    calls(30, 'approved', 'npm run lint', inRepository('shop', 'ana')),
    calls(20, 'approved', 'npm test > out#'),
  );
  expect(advice.rows).toMatchObject([
    {
      rule: 'Bash(npm test *)',
      prompts: 50,
      wait_ms: 50_000,
      people: 2,
      repositories: 2,
      scope: 'company',
      runs_repository_code: true,
    },
    {
      rule: 'Bash(npm run lint)',
      prompts: 30,
      scope: 'project',
      repository_names: ['shop'],
      examples: ['npm run lint'],
    },
  ]);
  expect(advice.rows[0].notes).toContain('In auto mode, it skips the classifier.');
  expect(advice.removed).toEqual({
    prompts: 80,
    wait_ms: 80_000,
    lost_ms: 80_000,
    wait_share: 0.8,
    lost_share: 0.8,
    all_tools_lost_share: 0.8,
    is_upper_bound: true,
  });
  expect(advice.settings).toEqual({ permissions: { allow: rulesOf(advice.rows), ask: advice.rows[0].fences } });
  expect(advice.out_of_reach).toMatchObject([{ reason: 'writes_file', prompts: 20 }]);
});

test('rules are ranked by time lost, so a prompt that was left open leads nothing', async () => {
  const { rows } = await adviceOn(
    calls(40, 'approved', 'npm test', { waited: 10_000 }),
    calls(29, 'approved', 'make lint'),
    calls(1, 'approved', 'make lint', { waited: 36_000_000 }),
  );
  expect(rows).toMatchObject([
    { rule: 'Bash(npm test)', lost_ms: 400_000 },
    { rule: 'Bash(make lint)', lost_ms: 329_000, wait_ms: 36_029_000 },
  ]);
});

test('an approval within 250 ms is no evidence for a rule, but such a rejection is against it', async () => {
  const advice = await adviceOn(
    calls(30, 'approved', 'cargo build', { waited: 250 }),
    calls(30, 'approved', 'make all', { waited: 251 }),
    calls(10, 'approved', 'make all', { waited: 100 }),
    calls(30, 'approved', 'make docs'),
    calls(2, 'rejected', 'make docs', { waited: 120 }),
  );
  expect(advice.rows).toMatchObject([{ rule: 'Bash(make all)', prompts: 40, sample_size: 30 }]);
  expect(advice.unproven).toContainEqual(expect.objectContaining({ rule: 'Bash(cargo build)', approvals: 0 }));
});

test('no filter on calls hides a refusal from the evidence', async () => {
  const service = await serveHistory(calls(60, 'approved', 'make all'), calls(1, 'hooked', 'make all'));
  for (const filter of ['decided_by=person', 'decision=accept']) {
    expect((await service.get(`/advice?${filter}`)).rows).toEqual([]);
  }
});

test('a wildcard is not proposed where its fences would add more prompts than it ends', async () => {
  const advice = await adviceOn(
    calls(30, 'approved', 'pytest case#.py'),
    calls(30, 'passed', 'pytest -p no:warnings'),
    calls(30, 'approved', 'go test ./case#'),
    calls(2, 'passed', 'go test -exec ./a'),
  );
  expect(advice.rows).toMatchObject([{ rule: 'Bash(go test *)', added_prompts: 2 }]);
  expect(advice.unproven).toMatchObject([{ rule: 'Bash(pytest *)', reason: 'adds_prompts' }]);
});

test('personal advice needs three approvals and no refusal, says that this is thin, and keeps every limit', async () => {
  const service = await serveHistory(
    calls(3, 'approved', 'make all'),
    calls(2, 'approved', 'make site'),
    calls(60, 'approved', 'make docs'),
    calls(1, 'rejected', 'make docs'),
    calls(9, 'approved', 'git push'),
  );
  const { rows, unproven } = await service.get('/advice?personal=true');
  expect(rows).toMatchObject([{ rule: 'Bash(make all)', approvals: 3 }]);
  expect(rows[0].notes[0]).toBe(
    'The evidence is thin: after 3 approvals, up to 47% of such calls could be ones to reject.',
  );
  expect(unproven.map(({ reason }) => reason)).toEqual(['rejected', 'too_few_prompts']);
});

test("names what unattended runs are refused, and the rules that people's approvals support", async () => {
  const ci = { resource: { 'app.entrypoint': 'sdk-cli' } };
  const service = await serveHistory(
    calls(30, 'approved', 'npm test', { resource: { 'app.entrypoint': 'cli' } }),
    calls(4, 'denied', 'sudo make', { resource: { 'app.entrypoint': 'cli' } }),
    calls(9, 'denied', 'npm test', ci),
    calls(5, 'denied', 'npm test && git push', ci),
    calls(2, 'denied', 'make all', ci),
  );
  for (const filter of ['', '?entrypoint=sdk-cli']) {
    expect((await service.get(`/advice${filter}`)).unattended).toMatchObject({
      blocked: 16,
      unblocked: 9,
      rows: [
        { rule: 'Bash(npm test)', blocked: 9, approvals: 30, explanation: null },
        { rule: 'Bash(git push *)', blocked: 5, explanation: 'It can publish or deploy' },
        { rule: 'Bash(make *)', blocked: 2, approvals: null, examples: ['make all'] },
      ],
      settings: { permissions: { allow: ['Bash(npm test)'] } },
    });
  }
});

test('rules that only help together are proposed together, and their wait counts once', async () => {
  const service = await serveHistory(calls(30, 'approved', 'git add -A && git commit -m "Step #"'));
  const { rows, removed } = await service.get('/advice');
  expect(rows.map(({ rule, prompts, sample_size }) => [rule, prompts, sample_size])).toEqual([
    ['Bash(git add -A)', 0, 30],
    ['Bash(git commit -m *)', 30, 30],
  ]);
  expect(removed.wait_ms).toBe(30_000);
  expect((await service.get('/advice?limit=1')).rows).toEqual([]);
});

test('thresholds can be set, and a rule that misses one says which', async () => {
  const service = await serveHistory(
    calls(12, 'approved', 'make all'),
    calls(30, 'approved', 'make docs'),
    calls(2, 'rejected', 'make docs'),
  );
  expect((await service.get('/advice')).unproven).toMatchObject([
    { rule: 'Bash(make docs)', reason: 'rejection_rate', rejection_rate_bound: expect.closeTo(0.1724, 3) },
    { rule: 'Bash(make all)', reason: 'too_few_prompts' },
  ]);
  expect(rulesOf((await service.get('/advice?min_prompts=10&max_rejection_rate=0.2')).rows)).toEqual([
    'Bash(make docs)',
    'Bash(make all)',
  ]);
  expect(await service.refusal('/advice?max_rejection_rate=5')).toMatchObject({ status: 400 });
});

test('one rejection is no veto, and is shown', async () => {
  const { rows } = await adviceOn(calls(100, 'approved', 'pytest case#.py'), calls(1, 'rejected', 'pytest slow.py'));
  expect(rows).toMatchObject([
    { rule: 'Bash(pytest *)', rejections: 1, refused_examples: [{ command: 'pytest slow.py', refused_by: 'person' }] },
  ]);
});

test('a narrower rule that leaves the rejection out is preferred', async () => {
  const advice = await adviceOn(
    calls(100, 'approved', 'npm test'),
    calls(3, 'approved', 'npm test -- case#'),
    calls(1, 'rejected', 'npm test -- -u'),
  );
  expect(advice.rows).toMatchObject([{ rule: 'Bash(npm test)', rejections: 0 }]);
  expect(advice.unproven[0]).toMatchObject({ rule: 'Bash(npm test *)', reason: 'narrower_rule', rejections: 1 });
});

test('no rule covers a call that the classifier blocked, alone or with another rule', async () => {
  const approved = ['make all', 'make docs', 'make site', 'npm test'].map((command) => calls(40, 'approved', command));
  const blocked = ['make all', 'make docs && make site', 'npm test && rm -rf data'].map((command) =>
    calls(1, 'flagged', command),
  );
  const advice = await adviceOn(...approved, ...blocked);
  expect(rulesOf(advice.rows)).toEqual(['Bash(npm test)']);
  expect(advice.unproven.map(({ reason }) => reason)).toEqual([
    'classifier_block',
    'classifier_block',
    'classifier_block',
  ]);
});

test('one refusal by a hook vetoes a rule, since an allow rule skips a PermissionRequest hook', async () => {
  const advice = await adviceOn(calls(60, 'approved', 'touch f#'), calls(1, 'hooked', 'touch guarded'));
  expect(advice.rows).toEqual([]);
  expect(advice.unproven).toMatchObject([{ rule: 'Bash(touch *)', reason: 'hook_block' }]);
});

test('a wildcard comes with its fences, and saves nothing on what they stop', async () => {
  const service = await serveHistory(
    calls(30, 'approved', 'git checkout -b topic-#'),
    calls(40, 'approved', 'git checkout -b topic -f'),
  );
  const advice = await service.get('/advice');
  expect(advice.settings.permissions).toEqual({
    allow: ['Bash(git checkout -b *)'],
    ask: ['Bash(git checkout -b* -*)'],
  });
  expect(advice).toMatchObject({ removed: { prompts: 30 }, out_of_reach: [{ reason: 'fenced_option', prompts: 40 }] });
  expect((await service.simulate(advice.settings.permissions)).removed.prompts).toBe(30);
});

test('dangerous wildcards are listed apart, however often they were approved', async () => {
  const families = {
    'python3 -c': 'execution',
    'npx pkg': 'execution',
    'rm file': 'deletion',
    'git push origin': 'publishing',
    'curl host': 'network',
  };
  const advice = await adviceOn(...Object.keys(families).map((start, at) => calls(60 - at, 'approved', `${start} #`)));
  expect(advice.rows).toEqual([]);
  expect(rulesOf(advice.withheld)).toEqual(
    ['python3', 'npx', 'rm', 'git push', 'curl'].map((start) => `Bash(${start} *)`),
  );
  expect(advice.withheld.map(({ reason }) => reason)).toEqual(Object.values(families));
});

test('what is refused again and again is a candidate for a deny rule, unless it mostly runs', async () => {
  const advice = await adviceOn(
    calls(3, 'rejected', 'git push --force origin topic#'),
    calls(2, 'flagged', 'git push --force upstream'),
    calls(9, 'approved', 'git push origin topic#'),
    calls(4, 'hooked', 'make all'),
    calls(50, 'passed', 'make all'),
    calls(500, 'approved', 'git commit -m a#'),
    calls(4, 'rejected', 'git commit --no-verify -m a#'),
  );
  expect(advice.deny_candidates).toMatchObject([
    { rule: 'Bash(git push --force *)', refusals: 5, ran: 0 },
    { rule: 'Bash(git commit --no-verify -m *)', refusals: 4 },
  ]);
  expect(rulesOf(advice.rows)).toEqual(['Bash(git commit -m *)']);
});

test('promises nothing for prompts that an allow rule may not end', async () => {
  const advice = await adviceOn(
    calls(33, 'approved', 'make all', { permission_mode: 'auto' }),
    calls(32, 'approved', 'git log'),
    calls(31, 'approved', 'npm test --token=hunter2'),
    calls(30, 'approved', 'cd /srv/shop && npm test'),
  );
  expect(advice.rows).toEqual([]);
  expect(advice.out_of_reach.map(({ reason }) => reason)).toEqual([
    'unasking_mode',
    'read_only',
    'incomplete',
    'absolute_path',
  ]);
});

test('given the settings in force, it proposes only additions', async () => {
  const service = await serveHistory(
    ...['make all', 'make docs', 'npm test && git push'].map((command) => calls(30, 'approved', command)),
  );
  const permissions = { allow: ['Bash(make all)', 'Bash(git push *)'], ask: ['Bash(make docs)'] };
  expect(await service.postJson('/advice/propose', { permissions })).toMatchObject({
    rows: [{ rule: 'Bash(npm test)', prompts: 30 }],
    removed: { is_upper_bound: false },
  });
});

test('without command text it ranks classes, and invents no rule', async () => {
  const advice = await adviceOn(
    calls(90, 'approved', undefined, { resource: { 'team.id': 'search' } }),
    calls(10, 'rejected', undefined, { resource: { 'team.id': 'growth' } }),
    calls(7, 'denied', undefined),
  );
  expect([advice.rows, advice.withheld, advice.deny_candidates]).toEqual([[], [], []]);
  expect(advice.classes.by_wait).toMatchObject([{ bash_command_class: 'vcs', prompts: 100, approval_rate: 0.9 }]);
  expect(advice.programs.by_blocks).toMatchObject([{ bash_argv0: 'git', blocked: 7 }]);
  expect(advice.command_text).toMatchObject({
    prompt_share: 0,
    teams_without: [{ team: 'search', wait_share: 0.9 }, { team: 'growth' }],
  });
  expect(advice.command_text.next_step).toMatch(/OTEL_LOG_TOOL_DETAILS=1 for team search.*90 prompts and 1.5 min/);
});

test('on generated traffic, a replay of the advice removes what the advice promised', async () => {
  const service = await serve();
  await sendBodies(service, generatedBodies({ calls: 5000 }));
  const advice = await service.get('/advice');
  const replay = await (
    await service.post('/api/v1/advice/simulate?merge=true', JSON.stringify(advice.settings))
  ).json();
  expect(advice.rows.length).toBeGreaterThan(1);
  expect(replay.removed.prompts).toBe(advice.rows.reduce((sum, row) => sum + row.prompts, 0));
  expect(replay.removed.lost_ms).toBeCloseTo(advice.removed.lost_ms, 1);
  expect(replay.added.prompts).toBe(advice.rows.reduce((sum, row) => sum + row.added_prompts, 0));
  expect(replay.rows.filter((row) => row.classifier_verdict === 'block')).toEqual([]);
});
