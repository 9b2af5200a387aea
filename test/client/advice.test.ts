import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fencedCases } from '../shell/fenced-cases.ts';
import { toolscope } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { outcomesOf, play } from './real-client.ts';

const env = { OTEL_LOG_TOOL_DETAILS: '1', OTEL_METRICS_INCLUDE_REPOSITORY: 'true' };
const times = (count, call) => Array.from({ length: count }, (_, n) => ({ wait: 300, ...call(n) }));
const prompted = (calls) => calls.filter((call) => call.prompted).map((call) => call.command);
const THRESHOLDS = ['--min-prompts', '4', '--max-rejection-rate', '0.45'];

async function adviceFrom(service, ...flags) {
  const { stdout, stderr } = await toolscope(['advice', '--url', service.url, ...flags]);
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

test('the prompts that vanish are exactly those predicted, and what was rejected still prompts', async () => {
  const rejected = [
    './deploy.sh production',
    'git push --force origin main',
    'npm run lint && rm -rf build',
    'make broken',
  ];
  const script = [
    ...times(3, () => ({ bash: 'npm test' })),
    ...times(3, (n) => ({ bash: `cd . && npm test -- case${n} 2>&1 | tail -5` })),
    ...times(4, () => ({ bash: 'make all' })),
    ...times(4, () => ({ bash: './deploy.sh staging' })),
    ...times(4, (n) => ({ bash: `git add -A && git commit --allow-empty -m "Step ${n}"` })),
    ...times(4, (n) => ({ bash: `node -e 'console.log(${n})'` })),
    ...[
      'git status',
      'npm run build',
      'npm test > out.txt',
      '(npm test)',
      'FOO=1 npm test',
      'CI=1 npm test | tail -1',
      'timeout 60 npm test',
    ].map((bash) => ({ bash, wait: 150 })),
    ...rejected.map((bash) => ({ bash, wait: 150, answer: 'no' })),
  ];
  const service = await serve();
  const before = await play({ env, script }, service.url);

  const advice = await adviceFrom(service, ...THRESHOLDS, '--format', 'json');
  const settings = await adviceFrom(service, ...THRESHOLDS, '--format', 'settings');
  expect(settings.permissions.allow.toSorted()).toEqual([
    'Bash(./deploy.sh staging)',
    'Bash(git add -A)',
    'Bash(git commit --allow-empty -m *)',
    'Bash(make all)',
    'Bash(npm test *)',
  ]);
  const file = scratch('settings.json');
  writeFileSync(file, JSON.stringify(settings));
  const replay = await adviceFrom(service, '--simulate', file, '--format', 'json');
  const commands = before.flatMap(({ command }) => ['--command', command]);
  const { results } = await adviceFrom(service, '--simulate', file, ...commands, '--format', 'json');

  const after = await play({ env, settings, script }, (await serve()).url);
  expect(prompted(after)).toEqual(results.filter(({ outcome }) => outcome === 'prompt').map(({ command }) => command));
  expect(prompted(after)).toEqual(expect.arrayContaining(rejected));
  const vanished = prompted(before).length - prompted(after).length;
  expect([vanished, advice.removed.prompts, replay.removed.prompts]).toEqual([19, 19, 19]);
  expect(replay.rows).toEqual([]);
});

test('the fences make each dangerous option prompt, and leave the everyday command alone', async () => {
  const { permissions, outcomes } = fencedCases();
  expect(await outcomesOf(permissions, Object.keys(outcomes))).toEqual(outcomes);
});

test('what a PermissionRequest hook refused is still refused under the advice', async () => {
  const deny = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'deny' } } };
  const command = `grep -q guarded && echo '${JSON.stringify(deny)}'; true`;
  const hooks = { PermissionRequest: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] };
  const script = [...times(4, (n) => ({ bash: `touch f${n}` })), { bash: 'touch guarded', wait: 5000 }];
  const service = await serve();
  await play({ env, settings: { hooks }, script }, service.url);
  const advice = await adviceFrom(service, ...THRESHOLDS, '--format', 'json');
  expect(advice).toMatchObject({ rows: [], unproven: [{ rule: 'Bash(touch *)', reason: 'hook_block' }] });
  const unwise = await play({
    settings: { hooks, permissions: { allow: ['Bash(touch *)'] } },
    script: script.slice(-1),
  });
  expect(unwise).toMatchObject([{ refused: false }]);
});

test('in auto mode an allow rule lets a blocked command run, as the simulation warns', async () => {
  const scenario = { mode: 'auto', env, script: [{ bash: 'make all', verdict: 'flagged' }] };
  const settings = { permissions: { allow: ['Bash(make all)'] } };
  const service = await serve();
  expect(await play(scenario, service.url)).toMatchObject([{ refused: true }]);
  const replay = await (await service.post('/api/v1/advice/simulate', JSON.stringify(settings))).json();
  expect(replay.rows).toMatchObject([{ command: 'make all', refused_by: 'classifier', certain: true }]);
  expect(await play({ ...scenario, settings }, (await serve()).url)).toMatchObject([
    { refused: false, prompted: false },
  ]);
});
