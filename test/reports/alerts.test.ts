import { expect, test } from 'vitest';
import { MEASURE_NAMES } from '../../src/reports/choices.ts';
import { requestOf, spansOf } from '../mixups/mixups-in.ts';
import { client, clientMisses, create } from '../mixups/steps.ts';
import { recordedRequests } from '../support/recordings.ts';
import { event, log, logs } from '../support/records.ts';
import { calls, clocked, DAY, HOUR, listener, MINUTE, MONDAY } from './rig.ts';

/** One alert, with a webhook. `told` takes the messages that came since it was last called. */
async function watching(alert, start = MONDAY, reply?) {
  const hook = await listener(reply);
  const settingsOf = (own) => ({
    destinations: { hook: hook.webhook },
    alerts: { it: { destinations: ['hook'], ...own } },
  });
  const rig = await clocked(settingsOf(alert), start);
  return Object.assign(rig, {
    settingsOf,
    state: async () => (await rig.service.get('/alerts')).rows[0],
    told: () =>
      hook.requests.splice(0).map(({ body }) => [body.type, ...body.data.readings.map(({ message }) => message)]),
  });
}

test('a threshold needs its sample, fires once, keeps its state over a restart, and resolves once', async () => {
  const rig = await watching({ measure: 'failure_rate', above: 0.2, window: '2h', min_sample: 20 });
  await rig.service.send(calls(19, MONDAY, { failed: 19 }));
  await rig.after(5 * MINUTE);
  expect(await rig.state()).toMatchObject({
    state: 'unknown',
    reason: 'It cannot be judged: the last 2h had 19 calls to judge by, and it takes 20.',
    condition: 'The failure rate in the last 2h is above 20%.',
  });

  await rig.service.send(calls(1, MONDAY));
  await rig.after(5 * MINUTE);
  await rig.after(5 * MINUTE);
  await rig.restart();
  expect(rig.told()).toEqual([['alert.firing', 'The failure rate is 95% over 20 calls in the last 2h.']]);
  await rig.after(3 * HOUR);
  await rig.after(HOUR);
  expect(await rig.state()).toMatchObject({
    state: 'firing',
    since: '2026-11-02T00:10:00.000Z',
    is_clearing: false,
    reason: expect.stringContaining('until a recovery is seen'),
  });

  await rig.service.send(calls(20, MONDAY + 4 * HOUR, { failed: 4 }));
  await rig.after(5 * MINUTE);
  await rig.after(10 * MINUTE);
  expect(rig.told()).toEqual([]);
  expect(await rig.state()).toMatchObject({
    is_clearing: true,
    reason: 'The condition is over. It resolves when that has lasted 15m.',
  });
  await rig.after(5 * MINUTE);
  await rig.restart();
  await rig.after(20 * MINUTE);
  expect(rig.told()).toEqual([['alert.resolved', 'The failure rate is 20% over 20 calls in the last 2h.']]);
  const { rows, notices } = await rig.service.get('/alerts');
  expect(rows).toMatchObject([{ name: 'it', state: 'ok', firing: [], reading: { value: 0.2, sample: 20 } }]);
  expect(notices.map(({ state, deliveries }) => [state, deliveries[0].state])).toEqual([
    ['resolved', 'delivered'],
    ['firing', 'delivered'],
  ]);
});

test.each([
  ['failure_rate_jump', 'failed', 'failure'],
  ['blocked_rate_jump', 'blocked', 'block'],
])('%s watches each class, ignores chance, and resolves only when the rate is back', async (preset, count, rate) => {
  const rig = await watching({ preset, resolve_after: '0m' });
  const day = async (index, vcs, network) => {
    const at = MONDAY + index * DAY + HOUR;
    await rig.service.send(calls(100, at, { [count]: vcs }), calls(40, at, { name: 'network', [count]: network }));
    await rig.at(MONDAY + (index + 1) * DAY);
    return rig.told();
  };
  const message = (percent) =>
    `The ${rate} rate for “vcs” is ${percent}% over 100 calls in the last 24h, against 5% before.`;
  expect(await day(0, 5, 1)).toEqual([]);
  expect(await day(1, 30, 4)).toEqual([['alert.firing', message(30)]]);
  expect(await day(2, 30, 4)).toEqual([]);
  expect(await day(3, 6, 4)).toEqual([['alert.resolved', message(6)]]);
});

