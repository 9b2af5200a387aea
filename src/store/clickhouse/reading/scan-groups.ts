import { sql } from 'kysely';
import { ALL_TIME, type Grouping, type Selection } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Groups } from '../../tallies/groups.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Sql } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { factsWhere, valueSql } from './conditions.ts';

/** Days in one statement: enough to keep ClickHouse busy, and few enough to bind their hours. */
export const DAYS_AT_ONCE = 100;

export interface Scan<T> {
  readonly generation: number;
  readonly selection: Selection;
  readonly by: Grouping['by'];
  readonly groups: Groups<T>;
  /** The most groups that ClickHouse may gather; 0 for any number. */
  readonly most: number;
}

/**
 * Has ClickHouse aggregate some days by a query file, and passes each group's row to `add` with its tally. The time
 * buckets are worked out here and bound as a list, so that both stores have the same ones.
 */
export async function scanGroups<T, Row>(
  connection: Connection,
  { generation, selection, by, groups, most }: Scan<T>,
  days: readonly number[],
  query: { file: string; slots: Record<string, Sql> },
  add: (tally: T, row: Row) => void,
): Promise<void> {
  if (days.length === 0) return;
  const starts = new Set<number>();
  for (const day of days) {
    for (let time = day * DAY; time < (day + 1) * DAY; time = groups.bucketAt(time).to) {
      starts.add(groups.bucketAt(time).from);
    }
  }
  const [first = ALL_TIME.from] = starts;
  const labels = by.map((dimension, index) => sql`${valueSql(dimension)} AS ${sql.id(`label${index}`)}`);
  const start = starts.size > 1 ? sql`roundDown(time, ${[...starts]})` : sql`${first}`;
  const rows = await connection.rows<Row & { start: number } & Record<`label${number}`, string>>(
    queryFile(query.file, {
      ...query.slots,
      keys: sql.join([sql`${start} AS start`, ...labels]),
      names: sql.join([sql`start`, ...by.map((_, index) => sql.id(`label${index}`))]),
      where: sql`${factsWhere(generation, selection)} AND day IN ${days}`,
    }),
    { settings: { max_rows_to_group_by: String(most) } },
  );
  for (const row of rows) {
    const values = by.map((_, index) => row[`label${index}`] || null);
    add(groups.tally(values, row.start), row);
  }
}
