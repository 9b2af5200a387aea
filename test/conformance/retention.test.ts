import { expect, test, vi } from 'vitest';
import { entriesIn } from '../../src/store/chunk-entries.ts';
import { DAY, HOUR } from '../../src/store/tallies/time-buckets.ts';
import { answersOf } from '../support/answers.ts';
import { GENERATED_END, generatedBodies, sendBodies } from '../support/generated.ts';
import { recordedRequests } from '../support/recordings.ts';
import { event, log, logs, run, span, tool, traces, wait } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { archiveText } from '../support/stored-text.ts';
import { prune, rebuild } from '../support/with-store.ts';

const CUT = GENERATED_END - 3 * DAY;
const SINCE = `from=${new Date(CUT).toISOString()}`;
const SEALED = [
  '/bash/classes',
  '/bash/classes?interval=week',
  '/stats?group_by=tool_name,decided_by,team&interval=day',
  '/stats?group_by=repository&decided_by=person',
];
const bodies = generatedBodies({ calls: 300, days: 6 });

async function filled() {
  const service = await serve();
  await sendBodies(service, bodies);
  return service;
}

const commandsOf = async (service, query = '') =>
  (await service.get(`/calls?limit=10000&${query}`)).rows.filter(({ command }) => command !== null);

test('daily rollups outlive the calls, and give the same figures at every step', async () => {
  const service = await filled();
  const [sealed, recent] = [await answersOf(service, '', SEALED), await answersOf(service, SINCE)];
  const headline = () => service.get('/bash/classes').then((answer) => expect(answer).toEqual(sealed['/bash/classes']));
  await prune(service.store, { callsBefore: CUT }, headline);

  const isSame = async () => {
    expect(await answersOf(service, '', SEALED)).toEqual(sealed);
    expect(await answersOf(service, SINCE)).toEqual(recent);
  };
  await isSame();
  const { rows, retained_from } = await service.get('/status');
  expect(retained_from).toBe(new Date(CUT).toISOString());
  expect(Math.min(...rows.map(({ first }) => Date.parse(first)))).toBeGreaterThanOrEqual(CUT);

  await rebuild(service.store);
  await isSame();
  await sendBodies(service, bodies);
  await isSame();
  const old = bodies
    .flatMap(({ signal, body }) => entriesIn(signal, Buffer.from(body)))
    .filter(({ time }) => time < CUT);
  expect((await service.get('/status')).rejected).toBe(old.length);
});

test('an answer that lacks part of its range says so', async () => {
  const service = await filled();
  await prune(service.store, { callsBefore: CUT });
  const lacking = ['/stats?group_by=user', '/stats?interval=hour', '/stats?interval=day&tz=Asia/Tokyo'];
  for (const path of [...lacking, '/calls', '/usage', '/sessions', '/events']) {
    expect((await service.get(path)).warnings.join(), path).toContain('Retention removed');
    const since = await answersOf(service, SINCE, [path]);
    expect(since[path].warnings.join(), path).not.toContain('Retention');
  }
});

test('a call that runs across the watermark is counted once', async () => {
  const service = await serve();
  const [before, after] = [{ at: CUT - 500 }, { at: CUT + 2 * HOUR }];
  const requests = [
    traces([tool(1, before), wait(1, before), run(1, after), tool(2, after)]),
    logs([event('tool_result', 1, { ...after, success: 'true' })]),
  ];
  await service.send(...requests);
  const { total } = await service.get('/stats');
  expect(total.calls).toBe(2);
  for (const change of [
    () => prune(service.store, { callsBefore: CUT }),
    () => service.send(...requests),
    () => rebuild(service.store),
  ]) {
    await change();
    expect((await service.get('/stats')).total).toEqual(total);
  }
});

test('a rebuild in the middle of retention does not count a sealed call again', async () => {
  const service = await serve();
  const [before, after] = [{ at: CUT - 500 }, { at: CUT + 2 * HOUR }];
  await service.send(traces([tool(1, before), wait(1, before), run(1, after), tool(2, after)]));
  const { total } = await service.get('/stats');
  await prune(service.store, { callsBefore: CUT }, () => rebuild(service.store));
  expect((await service.get('/stats')).total).toEqual(total);
});

