import { readFileSync, writeFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { up } from '../../migrations/clickhouse/0001-first-format.ts';
import { loadConfig } from '../../src/config/load-config.ts';
import { storeAddress } from '../../src/config/store-address.ts';
import { measuresOf } from '../../src/insights/rows/call-measures.ts';
import { withReader, withWriter } from '../../src/service/open-configured.ts';
import { Connection } from '../../src/store/clickhouse/connection.ts';
import { schemaOf } from '../../src/store/clickhouse/upkeep/migrate.ts';
import { NOW, RECORDINGS, REQUESTS } from '../formats/release-0.1/inputs.ts';
import { clickHouse, onClickHouse } from '../support/clickhouse.ts';
import { newStore } from '../support/new-store.ts';
import { recordedRequests } from '../support/recordings.ts';
import { START, tool, traces, wait } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { entriesOf } from './any-parts.ts';

const kept = (name) =>
  brotliDecompressSync(readFileSync(new URL(`../formats/release-0.1/${name}.br`, import.meta.url)));
/** The upgrade finds a success that a pipe hid, which is checked apart. */
const without = (key, value) => (key === 'succeeded' || key === 'failure_rate' ? undefined : value);
const ANSWERS = JSON.parse(kept('answers.json'), without)[onClickHouse ? 'clickhouse' : 'sqlite'];
const SENT = [...REQUESTS, ...RECORDINGS.flatMap(recordedRequests)];

/** A store as release 0.1 left it. */
async function releasedStore() {
  const store = await newStore();
  if (!onClickHouse) {
    writeFileSync(store.db, kept('sqlite.db'));
    return store;
  }
  const cluster = store.clickhouse_cluster ?? null;
  const connection = new Connection(storeAddress(loadConfig(store, {})), { cluster });
  await clickHouse(`CREATE DATABASE ${connection.database} ${cluster ? `ON CLUSTER "${cluster}"` : ''}`);
  await up(schemaOf(connection));
  for (const [table, rows] of Object.entries(JSON.parse(kept('clickhouse.json')))) {
    if (rows) await connection.run(sql`INSERT INTO ${sql.id(table)} FORMAT RowBinary`, {}, Buffer.from(rows, 'base64'));
  }
  await connection.insert('state', [{ name: 'cluster', value: JSON.stringify(cluster) }]);
  await connection.close();
  return store;
}

async function expectSameAnswers(service) {
  for (const [route, { warnings: _, ...answer }] of Object.entries(ANSWERS)) {
    expect.soft(await service.get(route), route).toMatchObject(answer);
  }
}

test('a store of release 0.1 gives the same answers before, during and after its upgrade, and gains the new fields', async () => {
  const store = await releasedStore();
  // A worker leaves the upgrade to others.
  const service = await serve({ role: 'worker' }, { store, now: () => NOW });
  const ofAnn = async () => (await service.get('/stats?user=ann@example.com&from=2026-11-02')).total;
  expect(await service.get('/status')).toMatchObject({
    upgrade_progress: 0,
    retained_from: '2026-11-01T00:00:00.000Z',
  });
  expect(await ofAnn()).toMatchObject({ prompts: 3, lost_ms: null, away_prompts: null });
  await expectSameAnswers(service);
  const { succeeded } = (await service.get('/stats?from=2026-11-02')).total;

  await service.send(...SENT.slice(1, 6));
  await withWriter(loadConfig(store, {}), (writer) => writer.upgrade());
  await expectSameAnswers(service);

  await withWriter(loadConfig(store, {}), async (writer) => {
    while (await writer.upgrade());
  });
  await service.send(...SENT);
  await expectSameAnswers(service);
  expect((await service.get('/status')).upgrade_progress).toBe(null);
  expect(await ofAnn()).toMatchObject({ lost_ms: 314_000, away_prompts: 1 });
  expect((await service.get('/stats?team=search&to=2026-11-01')).total).toMatchObject({ prompts: 1, lost_ms: null });
  expect((await service.get('/stats?from=2026-11-02')).total).toMatchObject({
    succeeded: succeeded - 1,
    outcome_hidden: 1,
  });
  expect((await service.get('/stats?model=claude-opus-5-6')).total.calls).toBe(14);
  expect((await service.get('/stats?purpose=test')).total.calls).toBeGreaterThan(0);
  for (const format of ['html', 'markdown', 'csv']) {
    expect((await fetch(`${service.url}/api/v1${Object.keys(ANSWERS).at(-1)}?format=${format}`)).status).toBe(200);
  }
});

const LATER = START + 3_600_000;
const TWO_DAYS = { from: Date.UTC(2026, 10, 2), to: Date.UTC(2026, 10, 4), filters: [] };
/** Enough for an upgrade to take several steps. */
const MANY = traces(Array.from({ length: 800 }, (_, n) => tool(100 + n, { at: LATER + n })));

test('what is written in the middle of an upgrade is there after it', async () => {
  const config = loadConfig(await releasedStore(), {});
  await withWriter(config, async (writer) => {
    await writer.write(entriesOf(MANY), {});
    expect(await writer.upgrade()).toBe(true);
    await writer.write(entriesOf(traces([tool(9, { at: LATER }), wait(9, { at: LATER })])), {});
    while (await writer.upgrade());
  });
  const { groups } = await withReader(config, (reader) => reader.tallyCalls(TWO_DAYS, { by: [] }));
  expect(measuresOf(groups[0].tally)).toMatchObject({ calls: 804, lost_ms: 314_700 });
});

test('the service ends an upgrade that was cut short, before retention seals a day', async () => {
  const store = await releasedStore();
  await withWriter(loadConfig(store, {}), async (writer) => {
    await writer.write(entriesOf(MANY), {});
    expect(await writer.upgrade()).toBe(true);
  });
  const service = await serve({ retain_calls_days: 30 }, { store, now: () => NOW });
  const status = () => service.get('/status');
  await expect
    .poll(status, { timeout: 120_000, interval: 250 })
    .toMatchObject({ retained_from: '2026-11-04T00:00:00.000Z' });
  expect((await service.get('/stats?from=2026-11-02&to=2026-11-04')).total).toMatchObject({
    calls: 803,
    lost_ms: 314_000,
  });
});
