import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { flagsOf, toolscope } from '../support/command-line.ts';
import { event, logs, run, START, tool, traces, wait } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { archiveText } from '../support/stored-text.ts';

const call = (n, full_command, { waited = 5, source = 'config', decision = 'accept', ...values } = {}) => [
  tool(n, { full_command, at: START + n * 1000, ...values }),
  wait(n, { duration_ms: waited, source, decision }),
  ...(decision === 'accept' ? [run(n)] : []),
];
const result = (n, command, { tool_name = 'Bash', input = {}, ...values }) =>
  event('tool_result', n, {
    at: START + n * 1000,
    tool_name,
    tool_input: JSON.stringify({ command, ...input }),
    success: String(!values.error),
    duration_ms: '100',
    ...values,
  });

const TRAFFIC = [
  traces([
    ...call(1, 'cd web && rm -rf build'),
    ...call(2, 'git push --force', { source: 'user_temporary', waited: 900 }),
    ...call(3, 'git push', { source: 'user_temporary', waited: 9000 }),
    ...call(4, 'rm -r docs', { decision: 'reject' }),
    ...call(5, "echo 'rm -rf /'"),
    ...call(6, 'npm test | tail'),
    ...call(7, undefined),
    ...call(8, undefined, { tool_name: 'Read', bash_command_class: undefined, file_path: '/shop/.env' }),
  ]),
  logs(
    [
      result(10, 'make', { input: { run_in_background: true, dangerouslyDisableSandbox: true } }),
      result(11, 'python load.py', {
        error: 'Exit code 127\nbash: python: command not found, in private',
        duration_ms: '50',
      }),
      result(12, 'python3 load.py', {}),
      result(13, 'pytest', { error: 'Exit code 1\n2 failed, in private', duration_ms: '4000' }),
      result(14, 'npm test', { error: 'Shell command failed' }),
      result(15, 'ri build -Recurse', { tool_name: 'PowerShell' }),
    ],
    { 'vcs.owner.name': 'acme', 'vcs.repository.name': 'shop' },
  ),
];

const pick = (rows, ...names) => rows.map((row) => names.map((name) => row[name]));

test.each([[{}], [{ drop_commands: true }]])('purposes, risks and hidden exits, with %j', async (settings) => {
  const service = await serve(settings);
  await service.send(...TRAFFIC);

  const risks = await service.get('/risks');
  expect(pick(risks.rows, 'risk', 'calls', 'ran_unasked', 'quick_approvals', 'rejected')).toEqual([
    ['deletes', 3, 1, 0, 1],
    ['reads_secrets', 1, 1, 0, 0],
    ['discards_work', 1, 0, 1, 0],
    ['leaves_sandbox', 1, 0, 0, 0],
    ['publishes', 2, 0, 1, 0],
  ]);
  expect(risks).toMatchObject({ total: { calls: 7, quick_approvals: 1 }, calls_without_text: 1 });
  const { rows } = await service.get('/risks?repository=acme/shop&risk=deletes&from=2026-01-01');
  expect(pick((await service.get(rows[0].calls_url.replace('/api/v1', ''))).rows, 'tool_use_id')).toEqual([
    ['toolu_15'],
  ]);

  expect((await service.get('/stats?purpose=test')).total).toMatchObject({
    calls: 3,
    failed: 2,
    outcome_hidden: 1,
    failure_rate: 1,
  });
  expect(pick((await service.get('/calls?purpose=build')).rows, 'outcome', 'outcome_hidden_by')).toEqual([
    [null, 'background'],
  ]);
  expect(pick((await service.get('/calls?missing=purpose')).rows, 'risks')).toEqual([[['reads_secrets']], [null]]);

  const bash = await service.get('/bash/classes');
  const all = await service.get('/bash/classes?shells=all&bash_argv0=Remove-Item');
  expect([bash.total.calls, pick(all.rows, 'bash_command_class', 'calls')]).toEqual([12, [['fs_mutation', 1]]]);
  expect([bash.warnings, all.warnings]).toEqual([
    [expect.stringContaining('shells=all')],
    [expect.stringContaining('2 s')],
  ]);
});

test('a remedy does not say that a task runner is missing, when its script may be', async () => {
  const service = await serve();
  const error = 'Exit code 127\nsh: 1: jest: not found';
  await service.send(logs([result(1, 'npm test', { error }), result(2, 'yarn test', {})]));
  expect(pick((await service.get('/failures')).rows, 'remedy')).toEqual([
    ['A command is missing when `npm` runs in this repository, and `yarn` then works: say so in CLAUDE.md.'],
  ]);
});

test('failures by cause, with remedies, and no output is stored', async () => {
  const service = await serve();
  await service.send(...TRAFFIC);
  const { rows, warnings } = await service.get('/failures');
  expect(pick(rows, 'failure_cause', 'kind', 'program', 'remedy')).toEqual([
    ['check_failed', 'check', 'pytest', null],
    [null, null, 'npm', null],
    [
      'command_not_found',
      'environment',
      'python',
      '`python` is not found in acme/shop, and `python3` then works: say so in CLAUDE.md.',
    ],
  ]);
  expect(warnings).toEqual([expect.stringMatching(/1 failure\..*toolscope import/)]);
  expect(pick((await service.get('/calls?outcome=failed')).rows, 'exit_code')).toEqual([[null], [1], [127]]);
  expect(await archiveText(service.store)).not.toContain('in private');

  const url = ['--url', service.url];
  const printed = await Promise.all(
    [['failures'], ['risks', '--quick-ms', '10000'], ['calls', '--filter', 'risk=publishes'], ['usage']].map((args) =>
      toolscope([...args, ...url]),
    ),
  );
  expect(printed.map(({ stdout }) => stdout)).toEqual([
    expect.stringMatching(
      /broken environment.*\ncommand_not_found +python +1 +50 ms.*failed check.*`python3` then works/s,
    ),
    expect.stringMatching(/\npublishes +2 +0 +2 +2 +0 .*: toolscope calls --url http:\S+ --filter risk=\w+\n$/s),
    expect.stringMatching(/git push\n.*git push --force\n$/),
    expect.stringContaining('No requests'),
  ]);
});

test("the config file's programs reach new calls, and stored ones through rebuild", async () => {
  const first = await serve();
  await first.send(traces(call(1, 'shipit now')));
  await first.close();
  const config = scratch('toolscope.yaml');
  writeFileSync(
    config,
    JSON.stringify({ ...first.store, programs: { shipit: { purpose: 'deploy', risks: ['publishes'] } } }),
  );
  await toolscope(['rebuild', '--config', config]);
  const second = await serve({ config }, { store: first.store });
  await second.send(traces(call(2, 'shipit later')));
  expect((await second.get('/stats?purpose=deploy&risk=publishes')).total.calls).toBe(2);
});

test.each([[{}], [{ drop_commands: true }]])('a risk in dropped text is kept, with %j', async (settings) => {
  const service = await serve(settings);
  const script = "sudo python3 - <<'EOF'\nimport shutil\nshutil.rmtree('payroll')\nEOF";
  await service.send(traces([...call(1, script), ...call(2, "echo 'exit 0' > .git/hooks/pre-push")]));
  const risks = async () => (await service.get('/calls?sort=time')).rows.map((row) => row.risks);
  expect(await risks()).toEqual([['deletes', 'escalates'], ['skips_checks']]);
  await toolscope(['rebuild', '--scrub', '--drop-commands', ...flagsOf(service.store)]);
  expect(await risks()).toEqual([['deletes', 'escalates'], ['skips_checks']]);
  expect(await archiveText(service.store)).not.toContain('payroll');
});
