import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { status } from '@grpc/grpc-js';
import { expect, onTestFinished, test } from 'vitest';
import { jsonToWire } from '../../src/otlp/json/json-to-wire.ts';
import { ALL_TIME } from '../../src/store/contract.ts';
import { clickHouse, newClickHouseStore } from '../support/clickhouse.ts';
import { flagsOf, spawnService, toolscope } from '../support/command-line.ts';
import { event, logs, run, tool, traces, wait } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { databaseOf, entriesOf, open, openClickHouse } from './stores.ts';

/** A loopback relay to the tests' server. `fault` sees each piece of a request, and may 'drop' or 'stall' it. */
async function relayed(settings, timeout) {
  const url = new URL(settings.clickhouse_url);
  const { hostname, port } = url;
  const relay = { fault: (_text: string) => undefined, settings };
  const server = createServer((client) => {
    const upstream = connect(Number(port), hostname);
    const end = () => [client, upstream].map((socket) => socket.destroy());
    for (const socket of [client, upstream]) socket.on('error', end).on('close', end);
    upstream.pipe(client);
    client.on('data', (bytes) => {
      const fault = relay.fault(bytes.toString('latin1'));
      if (fault === 'drop') end();
      else if (fault !== 'stall') upstream.write(bytes);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  url.host = `127.0.0.1:${server.address().port}`;
  url.searchParams.set('request_timeout', timeout);
  relay.settings = { ...settings, clickhouse_url: url.href };
  return relay;
}

const call = traces([tool(1), wait(1), run(1)]);
const isPlain = !process.env.TEST_CLICKHOUSE_URL?.startsWith('https');

test.runIf(isPlain).each(['drop', 'stall'])(
  'while requests %s, clients are told to retry; then it recovers',
  async (fault) => {
    const relay = await relayed(newClickHouseStore(), 5000);
    const service = await spawnService([...flagsOf(relay.settings), '--query-timeout', '5']);
    relay.fault = () => fault;
    const [http, grpc, question] = await Promise.all([
      service.post('/v1/traces', JSON.stringify(call)),
      service.grpc('traces', jsonToWire('traces', call, new Map())),
      service.refusal('/bash/classes'),
    ]);
    expect([http.status, grpc.code, question.status]).toEqual([503, status.UNAVAILABLE, 503]);
    const said = (await http.text()) + question.message;
    expect(said).toContain('ClickHouse');

    relay.fault = () => undefined;
    await service.send(call);
    expect((await service.get('/bash/classes')).total).toMatchObject({ calls: 1, prompts: 1 });
    const { password } = new URL(relay.settings.clickhouse_url);
    if (password) expect(said + service.output.stdout + service.output.stderr).not.toContain(password);
  },
);

test.runIf(isPlain).each(['records', 'pieces', 'sessions', 'calls', 'changes'])(
  'a write that fails at %s is not acknowledged, and sending it to another process completes it',
  async (table) => {
    const direct = await openClickHouse();
    const relay = await relayed(direct.settings, 60_000);
    const { writer } = await open(relay.settings);
    relay.fault = (text) => (text.includes(`INSERT+INTO+%22${table}%22`) ? 'drop' : undefined);
    await expect(writer.write(entriesOf(call), {})).rejects.toMatchObject({ kind: 'unavailable' });

    const service = await serve({}, { store: direct.settings });
    await service.send(call);
    expect((await service.get('/bash/classes')).total).toMatchObject({ calls: 1, wait_ms: { total: 700 } });
    expect((await service.get('/sessions')).rows).toHaveLength(1);
  },
);

test('a wrong password is named as the cause, and printed nowhere', async () => {
  const url = new URL(newClickHouseStore().clickhouse_url);
  url.username ||= 'default';
  url.password = 'not-the-password';
  const flags = ['--store', 'clickhouse', '--clickhouse-url', url.href];
  expect(await toolscope(['serve', '--http-port', '0', '--grpc-port', '0', ...flags])).toEqual({
    code: 1,
    stdout: '',
    stderr: 'toolscope: ClickHouse refused the user name or password in the URL\n',
  });
});

test('a database that is not ours, or is from a newer version, is left alone', async () => {
  const foreign = { settings: newClickHouseStore() };
  await clickHouse(`CREATE DATABASE ${databaseOf(foreign)}`);
  await clickHouse(`CREATE TABLE ${databaseOf(foreign)}.calls (id UInt8) ENGINE = Memory`);
  await expect(open(foreign.settings)).rejects.toThrow('has other tables');
  expect(await clickHouse(`SHOW TABLES FROM ${databaseOf(foreign)}`)).toBe('calls\n');

  const ours = await openClickHouse();
  await expect(open({ ...ours.settings, clickhouse_cluster: 'another' })).rejects.toThrow('that cannot change');
  const table = `${databaseOf(ours)}.state${ours.settings.clickhouse_cluster ? '_local' : ''}`;
  await clickHouse(`INSERT INTO ${table} (name, value) SELECT 'format', '99'`);
  await expect(open(ours.settings)).rejects.toThrow('from a newer toolscope');
});

test('text stays text in filters, and `sql` cannot write', async () => {
  const name = `a'b\\"c\t{p1:String}\n') OR 1=1 --\u0000é😀`;
  const { writer, reader } = await openClickHouse();
  await writer.write(
    entriesOf(logs([event('tool_result', 1, { tool_name: name }), event('tool_result', 2)], { [name]: name })),
    {},
  );
  const filters = ['tool_name', `resource.${name}`].map((dimension) => ({ dimension, values: [name] }));
  const { groups } = await reader.tallyCalls({ from: 0, to: 2 ** 42, filters }, { by: ['tool_name'] });
  expect(groups.map(({ values, tally }) => [values, tally.counts().calls])).toEqual([[[name], 1]]);

  await expect(reader.sql('TRUNCATE TABLE calls', 10)).rejects.toMatchObject({ kind: 'invalid' });
  expect(await reader.sql('SELECT count(*) AS n FROM tool_calls;', 10)).toEqual({ columns: ['n'], rows: [[2]] });
});

test('every table is synced to disk, and a filter may be longer than one parameter', async () => {
  const store = await openClickHouse();
  const { rows } = await store.reader.sql(
    `SELECT name, engine_full FROM system.tables WHERE database = '${databaseOf(store)}' AND engine LIKE '%MergeTree'`,
    100,
  );
  expect(rows.length).toBeGreaterThan(10);
  expect(
    rows.filter(([, engine]) => !/fsync_after_insert = 1/.test(engine) || !/fsync_after_merge = 1/.test(engine)),
  ).toEqual([]);

  const users = Array.from({ length: 500 }, (_, n) => `${n}'${'é'.repeat(150)}@example.com`);
  await store.writer.write(entriesOf(traces([0, 499].map((n) => tool(n + 1, { 'user.email': users[n] })))), {});
  const { groups } = await store.reader.tallyCalls(
    { ...ALL_TIME, filters: [{ dimension: 'user', values: users }] },
    { by: [] },
  );
  expect(groups[0].tally.counts().calls).toBe(2);
});
