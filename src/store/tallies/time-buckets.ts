import { DateTime } from 'luxon';
import type { Grouping, Range } from '../contract.ts';
import { ALL_TIME } from '../contract.ts';

export const HOUR = 3_600_000;
export const DAY = 24 * HOUR;
export const INTERVALS = ['hour', 'day', 'week', 'month'] as const;
export type Interval = (typeof INTERVALS)[number];

/** The bucket that holds a time, or all time for a grouping without buckets. Weeks start on Monday. */
export function bucketAt(time: number, buckets: Grouping['buckets']): Range {
  if (!buckets) return ALL_TIME;
  const local = DateTime.fromMillis(time, { zone: buckets.zone });
  if (buckets.interval === 'hour') {
    // By arithmetic, so that an hour which the clocks repeat is two buckets.
    const from = time - ((time + local.offset * 60_000) % HOUR);
    return { from, to: from + HOUR };
  }
  const start = local.startOf(buckets.interval);
  const next = start.plus({ [buckets.interval]: 1 }).startOf(buckets.interval);
  return { from: earliest(start), to: earliest(next) };
}

/** Where the clocks repeat midnight, a day starts at the first. */
const earliest = (local: DateTime): number => Math.min(...local.getPossibleOffsets().map((each) => each.toMillis()));
