import { expect, test } from 'vitest';
import { RECORD_LIMITS, TRUNCATED } from '../../src/calls/limits.ts';
import { LIMITS } from '../../src/otlp/limits.ts';
import {
  attributes,
  event,
  hex,
  log,
  logs,
  metrics,
  point,
  run,
  START,
  tool,
  traces,
  wait,
} from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { encodeFor, exportBytes, exportRequest, OK, rejected, TRANSPORTS } from '../support/transports.ts';
import { prune, rebuild } from '../support/with-store.ts';
import { cappedService } from './capped-service.ts';
import { readDatabase } from './kill-under-load.ts';

// The limits that take tens of megabytes to reach are tried in test/long.

const times = (length, make) => Array.from({ length }, (_, n) => make(n));
const many = (count) => attributes(Object.fromEntries(times(count, (n) => [`a${n}`, n])));
const nested = (depth) => (depth === 0 ? { intValue: 1 } : { arrayValue: { values: [nested(depth - 1)] } });
const one = (span, resource) => traces([span], resource);

/** By the words of its rejection: a limit, and a request with one span of that size. */
const EDGES = {
  attributes: [
    LIMITS.attributes,
    (n, size) => one({ ...tool(n), attributes: [...tool(n).attributes, ...many(size)].slice(0, size) }),
  ],
  'than 1024 attributes': [
    LIMITS.attributes,
    (n, size) => one(tool(n), Object.fromEntries(times(size - 1, (k) => [`a${k}`, k]))),
  ],
  'events and links': [
    LIMITS.eventsAndLinks,
    (n, size) => one({ ...tool(n), events: times(size - 1, () => ({})), links: [{}] }),
  ],
  nested: [LIMITS.nesting, (n, size) => one(tool(n, { deep: nested(size) }))],
  values: [LIMITS.nestedValues, (n, size) => one(tool(n, { wide: { arrayValue: { values: Array(size).fill({}) } } }))],
  characters: [RECORD_LIMITS.label, (n, size) => one(tool(n, { bash_command_class: 'é'.repeat(size) }))],
  // Beside its value, that resource has 46 bytes.
  'resource and scope': [RECORD_LIMITS.sourceBytes, (n, size) => one(tool(n), { a: 'x'.repeat(size - 46) })],
  years: [RECORD_LIMITS.latest - 1, (n, at) => one(tool(n, { at }))],
  'the time': [-RECORD_LIMITS.earliest, (n, at) => one(tool(n, { at: -at }))],
};

test('a record at a limit is stored; one past it is rejected alone', async () => {
  const service = await cappedService();
  let n = 0;
  for (const [words, [limit, requestOf]] of Object.entries(EDGES)) {
    for (const transport of ['http/json', 'grpc']) {
      const resourceSpans = [requestOf(++n, limit), requestOf(0, limit + 1), one(tool(++n))].flatMap(
        (each) => each.resourceSpans,
      );
      expect(await exportRequest(service, transport, { resourceSpans }), words).toEqual(rejected(1, words));
    }
  }
  expect(await service.get('/status')).toMatchObject({ calls: n, rejected: n / 2 });

  for (const extra of [0, 1]) {
    await service.send(one(tool(500 + extra, { full_command: 'x'.repeat(RECORD_LIMITS.command + extra) })));
    const [{ command }] = (await service.get(`/calls?tool_use_id=toolu_${500 + extra}`)).rows;
    expect([command.length, command.endsWith(TRUNCATED)]).toEqual([RECORD_LIMITS.command, extra === 1]);

    await service.send(one(tool(600 + extra, { duration_ms: RECORD_LIMITS.durationMs + extra })));
    const [{ duration_ms }] = (await service.get(`/calls?tool_use_id=toolu_${600 + extra}`)).rows;
    expect(duration_ms).toBe(extra ? 1000 : RECORD_LIMITS.durationMs);
  }

  // A call takes so many parts, whether its tool span comes first or last.
  const waits = (call) =>
    times(RECORD_LIMITS.partsPerCall, (k) => ({ ...wait(call, { duration_ms: 1 }), spanId: hex(call * 1e6 + k, 16) }));
  expect(await exportRequest(service, 'grpc', traces([tool(700), ...waits(700)]))).toEqual(rejected(1, '100 parts'));
  expect(await exportRequest(service, 'grpc', traces(waits(701)))).toEqual(rejected(1, '100 parts'));
  expect(await exportRequest(service, 'grpc', one(tool(701)))).toEqual(OK);
  expect(await exportRequest(service, 'grpc', traces(waits(700).slice(0, -1)))).toEqual(OK);
  const { rows } = await service.get('/calls?tool_use_id=toolu_700&tool_use_id=toolu_701');
  expect(rows.map((call) => call.wait_ms)).toEqual([99, 99]);

  for (const [route, most] of [
    ['/calls', 10_000],
    ['/events', 10_000],
    ['/sessions', 500],
    ['/stats', 50_000],
  ]) {
    await service.get(`${route}?limit=${most}`);
    expect(await service.refusal(`${route}?limit=${most + 1}`)).toEqual({
      status: 400,
      message: expect.stringContaining(`${most}`),
    });
  }
});

