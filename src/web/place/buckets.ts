import type { Interval } from '../../store/tallies/time-buckets.ts';
import { ALL, type Scope } from './scope.ts';
import { inZone, timeOf } from './zone.ts';

const DAY = 86_400_000;

export interface Bucket<Row> {
  readonly start: number;
  /** The part of the scope that falls in it. */
  readonly scope: Scope;
  readonly rows: readonly Row[];
}

export interface Timescale {
  readonly interval: Interval;
  /** Every bucket of the range, the empty ones too. */
  bucketsOf<Row extends Readonly<Record<string, unknown>>>(rows: readonly Row[]): Bucket<Row>[];
}

/** Divides a scope into at most about a hundred buckets. `earliest` is where all time starts. */
export function timescaleOf(scope: Scope, earliest: number, isWholeDays = false): Timescale {
  const [first, last] = [scope.from === ALL ? earliest : timeOf(scope.from), timeOf(scope.to)];
  // A range of centuries, as from a slip in a year, is drawn only where there can be calls.
  const isVast = last - first > 3000 * DAY;
  const [from, to] = isVast ? [Math.max(first, earliest), Math.min(last, Date.now())] : [first, last];
  const days = (to - from) / DAY;
  const interval = days <= 3 && !isWholeDays ? 'hour' : days <= 100 ? 'day' : days <= 700 ? 'week' : 'month';
  return {
    interval,
    bucketsOf(rows) {
      // Whole days are UTC days, and each is drawn under its own date.
      const timed = rows.map((row) => ({ row, time: timeOf(`${row.time}`.slice(0, isWholeDays ? 10 : undefined)) }));
      const buckets = [];
      for (let start = +inZone(from).startOf(interval), end = 0; start < to; start = end) {
        end = +inZone(start).endOf(interval) + 1;
        // An hour that the clocks repeat may seem to end before it starts.
        if (end <= start) end = start + DAY / 24;
        const range = {
          from: start > from ? new Date(start).toISOString() : scope.from,
          to: end < to ? new Date(end).toISOString() : scope.to,
        };
        const inside = timed.filter(({ time }) => time >= start && time < end).map(({ row }) => row);
        buckets.push({ start, scope: { filters: scope.filters, ...range }, rows: inside });
      }
      return buckets;
    },
  };
}