test('one session that loops fires no jump, and a jump that lasts never resolves by growing old', async () => {
  const rig = await watching({ preset: 'failure_rate_jump', resolve_after: '0m' });
  const day = async (index, ...made) => {
    await rig.service.send(...made.map(([count, own]) => calls(count, MONDAY + index * DAY + HOUR, own)));
    await rig.at(MONDAY + (index + 1) * DAY);
    return rig.told().map(([type]) => type);
  };
  expect(await day(0, [100, { failed: 0 }])).toEqual([]);
  expect(await day(1, [100, { failed: 0 }], [60, { failed: 60, session: 'looping' }])).toEqual([]);
  expect(await day(2, [100, { failed: 0 }])).toEqual([]);
  expect(await day(3, [40, { failed: 40 }])).toEqual(['alert.firing']);
  for (const index of [4, 12, 13]) expect(await day(index, [40, { failed: 40 }])).toEqual([]);
  expect(await day(14, [100, { failed: 1 }])).toEqual(['alert.resolved']);
});

test.each([
  ['looping', []],
  ['', ['network']],
])("a class's share rises only across sessions (%j)", async (session, firing) => {
  const rig = await watching({ measure: 'share', group_by: 'bash_command_class', rise_factor: 2 });
  for (const at of [MONDAY - 30 * HOUR, MONDAY - HOUR])
    await rig.service.send(calls(95, at), calls(5, at, { name: 'network' }));
  await rig.service.send(calls(60, MONDAY - HOUR, { name: 'network', session }));
  await rig.after(HOUR);
  expect((await rig.state()).firing.map(({ subject }) => subject)).toEqual(firing);
});

test('an amount has not risen because collection began in the window before', async () => {
  const rig = await watching({ measure: 'calls', rise_factor: 2, window: '7d' });
  await rig.service.send(calls(30, MONDAY - 8 * DAY), calls(100, MONDAY - DAY));
  await rig.after(HOUR);
  expect(await rig.state()).toMatchObject({
    state: 'unknown',
    reason: 'It cannot be judged: the data does not cover the 7d before.',
  });
  await rig.service.send(calls(1, MONDAY - 15 * DAY));
  await rig.after(HOUR);
  expect((await rig.state()).state).toBe('firing');
});

test('bad_version names the version, holds over a weekend, and resolves when it goes out of use', async () => {
  const rig = await watching({ preset: 'bad_version', resolve_after: '0m' });
  const on = (version, count, at, failed) => calls(count, at, { failed, resource: { 'service.version': version } });
  await rig.service.send(on('1.0', 360, MONDAY, 36), on('1.1', 40, MONDAY, 20));
  await rig.after(HOUR);
  await rig.after(2 * DAY);
  expect(rig.told()).toEqual([
    ['alert.firing', 'On version “1.1”, 50% of 40 Bash calls that ran failed, against 10% of 360 on other versions.'],
  ]);
  await rig.service.send(on('1.2', 40, MONDAY + 2 * DAY, 4));
  await rig.after(HOUR);
  expect(rig.told()).toEqual([['alert.resolved', 'Version “1.1” had no Bash calls in the last 24h.']]);
});

test('bypass_permissions is unknown where no call says its mode', async () => {
  const rig = await watching({ preset: 'bypass_permissions', filters: { missing: ['team'] } });
  await rig.service.send(calls(5, MONDAY));
  await rig.after(HOUR);
  expect(await rig.state()).toMatchObject({
    state: 'unknown',
    reason: 'It cannot be judged: no call says its permission mode.',
    filters: { team: [null] },
  });
});