test('a request that ends after the watermark never passes to another session', async () => {
  const service = await serve();
  const request = span('claude_code.llm_request', 5, 1, { at: CUT - 500, request_id: 'req_1', input_tokens: 7 });
  await service.send(traces([request]));
  await prune(service.store, { callsBefore: CUT });
  await service.send(traces([tool(1, { at: CUT + HOUR, 'session.id': 's2' })]));
  const { rows } = await service.get('/usage?group_by=session_id');
  expect(rows.filter(({ session_id }) => session_id !== 's1')).toEqual([]);
});

test('command text goes at its own age, and every figure stays', async () => {
  const service = await filled();
  const [all, recent] = [await commandsOf(service), await commandsOf(service, SINCE)];
  expect(all.length).toBeGreaterThan(recent.length);
  expect(recent.length).toBeGreaterThan(0);
  const questions = [...SEALED, '/stats?group_by=user,bash_argv0,class_source', '/usage', '/events?group_by=name'];
  const figures = await answersOf(service, '', questions);

  for (const change of [
    () => prune(service.store, { commandsBefore: CUT }),
    () => sendBodies(service, bodies),
    () => rebuild(service.store),
  ]) {
    await change();
    expect(await commandsOf(service)).toEqual(recent);
    expect(await answersOf(service, '', questions)).toEqual(figures);
  }
});

test('a class that was derived from a command outlives it', async () => {
  const service = await serve();
  const old = { at: CUT - DAY, bash_command_class: undefined, bash_argv0: undefined };
  const parameters = JSON.stringify({ full_command: 'npm run marker' });
  await service.send(
    traces([tool(1, { ...old, full_command: 'git log marker' })]),
    logs([event('tool_result', 2, { ...old, tool_parameters: parameters })]),
  );
  await prune(service.store, { commandsBefore: CUT });
  expect(await archiveText(service.store)).not.toContain('marker');
  await rebuild(service.store);
  const { rows } = await service.get('/bash/classes?sort=bash_command_class');
  expect(rows.map((row) => row.bash_command_class)).toEqual(['package_manager', 'vcs']);
});

test('command text that comes late, or comes back in a rebuild, goes too', async () => {
  const service = await serve();
  const parameters = JSON.stringify({ full_command: 'git log marker' });
  await service.send(
    traces([tool(1, { at: CUT - 500, full_command: 'git log marker' })]),
    logs([event('tool_result', 1, { at: CUT + 500, tool_parameters: parameters })]),
  );
  for (const change of [
    () => {},
    () => service.send(traces([tool(2, { at: CUT - 3 * DAY, full_command: 'git log late' })])),
    () => rebuild(service.store),
  ]) {
    await change();
    await prune(service.store, { commandsBefore: CUT });
    expect(await commandsOf(service)).toEqual([]);
  }
});

test("the Claude SDK's mix-ups outlive its commands", async () => {
  const service = await serve();
  await service.send(...recordedRequests('sdk-two-computers'));
  const kinds = async () =>
    (await service.get('/environments/mixups')).rows.map(({ kind, subject }) => [kind, subject]);
  const before = await kinds();
  expect([before.length, (await commandsOf(service)).length]).not.toContain(0);
  await prune(service.store, { commandsBefore: Date.UTC(2100, 0) });
  expect([await kinds(), await commandsOf(service)]).toEqual([before, []]);
  await rebuild(service.store);
  expect([await kinds(), await commandsOf(service)]).toEqual([before, []]);
});

test('the service prunes beside ingest, and only when it is told to', async () => {
  const now = () => CUT + 30 * DAY + HOUR;
  const first = await serve({}, { now });
  const at = (days) => ({ at: CUT + days * DAY, full_command: 'git status' });
  await first.send(traces([tool(1, at(-1)), tool(2, at(0)), tool(3, at(22)), tool(4, at(23))]));
  await first.close();
  const second = await serve({}, { store: first.store, now });
  expect(await commandsOf(second)).toHaveLength(4);
  await second.close();

  const service = await serve({ retain_calls_days: 30, retain_commands_days: 7 }, { store: first.store, now });
  await service.send(logs([log('user_prompt', { at: now() })]));
  const kept = async () => (await service.get('/calls?sort=time')).rows.map(({ command }) => command);
  await vi.waitFor(async () => expect(await kept()).toEqual([null, null, 'git status']), { timeout: 30_000 });
  expect((await service.get('/bash/classes')).total.calls).toBe(4);
});
