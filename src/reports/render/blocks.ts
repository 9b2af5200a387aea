import { DateTime } from 'luxon';
import type { Interval } from '../../store/tallies/time-buckets.ts';

/** A figure, with a smaller one beneath it. `trend` marks a change that chance does not explain. */
export interface Cell {
  readonly text: string;
  readonly note?: string | undefined;
  readonly trend?: 'rose' | 'fell' | undefined;
}

export interface Row {
  readonly name: string;
  /** The length of its bar is in proportion to this. */
  readonly size: number;
  readonly note?: string | undefined;
  readonly cells: readonly Cell[];
}

export interface Point {
  readonly label: string;
  readonly size: number;
  readonly text: string;
}

export type Block =
  | { readonly kind: 'text' | 'quote'; readonly text: string }
  | { readonly kind: 'list'; readonly items: readonly Cell[] }
  | { readonly kind: 'table'; readonly titles: readonly string[]; readonly rows: readonly Row[] }
  | { readonly kind: 'chart'; readonly title: string; readonly points: readonly Point[] };

export interface Section {
  readonly title: string;
  readonly blocks: readonly Block[];
}

export const text = (...sentences: (string | false | undefined)[]): Block => ({
  kind: 'text',
  text: sentences.filter(Boolean).join(' '),
});

export const cells = (...texts: string[]): Cell[] => texts.map((each) => ({ text: each }));

/** No table at all for no rows. */
export const table = (titles: readonly string[], rows: readonly Row[]): Block[] =>
  rows.length > 0 ? [{ kind: 'table', titles, rows }] : [];

export const local = (iso: string) => DateTime.fromISO(iso, { setZone: true, locale: 'en-US' });

const LABELS: Record<Interval, string> = { hour: 'HH:mm', day: 'ccc d', week: 'd LLL', month: 'LLL yy' };

/** No chart where fewer than two buckets have something to show. */
export function chart<Bucket extends { time: string }>(
  title: string,
  { interval, series }: { interval: Interval; series: readonly Bucket[] },
  sizeOf: (bucket: Bucket) => number | null,
  format: (size: number | null) => string,
): Block[] {
  const points = series.map((bucket) => ({
    label: local(bucket.time).toFormat(interval === 'day' && series.length > 8 ? LABELS.week : LABELS[interval]),
    size: sizeOf(bucket) ?? 0,
    text: format(sizeOf(bucket)),
  }));
  return points.filter(({ size }) => size > 0).length < 2
    ? []
    : [{ kind: 'chart', title: `${title} by ${interval}`, points }];
}