test('risk_unasked links to the calls, and names neither a command nor a person', async () => {
  const hook = await listener();
  const alerts = { it: { preset: 'risk_unasked', filters: { user: ['ada@example.com'] }, destinations: ['hook'] } };
  const rig = await clocked({ url: 'https://toolscope.example', destinations: { hook: hook.webhook }, alerts }, MONDAY);
  const ran = (count, full_command, own = {}) =>
    calls(count, MONDAY, { full_command, 'user.email': 'ada@example.com', ...own });
  await rig.service.send(ran(3, 'rm -rf private', { prompted: 1 }), ran(1, 'sudo ls', { prompted: 1 }), ran(1, 'ls'));
  await rig.after(5 * MINUTE);
  const [{ text, body }] = hook.requests;
  expect(body.data.readings).toMatchObject([
    { message: '2 calls with the risk “deletes” ran with nobody asked in the last 1h.' },
  ]);
  expect(text).not.toMatch(/ada@|ada%|private/);
  const [, query] = body.data.link.split('https://toolscope.example/#/calls?');
  expect((await rig.service.get(`/calls?${query}`)).rows).toHaveLength(2);
});

test('an alert that has nothing to judge does not say that no call came', async () => {
  const rig = await watching({ preset: 'risk_unasked' });
  await rig.service.send(calls(1, MONDAY, { full_command: 'ls' }));
  await rig.after(5 * MINUTE);
  expect((await rig.service.get('/alerts')).rows).toMatchObject([
    { state: 'unknown', reason: 'It cannot be judged: the last 1h had no call that passes its filters.' },
  ]);
});

test('unparsed_share_jump fires on a rise from nothing', async () => {
  const rig = await watching({ preset: 'unparsed_share_jump' });
  await rig.service.send(calls(100, MONDAY - 30 * HOUR), calls(80, MONDAY), calls(20, MONDAY, { name: 'unparsed' }));
  await rig.after(HOUR);
  expect(rig.told()).toEqual([
    ['alert.firing', 'The share of “unparsed” is 20% over 100 Bash calls in the last 24h, against 0% before.'],
  ]);
});

test('new_class is quiet in a new store, and then names each new class once', async () => {
  const rig = await watching({ preset: 'new_class', resolve_after: '0m' });
  await rig.service.send(calls(40, MONDAY));
  await rig.after(HOUR);
  await rig.after(2 * DAY);
  expect([rig.told(), (await rig.state()).state]).toEqual([[], 'ok']);
  await rig.service.send(...['vcs', 'unknown', 'db_client'].map((name) => calls(2, MONDAY + 2 * DAY, { name })));
  await rig.after(HOUR);
  await rig.after(HOUR);
  expect(rig.told()).toEqual([['alert.firing', '“db_client” is a new class, with 2 calls so far.']]);
  await rig.after(DAY);
  expect(rig.told()).toEqual([['alert.resolved', '“db_client” is no longer new.']]);
});

test('bypass_permissions fires on one call, and its resolution waits for its firing to be delivered', async () => {
  let status = 500;
  const rig = await watching({ preset: 'bypass_permissions', window: '10m', resolve_after: '0m' }, MONDAY, () => [
    status,
    { 'retry-after': '1' },
  ]);
  const decided = (n, permission_mode) =>
    event('tool_decision', n, { at: MONDAY, decision: 'accept', source: 'config', permission_mode });
  await rig.service.send(logs([decided(1, 'bypassPermissions'), decided(2, 'default')]));
  await rig.after(5 * MINUTE);
  await rig.after(10 * MINUTE);
  await rig.after(5000);
  expect(rig.told().map(([type]) => type)).toEqual(['alert.firing', 'alert.firing']);
  status = 200;
  await rig.after(HOUR);
  await rig.after(1000);
  expect(rig.told()).toEqual([
    ['alert.firing', '1 call ran in bypassPermissions mode in the last 10m.'],
    ['alert.resolved', 'No call ran in bypassPermissions mode in the last 10m.'],
  ]);
});

