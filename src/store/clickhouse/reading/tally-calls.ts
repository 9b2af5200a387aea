import { sql } from 'kysely';
import { type Grouping, QUERY_LIMITS, type Selection, type Tallied } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { Groups } from '../../tallies/groups.ts';
import {
  addRollup,
  canRollUp,
  isWholeDay,
  ROLLUP_DIMENSIONS,
  type Rollup,
  SEALED_DIMENSIONS,
} from '../../tallies/rollup.ts';
import { Tally } from '../../tallies/tally.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import type { State } from '../state.ts';
import { changedDays, daysOf } from '../writing/rollups.ts';
import { scanCalls } from './scan-calls.ts';
import { DAYS_AT_ONCE } from './scan-groups.ts';

/** A rollup is up to about half a megabyte. */
const ROLLUPS_AT_ONCE = 32;

/** Whole days come from sealed days and rollups where those can answer, and the rest from a scan. */
export async function tallyCalls(
  connection: Connection,
  { generation: { id: generation }, watermark }: State,
  selection: Selection,
  grouping: Grouping,
): Promise<Tallied<Tally>> {
  const groups = new Groups(grouping.buckets, () => new Tally());
  const usable = <Day extends { day: number }>(days: Day[], dimensions: Grouping['by']) =>
    canRollUp(dimensions, selection, grouping)
      ? days.filter(({ day }) => isWholeDay(day * DAY, selection, groups))
      : [];
  const add = async (file: string, slots: object) => {
    const rows = await connection.rows<Rollup & { day: number }>(queryFile(file, { ...slots }), { blobs: ['tallies'] });
    for (const row of rows) addRollup(groups, row.day * DAY, row, selection, grouping);
    return rows.map(({ day }) => day);
  };

  const { first, last } = daysOf({ from: selection.from, to: Math.min(selection.to, watermark) });
  const sealed =
    selection.from < watermark
      ? await connection.rows<{ day: number }>(
          sql`SELECT DISTINCT day FROM sealed_days WHERE day BETWEEN ${first} AND ${last}`,
        )
      : [];
  const answering = usable(sealed, SEALED_DIMENSIONS).map(({ day }) => day);
  for (const days of slices(answering, ROLLUPS_AT_ONCE)) await add('clickhouse/sealed-days', { days });

  const kept = { ...selection, from: Math.max(selection.from, watermark) };
  const changed = await changedDays(connection, generation, kept);
  const left = new Set(changed.map(({ day }) => day));
  const rolledUp = usable(changed, ROLLUP_DIMENSIONS).filter((each) => each.is_rolled_up);
  for (const slice of slices(rolledUp, ROLLUPS_AT_ONCE)) {
    const slots = { generation, days: slice.map(({ day }) => day), stamps: slice.map(({ changes }) => changes) };
    for (const day of await add('clickhouse/rollups', slots)) left.delete(day);
  }
  const scan = { generation, selection: kept, by: grouping.by, groups, most: QUERY_LIMITS.groups };
  for (const days of slices([...left], DAYS_AT_ONCE)) await scanCalls(connection, scan, days);
  return { groups: groups.list(), isPartial: answering.length < sealed.length };
}
