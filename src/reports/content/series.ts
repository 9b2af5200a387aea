import type { Asked } from '../../insights/asking/question.ts';
import { ofBash } from '../../insights/asking/selection.ts';
import { localTime } from '../../insights/asking/time-range.ts';
import { measuresOf } from '../../insights/rows/call-measures.ts';
import { ALL_TIME, type StoreReader } from '../../store/contract.ts';
import { Tally } from '../../store/tallies/tally.ts';
import { bucketAt, DAY, type Interval } from '../../store/tallies/time-buckets.ts';
import type { Report } from './report.ts';

/** The longest period, in days, for each interval. A chart has room for about 60 columns. */
const LONGEST: readonly (readonly [Interval, number])[] = [
  ['hour', 2],
  ['day', 62],
  ['week', 420],
  ['month', 1830],
];

/** Bash calls over time, with the empty buckets. An open or very long range is drawn where it has calls. */
export async function seriesOf(
  store: StoreReader,
  { selection, zone, limits }: Asked,
): Promise<Pick<Report, 'interval' | 'series'>> {
  let { from, to } = selection;
  if (from === ALL_TIME.from || to - from > 420 * DAY) {
    const buckets = { interval: 'day', zone } as const;
    const days = (await store.tallyCalls(selection, { by: [], buckets })).groups.map(({ time }) => time ?? 0);
    if (days.length === 0) return { interval: 'day', series: [] };
    from = Math.max(from, Math.min(...days));
    to = Math.min(to, bucketAt(Math.max(...days), buckets).to);
  }
  const [interval, most] = LONGEST.slice(limits?.aggregates ? 1 : 0).find(([, days]) => to - from <= days * DAY) ?? [
    'month',
    1830,
  ];
  const buckets = { interval, zone };
  const { groups } = await store.tallyCalls(ofBash(selection), { by: [], buckets });
  const tallies = new Map(groups.map(({ time, tally }) => [time, tally]));
  const series: Report['series'] = [];
  for (let at = bucketAt(Math.max(from, to - most * DAY), buckets); at.from < to; at = bucketAt(at.to, buckets)) {
    const measures = measuresOf(tallies.get(at.from) ?? new Tally());
    const { calls, prompts, blocked, failed, prompt_wait_ms } = measures;
    const time = localTime(at.from, zone);
    series.push({
      time,
      calls,
      prompts,
      blocked,
      failed,
      prompt_wait_ms: prompt_wait_ms.total,
      lost_ms: measures.lost_ms,
    });
  }
  return { interval, series };
}
