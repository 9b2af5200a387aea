import { sql } from 'kysely';
import { type Grouping, QUERY_LIMITS, type Selection, type Tallied } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { Groups } from '../../tallies/groups.ts';
import { addRollup, chooseTallies, type Rollup } from '../../tallies/rollup.ts';
import { Tally } from '../../tallies/tally.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import type { ReadState } from '../state.ts';
import { changedDays, daysOf } from '../writing/rollups.ts';
import { scanCalls } from './scan-calls.ts';
import { DAYS_AT_ONCE } from './scan-groups.ts';

/** A rollup is up to about half a megabyte. */
const ROLLUPS_AT_ONCE = 32;

export async function tallyCalls(
  connection: Connection,
  { generation: { id: generation }, watermark }: ReadState,
  selection: Selection,
  grouping: Grouping,
): Promise<Tallied<Tally>> {
  const groups = new Groups(grouping.buckets, () => new Tally());
  const add = async (file: string, slots: object) => {
    const rows = await connection.rows<Rollup & { day: number }>(queryFile(file, { ...slots }), { blobs: ['tallies'] });
    for (const row of rows) addRollup(groups, row.day * DAY, row, selection, grouping);
    return rows.map(({ day }) => day);
  };

  const { first, last } = daysOf({ from: selection.from, to: Math.min(selection.to, watermark) });
  const sealedDays = sql`SELECT groupUniqArray(day) FROM sealed_days WHERE day BETWEEN ${first} AND ${last}`;
  const kept = { ...selection, from: Math.max(selection.from, watermark) };
  const changed = await changedDays(connection, generation, kept);
  const stored = {
    watermark,
    sealed: selection.from < watermark ? await connection.value<number[]>(sealedDays) : [],
    rollups: changed.filter((each) => each.is_rolled_up),
  };
  const { sealed, rollups, isPartial } = chooseTallies(stored, selection, grouping, groups);
  for (const days of slices(sealed, ROLLUPS_AT_ONCE)) await add('clickhouse/sealed-days', { days });
  // A rollup may have been replaced meanwhile, so the scan takes every day that none was read for.
  const left = new Set(changed.map(({ day }) => day));
  for (const slice of slices(rollups, ROLLUPS_AT_ONCE)) {
    const slots = { generation, days: slice.map(({ day }) => day), stamps: slice.map(({ changes }) => changes) };
    for (const day of await add('clickhouse/rollups', slots)) left.delete(day);
  }
  const scan = { generation, selection: kept, by: grouping.by, groups, most: QUERY_LIMITS.groups };
  for (const days of slices([...left], DAYS_AT_ONCE)) await scanCalls(connection, scan, days);
  return { groups: groups.list(), isPartial };
}
