import { DateTime, IANAZone } from 'luxon';
import { invalid } from '../../runtime/problem.ts';
import { ALL_TIME, type Range } from '../../store/contract.ts';
import { DAY, HOUR } from '../../store/tallies/time-buckets.ts';

const UNITS: Readonly<Record<string, number>> = { m: 60_000, h: HOUR, d: DAY, w: 7 * DAY };

/** The milliseconds in a text such as `24h` or `7d`, or undefined for any other text. */
export function readDuration(text: string): number | undefined {
  const [, count, unit = ''] = /^(\d{1,6})([mhdw])$/.exec(text) ?? [];
  return count === undefined ? undefined : Number(count) * (UNITS[unit] as number);
}

export function readZone(text = 'UTC'): string {
  if (text === 'UTC' || IANAZone.create(text).isValid) return text;
  throw invalid(`tz "${text}" is not a time zone; use an IANA name such as UTC or Asia/Kolkata`);
}

export function readTime(name: string, text: string, zone: string, now: number): number {
  const ago = text === 'now' ? 0 : readDuration(text);
  if (ago !== undefined) return now - ago;
  // A query string turns the + of an offset into a space.
  const iso = text.replace(/^(\d{4}-\d\d-\d\d) /, '$1T').replace(' ', '+');
  const time = DateTime.fromISO(iso, { zone });
  if (/^\d{4}-\d\d/.test(iso) && time.isValid) return time.toMillis();
  throw invalid(`${name} "${text}" is not a time; use ISO 8601, a date, or an age such as 30m, 24h, 7d or 2w`);
}

export function readRange({ from, to }: { from?: string; to?: string }, zone: string, now: number): Range {
  const read = (name: string, text: string) =>
    Math.min(Math.max(readTime(name, text, zone, now), ALL_TIME.from), ALL_TIME.to);
  const range = {
    from: from === undefined ? ALL_TIME.from : read('from', from),
    to: to === undefined ? ALL_TIME.to : read('to', to),
  };
  if (range.from > range.to) throw invalid(`from "${from}" is after to "${to}"`);
  return range;
}

/** The period of equal length that ends where this one starts. Whole local days stay whole when the clocks change. */
export function periodBefore({ from, to }: Range, zone: string): Range {
  const start = DateTime.fromMillis(from, { zone });
  const { days } = DateTime.fromMillis(to, { zone }).diff(start, 'days');
  const isWholeDays = Number.isInteger(days) && start.equals(start.startOf('day'));
  return { from: Math.max(0, isWholeDays ? start.minus({ days }).toMillis() : 2 * from - to), to: from };
}

export const isoTime = (time: number): string => new Date(time).toISOString();

/** With the zone's offset. */
export const localTime = (time: number, zone: string): string =>
  DateTime.fromMillis(time, { zone }).toISO({ suppressMilliseconds: true }) as string;

export const hasNoEnd = ({ to, openEnd }: Range & { openEnd?: number }): boolean =>
  to === ALL_TIME.to || to === openEnd;

export function periodOf(range: Range, zone: string) {
  const { from, to } = range;
  return {
    from: from === ALL_TIME.from ? null : localTime(from, zone),
    to: hasNoEnd(range) ? null : localTime(to, zone),
  };
}
