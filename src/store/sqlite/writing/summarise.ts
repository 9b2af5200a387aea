import { queryFile } from '../../query-file.ts';
import { encodeRollup, ROLLUP_DIMENSIONS } from '../../tallies/rollup.ts';
import { ABSENT } from '../../tallies/sums.ts';
import { DAY, HOUR } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { type Columns, encodeBlock, originsIn } from '../format/block.ts';
import { columnsOf, type FactTable, ORIGIN, TIME } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { FactRows } from '../reading/fact-rows.ts';
import { tallyDay } from '../reading/tally-calls.ts';

/** A day with more tools and classes than this has no rollup: reading its blocks is as quick. */
const MOST_ROLLUP_GROUPS = 2000;
/** Seven days from a multiple of seven, which is no calendar's week. */
const WEEK = 7;
const FEWEST_BLOCK_ROWS = 1000;

/** Some hours of one UTC day that a write has touched since they were summarised. */
export interface StaleDay {
  readonly facts: FactTable;
  readonly day: number;
  readonly hours: readonly number[];
}

export function staleDays(connection: Connection): StaleDay[] {
  return connection
    .prepare<Omit<StaleDay, 'hours'> & { hours: string }>(
      'SELECT facts, hour / 24 AS day, json_group_array(hour) AS hours FROM stale_hours GROUP BY 1, 2',
    )
    .all()
    .map((row) => ({ ...row, hours: JSON.parse(row.hours) }));
}

/** Makes a day's blocks again, with the rows of those hours; and the rollups that hold it, once none of their hours is stale. */
export function summarise(connection: Connection, lookups: Lookups, { facts, day, hours }: StaleDay): void {
  const names = columnsOf(facts, facts === 'calls');
  const rows = rowsOfDay(new FactRows(connection, facts, names), day, hours, names.length);
  const blocks = dealt(rows, lookups.columns.originOrder());
  connection.prepare('DELETE FROM blocks WHERE facts = ? AND hour BETWEEN ? AND ?').run(facts, day * 24, day * 24 + 23);
  for (const [index, block] of blocks.entries()) {
    const hour = day * 24 + index;
    const stored = { origins: originsIn(block), body: encodeBlock(block, hour * HOUR), columns: names.join() };
    connection.change((db) => db.insertInto('blocks').values({ facts, hour, ...stored }));
  }
  for (const hour of hours) connection.prepare('DELETE FROM stale_hours WHERE facts = ? AND hour = ?').run(facts, hour);
  if (facts !== 'calls') return;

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

function rowsOfDay(rows: FactRows, day: number, stale: readonly number[], width: number): Columns {
  const range = { from: day * DAY, to: (day + 1) * DAY };
  try {
    return joined(rows.fromBlocks(range, stale), width);
  } catch (error) {
    // A block that is cut off would otherwise stop every writer, that of `rebuild` too.
    if (!(error instanceof RangeError)) throw error;
    return joined(rows.fromTable({ ...range, filters: [] }), width);
  }
}

function joined(batches: Iterable<Columns>, width: number): Columns {
  let columns = Array.from({ length: width }, () => new Float64Array());
  let length = 0;
  for (const batch of batches) {
    const end = length + batch.length;
    columns = columns.map((column, index) => {
      const room = column.length < end ? new Float64Array(2 * end) : column;
      if (room !== column) room.set(column);
      room.set((batch.columns[index] as Float64Array).subarray(0, batch.length), length);
      return room;
    });
    length = end;
  }
  return { length, columns };
}

/** Up to 24 blocks, in which the rows of a team, a repository and a user stand together, so that a filter reads few. */
function dealt({ length, columns }: Columns, byOrigin: (a: number, b: number) => number): Columns[] {
  const rowsOf = new Map<number, number[]>();
  for (let row = 0; row < length; row++) {
    const origin = (columns[ORIGIN]?.[row] as number) | 0;
    if (columns[TIME]?.[row] !== ABSENT && !rowsOf.get(origin)?.push(row)) rowsOf.set(origin, [row]);
  }
  const rows = [...rowsOf.keys()].sort(byOrigin).flatMap((origin) => rowsOf.get(origin) as number[]);
  const size = Math.max(FEWEST_BLOCK_ROWS, Math.ceil(rows.length / 24));
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, index) => {
    const own = rows.slice(index * size, (index + 1) * size);
    return { length: own.length, columns: columns.map((column) => picked(column, own)) };
  });
}

function picked(column: Float64Array, rows: readonly number[]): Float64Array {
  const values = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) values[at] = column[rows[at] as number] as number;
  return values;
}