test('silence fires only once something has arrived, and holds until more does', async () => {
  const rig = await watching({ preset: 'silence', resolve_after: '0m' });
  await rig.service.send(calls(2, MONDAY));
  await rig.after(23 * HOUR);
  expect(rig.told()).toEqual([]);
  await rig.after(2 * HOUR);
  await rig.after(30 * DAY);
  expect(rig.told()).toEqual([['alert.firing', 'No call came in the last 24h; 2 are stored.']]);
  await rig.service.send(calls(1, MONDAY + 31 * DAY));
  await rig.after(HOUR);
  expect(rig.told()).toEqual([['alert.resolved', '1 call came in the last 24h; 3 are stored.']]);
});

test('mixup_rate names the service, with the figure of the API', async () => {
  const requests = recordedRequests('sdk-two-computers');
  const start = Number(BigInt(requests[0].resourceSpans[0].scopeSpans[0].spans[0].startTimeUnixNano) / 1_000_000n);
  const rig = await watching({ preset: 'mixup_rate', min_sample: 10 }, start);
  await rig.service.send(...requests);
  await rig.after(HOUR);
  const [{ service, mixup_rate, calls }] = (await rig.service.get('/environments/mixups')).services;
  expect((await rig.state()).firing).toMatchObject([{ subject: service, value: mixup_rate, sample: calls }]);
});

test.each([
  [1, []],
  [20, [null]],
])('mixup_rate rises only across conversations (%i)', async (conversations, firing) => {
  const rig = await watching({ measure: 'mixup_rate', rise_factor: 2 });
  const send = async (count, start, turns) => {
    const spans = Array.from({ length: count }, () => spansOf(turns, { start })).flat();
    await rig.service.sendProtobuf('traces', requestOf(spans));
  };
  for (const start of [MONDAY - 30 * HOUR, MONDAY - HOUR]) await send(60, start, [[client('ls')]]);
  const misses = Array.from({ length: 20 / conversations }, () => [clientMisses('/tmp/a.csv')]);
  await send(conversations, MONDAY - HOUR, [[create('/tmp/a.csv')], ...misses]);
  await rig.after(HOUR);
  const state = await rig.state();
  expect([state.reading.value > 0.15, state.firing.map(({ subject }) => subject)]).toEqual([true, firing]);
});

test('a count can fall to nothing; a changed filter starts afresh, and a removed alert is gone', async () => {
  const alert = { measure: 'calls', fall_factor: 2, group_by: 'team' };
  const rig = await watching(alert);
  await rig.service.send(
    calls(30, MONDAY - 30 * HOUR, { resource: { 'team.id': 'ops' } }),
    calls(29, MONDAY - 30 * HOUR),
  );
  await rig.after(HOUR);
  expect((await rig.state()).firing).toMatchObject([{ subject: 'ops', value: 0, baseline: 30 }]);
  await rig.restart(undefined, rig.settingsOf({ ...alert, filters: { missing: ['team'] } }));
  expect(await rig.state()).toMatchObject({ state: 'unknown', firing: [] });
  await rig.restart(undefined, {});
  expect(await rig.state()).toBeUndefined();
});

test("every measure can be watched, and reads as the API's", async () => {
  const alerts = Object.fromEntries(MEASURE_NAMES.map((measure) => [measure.replace('.', '-'), { measure, above: 1 }]));
  const rig = await clocked({ alerts }, MONDAY);
  await rig.service.send(
    calls(40, MONDAY, { prompted: 30, failed: 7, blocked: 3 }),
    calls(3, MONDAY, { name: 'other' }),
    logs([log('api_request', { at: MONDAY, request_id: 'r', cost_usd: 1.5, input_tokens: 9 })]),
  );
  await rig.after(HOUR);
  const { total, ...shares } = await rig.service.get('/bash/classes');
  const figures = { ...shares, ...total, ...(await rig.service.get('/usage')).total, mixup_rate: null };
  const { rows } = await rig.service.get('/alerts');
  expect(rows).toHaveLength(MEASURE_NAMES.length);
  for (const { name, reading } of rows) {
    expect([name, reading.value]).toEqual([name, name.split('-').reduce((inner, key) => inner[key], figures)]);
  }
});
