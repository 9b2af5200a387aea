import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { findFiles } from '../../src/ingest/files/find-files.ts';
import { importTranscripts } from '../../src/ingest/files/import-file.ts';
import { withWriter } from '../../src/service/open-configured.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { sendAtOnce } from '../support/client.ts';
import { recordedRequests, recordingFile } from '../support/recordings.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { answer, lines, reply, use } from '../support/transcripts.ts';

async function imported(service, paths, privacy = DEFAULT_PRIVACY) {
  const files = findFiles(paths).transcripts.map(({ path }) => path);
  const listeners = { onRead() {}, onProblem: expect.unreachable };
  return withWriter(loadConfig(service.store, {}), (store) => importTranscripts(store, privacy, { files }, listeners));
}

function written(...texts) {
  const folder = scratch();
  for (const [n, text] of texts.entries()) writeFileSync(join(folder, `${n}.jsonl`), text);
  return folder;
}

const SESSIONS = {
  'every-tool-2.1.358': { prompts: 15, rejected: 5, blocked: 2, failed: 4 },
  'every-tool-2.1.268': { prompts: 15, rejected: 5, blocked: 2, failed: 4 },
  'terminal-2.1.358': { prompts: 7, rejected: 3, blocked: 1, failed: 1 },
  'auto-2.1.358': { prompts: 1, rejected: 3, blocked: 3, failed: 1 },
  'powershell-2.1.358': { prompts: 5, rejected: 2, blocked: 1, failed: 1 },
  'hooks-2.1.358': { prompts: 2, rejected: 1, blocked: 1, failed: 0 },
  'parallel-2.1.358': { prompts: 7, rejected: 0, failed: 1 },
  'bypass-2.1.358': { prompts: 0, rejected: 1, blocked: 1, failed: 1 },
};
const projects = Object.keys(SESSIONS).map((name) => recordingFile(`sessions/${name}`, 'projects'));
const telemetry = Object.keys(SESSIONS).flatMap((name) => recordedRequests(`sessions/${name}`));

