import { UNKNOWN } from '../../insights/rows/in-words.ts';
import type { Interval } from '../../store/tallies/time-buckets.ts';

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
  const format = new Intl.DateTimeFormat('en-US', { hourCycle: 'h23', ...options });
  return (time: string | number | null) => (time === null ? UNKNOWN : format.format(new Date(time)));
}

const DAY = { month: 'short', day: 'numeric' } as const;
const MINUTE = { hour: '2-digit', minute: '2-digit' } as const;

export const formatDay = times(DAY);
export const formatTime = times({ ...DAY, ...MINUTE });
export const formatClock = times({ ...MINUTE, second: '2-digit' });
export const formatFullTime = times({ dateStyle: 'medium', timeStyle: 'long' });

/** Whole local days are named by the first and the last. `to` is exclusive, and null is an open end. */
export function formatPeriod(from: string | number | null, to: string | number | null): string {
  if (from === null || to === null)
    return `${from === null ? 'the start' : formatTime(from)} – ${to === null ? 'now' : formatTime(to)}`;
  const isMidnight = (time: string | number) => new Date(time).setHours(0, 0, 0, 0) === +new Date(time);
  if (!isMidnight(from) || !isMidnight(to)) return `${formatTime(from)} – ${formatTime(to)}`;
  return [...new Set([formatDay(from), formatDay(+new Date(to) - 1)])].join(' – ');
}

export const BUCKET_FORMATS: Record<Interval, typeof formatDay> = {
  hour: formatTime,
  day: formatDay,
  week: formatDay,
  month: times({ month: 'short', year: 'numeric' }),
};

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
