import { sql } from 'kysely';
import { queryFile } from '../../query-file.ts';
import { encodeRollup, ROLLUP_DIMENSIONS } from '../../tallies/rollup.ts';
import { DAY, HOUR } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { encodeBlock, originsIn, toColumns } from '../format/block.ts';
import { columnsOf, type FactTable } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { allOf, columnSql, rowConditions } from '../reading/conditions.ts';
import { tallyDay } from '../reading/tally-calls.ts';

/** A day with more tools and classes than this has no rollup: reading its blocks is as quick. */
const MOST_ROLLUP_GROUPS = 2000;
/** Seven days from a multiple of seven, which is no calendar's week. */
const WEEK = 7;

/** Makes a stale hour's block again from its rows; and the rollups that hold it, once none of their hours is stale. */
export function summariseHour(connection: Connection, lookups: Lookups, facts: FactTable, hour: number): void {
  const columns = columnsOf(facts, facts === 'calls');
  const where = allOf(rowConditions(facts, { from: hour * HOUR, to: (hour + 1) * HOUR, filters: [] }));
  const rows = connection.arrays(
    queryFile('sqlite/figures', { columns: sql.join(columns.map(columnSql)), facts: sql.table(facts), where }),
  );
  for (const table of ['stale_hours', 'blocks'] as const) {
    connection.change((db) => db.deleteFrom(table).where((eb) => eb.and({ facts, hour })));
  }
  if (rows.length > 0) {
    const block = toColumns(rows, columns.length);
    const stored = {
      origins: originsIn(block),
      body: encodeBlock(block, hour * HOUR),
      columns: columns.join(),
    };
    connection.change((db) => db.insertInto('blocks').values({ facts, hour, ...stored }));
  }
  if (facts !== 'calls') return;

  const day = Math.floor(hour / 24);
  const week = day - (day % WEEK);
  connection.change((db) =>
    db.deleteFrom('rollups').where((eb) => eb.or([eb.and({ day, days: 1 }), eb.and({ day: week, days: WEEK })])),
  );
  if (!rollUp(connection, lookups, day, 1)) return;
  // A week waits until a later one has begun, so that it is not made again for every call.
  for (const start of [week - WEEK, week]) {
    const isOver = connection.row('SELECT 1 FROM rollups WHERE day >= ? LIMIT 1', start + WEEK);
    if (isOver && !connection.row('SELECT 1 FROM rollups WHERE day = ? AND days = ?', start, WEEK))
      rollUp(connection, lookups, start, WEEK);
  }
}

/** Returns whether it made a rollup, which it cannot while one of its hours is stale. */
function rollUp(connection: Connection, lookups: Lookups, day: number, days: number): boolean {
  const hours = { facts: 'calls', first: day * 24, last: (day + days) * 24 - 1 };
  if (
    day * DAY < connection.setting('watermark') ||
    connection.arrays(queryFile('sqlite/stale-hours', hours)).length > 0
  )
    return false;
  const groups = tallyDay(connection, lookups, day, ROLLUP_DIMENSIONS, days);
  if (groups.length === 0 || groups.length > MOST_ROLLUP_GROUPS) return false;
  const rollup = encodeRollup(groups, ROLLUP_DIMENSIONS);
  connection.change((db) => db.insertInto('rollups').values({ day, days, ...rollup }));
  return true;
}

export function staleHours(connection: Connection): { facts: FactTable; hour: number }[] {
  return connection.select((db) => db.selectFrom('stale_hours').selectAll());
}
