import type { Interval } from '../../store/tallies/time-buckets.ts';
import { ALL, type Scope } from './scope.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const UNITS: Readonly<Record<string, number>> = { m: 60_000, h: HOUR, d: DAY, w: 7 * DAY };

/** An end of a range in milliseconds. A date is local, as it is for the API, which is told our zone. */
export function timeOf(text: string | undefined, now = Date.now()): number {
  if (text === undefined || text === 'now') return now;
  const [, count, unit = ''] = /^(\d+)([mhdw])$/.exec(text) ?? [];
  if (count) return now - Number(count) * (UNITS[unit] ?? 0);
  return Date.parse(text.includes('T') ? text : `${text}T00:00`);
}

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
      for (let start = startOf(from, interval), end = 0; start < to; start = end) {
        end = endOf(start, interval);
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

function startOf(time: number, interval: Interval): number {
  const date = new Date(time);
  if (interval === 'hour') return date.setMinutes(0, 0, 0);
  if (interval === 'week') date.setDate(date.getDate() - ((date.getDay() + 6) % 7));
  if (interval === 'month') date.setDate(1);
  return date.setHours(0, 0, 0, 0);
}

/** Goes a little past the end and back, since a change of the clocks makes buckets uneven. */
function endOf(start: number, interval: Interval): number {
  if (interval === 'hour') return start + HOUR;
  return startOf(start + { day: 1.5, week: 7.5, month: 32 }[interval] * DAY, interval);
}
