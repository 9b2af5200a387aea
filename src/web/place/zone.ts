import { DateTime, IANAZone } from 'luxon';

export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const UNITS: Readonly<Record<string, number>> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Whether an end of a range is a date or a time, and not an age. */
export const isFixed = (end: string | null | undefined): end is string => /^\d{4}-/.test(end ?? '');

/** The zone of the page. As for the API, a date in an address that names none is in UTC, and so the same for everyone. */
export function zone(): string {
  const query = new URLSearchParams(location.hash.split('?')[1]);
  const named = query.get('tz');
  if (named !== null) return IANAZone.create(named).isValid ? named : 'UTC';
  const needsZone = (end: string | null) => isFixed(end) && !/T.*[Z+ -]/.test(end);
  return needsZone(query.get('from')) || needsZone(query.get('to')) ? 'UTC' : OWN_ZONE;
}

export const inZone = (time: string | number) => DateTime.fromMillis(+new Date(time), { zone: zone() });

/** An end of a range in milliseconds, or NaN. */
export function timeOf(text: string | undefined, now = Date.now()): number {
  if (text === undefined || text === 'now') return now;
  const [, count, unit = ''] = /^(\d+)([mhdw])$/.exec(text) ?? [];
  if (count) return now - Number(count) * (UNITS[unit] ?? 0);
  return DateTime.fromISO(text.replace(' ', '+'), { zone: zone() }).toMillis();
}
