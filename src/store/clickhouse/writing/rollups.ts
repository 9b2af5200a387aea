import { Problem } from '../../../runtime/problem.ts';
import { ALL_TIME, type Range } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { encodeRollup, ROLLUP_DIMENSIONS } from '../../tallies/rollup.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { distinct } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { tallyDay } from '../reading/scan-calls.ts';
import { countRecords } from './count-records.ts';

/** A day with more tools and classes than this gets an empty rollup, which is never read. */
const MOST_ROLLUP_GROUPS = 2000;

export interface ChangedDay {
  readonly day: number;
  /** How often it has changed, and when last. */
  readonly changes: number;
  readonly changed_at: number;
  readonly is_rolled_up: number;
}

export const daysOf = ({ from, to }: Range) => ({ first: Math.floor(from / DAY), last: Math.ceil(to / DAY) - 1 });

/** Call this after the rows are stored: a rollup that missed them then has too low a stamp. */
export function markChanged(connection: Connection, generation: number, days: readonly number[]): Promise<void> {
  return connection.insert(
    'changes',
    distinct(days).map((day) => ({ generation, day, count: 1, last: Date.now() })),
  );
}

/** Every day in a range that has had records, in order. */
export function changedDays(connection: Connection, generation: number, range: Range): Promise<ChangedDay[]> {
  return connection.rows(queryFile('clickhouse/changed-days', { generation, ...daysOf(range) }));
}

/**
 * Makes the rollups that are out of date, but for days that changed after `quietSince`. Resolves with whether it left
 * any. Processes may do this at the same time.
 */
export async function rollUp(connection: Connection, generation: number, quietSince = Number.POSITIVE_INFINITY) {
  let isLeft = false;
  for (const { day, changes, changed_at, is_rolled_up } of await changedDays(connection, generation, ALL_TIME)) {
    if (is_rolled_up) continue;
    if (changed_at > quietSince) {
      isLeft = true;
      continue;
    }
    const rollup = await tallyDay(connection, generation, day, ROLLUP_DIMENSIONS, MOST_ROLLUP_GROUPS).then(
      (groups) => encodeRollup(groups, ROLLUP_DIMENSIONS),
      (error) => {
        if (error instanceof Problem && error.kind === 'too_large') return { groups: '', tallies: '' };
        throw error;
      },
    );
    const census = JSON.stringify(await countRecords(connection, generation, [day]));
    await connection.insert('rollups', [{ generation, day, stamp: changes, census, ...rollup }]);
  }
  return isLeft;
}
