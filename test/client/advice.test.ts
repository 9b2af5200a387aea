import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ACCEPT_EDITS } from '../../src/permissions/proposals/rules-for.ts';
import { settingsOf } from '../../src/permissions/proposals/settings-of.ts';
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
    './codegen.sh production',
    'git push --force origin main',
    'npm run lint && rm -rf build',
    'make broken',
  ];
  const script = [
    ...times(3, () => ({ bash: 'npm test' })),
    ...times(3, (n) => ({ bash: `cd . && npm test -- case${n} 2>&1 | tail -5` })),
    ...times(4, () => ({ bash: 'make all' })),
    ...times(4, () => ({ bash: './codegen.sh staging' })),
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
    'Bash(./codegen.sh staging)',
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

const write = (path, more = {}) => ({ tool: 'Write', input: { file_path: `{cwd}/${path}`, content: 'a' }, ...more });
const promptsIn = (calls) => calls.map((call) => call.prompted);

test('the prompts that --apply predicts vanish, and return after --undo', async () => {
  const home = scratch();
  const file = join(home, '.claude/settings.json');
  mkdirSync(join(home, '.claude'), { recursive: true });
  writeFileSync(file, JSON.stringify({ permissions: { ask: ['Bash(npm run build)'] } }));
  const ending = [
    ...times(3, () => ({ bash: 'make all' })),
    ...times(3, (n) => ({ bash: `npm test -- case${n}` })),
    ...times(3, (n) => write(`src/a${n}.js`)),
    ...times(3, () => ({ tool: 'mcp__tracker__search', input: { text: 'cart' } })),
  ];
  const staying = [
    ...times(3, () => ({ bash: 'npm run build' })),
    ...times(1, () => ({ bash: 'npm test -- --require=./a.js', answer: 'no' })),
    ...times(1, () => write('src/deep/.env.local', { answer: 'no' })),
  ];
  const playWithFile = async (url) => {
    const settings = JSON.parse(readFileSync(file, 'utf8'));
    return promptsIn(await play({ env, mcp: true, settings, script: [...ending, ...staying] }, url));
  };
  const service = await serve();
  const run = (...flags) => toolscope(['advice', '--url', service.url, '--yes', ...flags], { env: { HOME: home } });
  const all = [...ending, ...staying].map(() => true);
  expect(await playWithFile(service.url)).toEqual(all);

  expect((await run('--personal', '--apply', '--into', 'user')).stdout).toContain(
    '4 rules would have ended 12 of 17 prompts',
  );
  expect(await playWithFile(service.url)).toEqual([...ending.map(() => false), ...staying.map(() => true)]);
  const { predicted, after, rows } = JSON.parse((await run('--outcome', '--format', 'json')).stdout);
  expect([after.prompts_per_100_calls, rows]).toEqual([predicted.prompts_per_100_calls, []]);

  await run('--undo');
  expect(await playWithFile()).toEqual(all);
});

test('under the fences of acceptEdits, an edit runs, and a secret or a removal prompts', async () => {
  const fenced = [
    write('web/.env'),
    write('.github/ci.yml'),
    { bash: 'rm Makefile' },
    { bash: 'sed -i s/a/b/ Makefile' },
  ];
  const script = [write('notes.md'), ...fenced.map((call) => ({ ...call, answer: 'no' }))];
  const calls = await play({ mode: 'acceptEdits', settings: settingsOf([ACCEPT_EDITS]), script });
  expect(promptsIn(calls)).toEqual([false, true, true, true, true]);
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