function reallyDone(name) {
  const text = readFileSync(recordingFile(`sessions/${name}`, 'calls.jsonl'), 'utf8');
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

test('real sessions come out as they happened: alone, twice over, and beside their telemetry in either order', async () => {
  const [first, second] = [await serve(), await serve()];
  const callsOf = async (service) =>
    new Map((await service.get('/calls?limit=1000')).rows.map((call) => [call.tool_use_id, call]));
  await imported(first, projects);
  await imported(first, projects);
  const alone = await callsOf(first);
  const all = Object.keys(SESSIONS).flatMap((name) => reallyDone(name).map((call) => ({ ...call, name })));
  expect((await first.get('/stats')).total.calls).toBe(all.length);
  for (const { tool_use_id, tool, prompted, wait_ms, name } of all) {
    const call = alone.get(tool_use_id);
    expect(call, name).toMatchObject({ tool_name: tool, seen_in: 'transcript' });
    // An old client does not say who decided. What is said is never wrong.
    if (name.endsWith('268') && call.decided_by === 'unknown') continue;
    expect([name, call.command, call.decided_by === 'person']).toEqual([name, call.command, prompted]);
    if (prompted && call.wait_ms !== null) expect(call.wait_ms).toBeGreaterThanOrEqual(wait_ms);
  }
  const asked = (command) => [...alone.values()].find((call) => call.command === command);
  // The second call of a reply does not wait for the first one's prompt too.
  expect(asked('./deploy.sh staging')).toMatchObject({ wait_ms: 923, execution_ms: 97, prompt_reason: 'no_rule' });
  expect(asked('git commit --allow-empty -m work')).toMatchObject({
    prompt_reason: 'ask_rule',
    permission_mode: 'auto',
  });
  expect(asked('no-such-program --version')).toMatchObject({ failure_cause: 'command_not_found', exit_code: 127 });
  expect(asked('git diff')).toMatchObject({ agent: 'subagent', wait_ms: null, execution_ms: null });
  const terminal = `session_id=${asked('./deploy.sh staging').session_id}`;
  expect((await first.get(`/usage?${terminal}`)).total).toMatchObject({
    requests: 11,
    output_tokens: 440,
    cost_usd: 0.06412,
  });

  for (const service of [first, second]) await sendAtOnce(service, telemetry);
  const measured = (await second.get('/usage')).total;
  await imported(second, projects);
  for (const service of [first, second]) {
    const calls = await callsOf(service);
    for (const [name, expected] of Object.entries(SESSIONS)) {
      const done = reallyDone(name);
      const { total } = await service.get(`/stats?session_id=${calls.get(done[0].tool_use_id).session_id}`);
      expect(total, name).toMatchObject({ ...expected, calls: done.length });
    }
    expect((await service.get('/usage')).total).toEqual({
      ...measured,
      cost_usd: expect.closeTo(measured.cost_usd, 6),
    });
  }
  expect(await callsOf(first)).toEqual(await callsOf(second));
});

test('a forked session and a file that grows count each call and request once', async () => {
  const service = await serve();
  const start = [reply(1, { type: 'text', text: 'my private plan' }, 3), reply(2, use('a', 'git status'), 90)];
  const rest = [answer(3, 'a', 'my private output')];
  await imported(service, [written(lines(start.slice(0, 1)))]);
  await imported(service, [written(lines(start))]);
  expect((await service.get('/calls')).rows).toMatchObject([{ outcome: null, decision: null }]);
  const later = [reply(4, use('a', 'git log'), 5, 'second'), answer(5, 'a', 'more')];
  const fork = [...start, ...rest, ...later].map((row) => ({ ...row, sessionId: 'fork' }));
  await imported(service, [written(lines([...start, ...rest]))]);
  await imported(service, [written(lines(fork))]);
  expect((await service.get('/calls')).rows).toMatchObject([
    { command: 'git log', session_id: 'fork' },
    { command: 'git status', session_id: 'session', outcome: 'succeeded', decided_by: 'unknown' },
  ]);
  expect((await service.get('/usage')).total).toMatchObject({
    requests: 2,
    input_tokens: 14,
    output_tokens: 95,
    cost_usd: null,
  });
});

test('calls that a gateway gave one id stay apart', async () => {
  const service = await serve();
  const rows = ['ls', 'make', 'git log'].flatMap((command, n) => [
    reply(2 * n, use('same', command), 5, `m${n}`),
    answer(2 * n + 1, 'same', n === 1 ? 'Exit code 2' : '', { is_error: n === 1 }),
  ]);
  await imported(service, [written(lines(rows))]);
  expect((await service.get('/stats')).total).toMatchObject({ calls: 3, failed: 1, succeeded: 2 });
});

test('an old client tells refusals only in words, and a refused or cancelled call did not fail', async () => {
  const service = await serve();
  const endings = [
    [
      "The user doesn't want to proceed with this tool use.",
      { decision: 'reject', decided_by: 'person', wait_ms: 1000 },
    ],
    ["The user doesn't want to take this action right now.", { decision: 'reject', decided_by: 'person' }],
    ['Permission to use Bash with command ls has been denied.', { decision: 'reject', decided_by: 'config' }],
    ['PreToolUse:Bash hook error: no', { decision: 'reject', decided_by: 'hook' }],
    ['<tool_use_error>Sibling tool call errored</tool_use_error>', { decision: 'cancelled' }],
    ['[Request interrupted by user for tool use]', { decision: null }],
    ['fatal: not a git repository', { decision: 'accept', outcome: 'failed', decided_by: 'unknown', exit_code: null }],
    ["Exit code 1\nThe user doesn't want to proceed with this tool use", { outcome: 'failed', exit_code: 1 }],
  ];
  const rows = endings.flatMap(([text], n) => [
    reply(2 * n, use(`t${n}`, 'git log'), 5, `m${n}`),
    answer(2 * n + 1, `t${n}`, [{ type: 'text', text }], { is_error: true }),
  ]);
  await imported(service, [written(lines(rows))]);
  const { rows: calls } = await service.get('/calls');
  expect(calls.reverse()).toMatchObject(endings.map(([, expected]) => ({ outcome: null, ...expected })));
});
