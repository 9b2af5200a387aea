import { UNKNOWN } from '../../insights/rows/in-words.ts';
import type { Interval } from '../../store/tallies/time-buckets.ts';
import { inZone, zone } from '../place/zone.ts';

export {
  counted,
  formatCost,
  formatCount,
  formatDuration,
  formatRate,
  printable,
  UNKNOWN,
} from '../../insights/rows/in-words.ts';

export type Format = (value: number | null) => string;

function numbers(options: Intl.NumberFormatOptions): Format {
  const format = new Intl.NumberFormat('en-US', options);
  return (value) => (value === null ? UNKNOWN : format.format(value));
}

export const formatCompact = numbers({ notation: 'compact', maximumSignificantDigits: 3 });
export const formatBytes: Format = (bytes) => (bytes === null ? UNKNOWN : `${(bytes / 1e6).toFixed(1)} MB`);

function times(options: Intl.DateTimeFormatOptions) {
  return (time: string | number | null) =>
    time === null
      ? UNKNOWN
      : new Date(time).toLocaleString('en-US', { hourCycle: 'h23', timeZone: zone(), ...options });
}

const DAY = { month: 'short', day: 'numeric' } as const;
const MINUTE = { hour: '2-digit', minute: '2-digit' } as const;

export const formatDay = times(DAY);
export const formatTime = times({ ...DAY, ...MINUTE });
export const formatClock = times({ ...MINUTE, second: '2-digit' });
export const formatFullTime = times({ dateStyle: 'medium', timeStyle: 'long' });

/** Whole local days are named by the first and the last. `to` is exclusive, and null is an open end. */
export function formatPeriod(from: string | number | null, to: string | number | null): string {
  const ends = [from, to].filter((end) => end !== null);
  const isDays = ends.every((end) => +inZone(end).startOf('day') === +new Date(end));
  const format = times({ ...DAY, year: 'numeric', ...(!isDays && MINUTE) });
  const last = to === null ? 'now' : format(+new Date(to) - Number(isDays));
  return [...new Set([from === null ? 'the start' : format(from), last])].join(' – ');
}

export const BUCKET_FORMATS: Record<Interval, typeof formatDay> = {
  hour: formatTime,
  day: formatDay,
  week: formatDay,
  month: times({ month: 'short', year: 'numeric' }),
};

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
