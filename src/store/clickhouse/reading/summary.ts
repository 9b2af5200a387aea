import { sql } from 'kysely';
import { ALL_TIME, type Summary } from '../../contract.ts';
import { slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import type { State } from '../state.ts';
import { type Census, countRecords } from '../writing/count-records.ts';
import { changedDays } from '../writing/rollups.ts';

export async function summarise(connection: Connection, state: State): Promise<Summary> {
  const { cluster } = state;
  const parts = cluster === null ? sql`system.parts` : sql`cluster(${cluster}, system.parts)`;
  const censuses = await censusesOf(connection, state);
  const records = new Map<string, Summary['records'][number]>();
  for (const { signal, name, count, first, last } of censuses.flatMap((census) => census.records)) {
    const sum = records.get(`${signal} ${name}`) ?? { count: 0, first, last };
    const span = { first: Math.min(first, sum.first), last: Math.max(last, sum.last) };
    records.set(`${signal} ${name}`, { signal, name, count: sum.count + count, ...span });
  }
  const unjoined = censuses.reduce((sum, census) => sum + census.unjoined, 0);
  return {
    settings: state.generation.settings,
    counters: await readCounters(connection, state),
    records: [...records].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, counted]) => counted),
    upgradedShare: state.upgradedShare,
    unjoinedParts: Math.max(0, unjoined),
    bytes: await connection.value(
      sql`SELECT sum(bytes_on_disk) FROM ${parts} WHERE active AND database = ${connection.database}`,
    ),
  };
}

/** From its rollup for a day that has not changed since, and else from its rows. */
async function censusesOf(connection: Connection, { generation, watermark }: State): Promise<Census[]> {
  const days = await changedDays(connection, generation.id, { ...ALL_TIME, from: watermark });
  const left = new Map(days.map(({ day, changes }) => [day, changes]));
  const rollups = await connection.rows<{ day: number; stamp: number; census: string }>(
    sql`SELECT day, stamp, census FROM rollups WHERE generation = ${generation.id}`,
  );
  const censuses: Census[] = [];
  for (const { day, stamp, census } of rollups) {
    if (left.get(day) === stamp && left.delete(day)) censuses.push(JSON.parse(census));
  }
  for (const slice of slices([...left.keys()])) censuses.push(await countRecords(connection, generation.id, slice));
  return censuses;
}

async function readCounters(connection: Connection, { movedCounters }: State): Promise<Summary['counters']> {
  const rows = await connection.rows<{ name: string; total: number; latest: number }>(
    sql`SELECT name, sum(count) AS total, max(last) AS latest FROM counters GROUP BY name`,
  );
  const counters = new Map(Object.entries(movedCounters));
  for (const { name, total, latest } of rows) {
    const moved = counters.get(name) ?? { count: 0, last: 0 };
    counters.set(name, { count: moved.count + total, last: Math.max(moved.last, latest) });
  }
  return Object.fromEntries(counters);
}