test('a question past its time is refused, and ingest goes on', async () => {
  const service = await serve({ query_timeout: 0.001 });
  await service.send(traces(times(2000, (n) => tool(n))));
  expect(await service.refusal('/stats?group_by=tool_use_id')).toEqual({
    status: 503,
    message: expect.stringContaining('--query-timeout'),
  });
  expect(await exportRequest(service, 'grpc', one(tool(5000)))).toEqual(OK);
});

test('invalid UTF-8, NaN and far clocks harm no other record', async () => {
  const service = await serve();
  const odd = ['NaN', 'Infinity', '-Infinity', -1, 1e300].map((doubleValue) => ({ doubleValue }));
  for (const [k, transport] of TRANSPORTS.entries()) {
    const body = encodeFor(transport, traces([tool(k * 100, { bash_command_class: 'bad@@' }), tool(k * 100 + 1)]));
    body.write('\xff\xc3', body.indexOf('@@'), 'latin1');
    expect(await exportBytes(service, transport, 'traces', body)).toEqual(OK);

    const spans = odd.flatMap((duration_ms, n) =>
      [tool, run].map((part) => part(k * 100 + 10 + n, { duration_ms, lasts: -5 })),
    );
    const clocks = ['0', '1', String(START), '18446744073709551615'].map((startTimeUnixNano) => ({
      ...tool(99),
      startTimeUnixNano,
    }));
    expect(await exportRequest(service, transport, traces([...spans, ...clocks]))).toEqual(rejected(4, 'years'));
    const requests = [...odd, 2].map((cost_usd, n) =>
      log('api_request', { request_id: `r${k}.${n}`, cost_usd, input_tokens: cost_usd }),
    );
    expect(
      await exportRequest(service, transport, logs([...requests, event('x', 1, { 'event.sequence': odd[0] })])),
    ).toEqual(OK);
    const points = odd.map(({ doubleValue }) => point('claude_code.cost.usage', doubleValue, { 'session.id': 's2' }));
    expect(await exportRequest(service, transport, metrics(points))).toEqual(OK);
  }
  const { total, rows } = await service.get('/bash/classes');
  expect(rows.map((row) => [row.bash_command_class, row.calls])).toEqual([
    ['vcs', 18],
    ['bad\ufffd\ufffd', 3],
  ]);
  expect(total).toMatchObject({ duration_ms: { count: 6, total: 6000 }, execution_ms: { count: 0 } });
  expect((await service.get('/usage')).total).toMatchObject({ requests: 18, cost_usd: 6, input_tokens: 6 });

  await service.send(traces([tool(900, { at: RECORD_LIMITS.earliest }), tool(901, { at: RECORD_LIMITS.latest - 1 })]));
  const hourly = async (range) => (await service.get(`/stats?interval=hour${range}`)).rows.map((row) => row.calls);
  expect([await hourly(''), await hourly('&to=2200-01-01')]).toEqual([
    [1, 21],
    [1, 21, 1],
  ]);
  expect((await service.get('/bash/classes?from=2026-11-01&to=2026-12-01')).total).toEqual(total);
  for (const route of ['/status', '/sessions', '/sessions/s1', '/events']) await service.get(route);
});

test("a clock that is far ahead keeps no one else's name past retention", async () => {
  const service = await serve();
  const long = Date.UTC(2020, 0, 1);
  const from = (name, at) => ({ at, 'user.email': name, 'session.id': name });
  await service.send(traces([tool(1, from('ann', long)), tool(2, from('bob', RECORD_LIMITS.latest - 1))]));
  await service.close();
  const lastDays = () => readDatabase(service.store.db, (db) => db.prepare('SELECT user, last_day FROM origins').all());
  const written = lastDays();
  await rebuild(service.store);
  expect(lastDays()).toEqual(written);
  await prune(service.store, { callsBefore: Date.UTC(2021, 0, 1) });
  expect(lastDays().map(({ user }) => user)).toEqual(['bob']);
});
