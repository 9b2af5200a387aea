import type { Asked } from '../../insights/asking/question.ts';
import { periodBefore } from '../../insights/asking/time-range.ts';
import { coverageOf } from '../../insights/comparing/coverage.ts';
import { environmentMixups } from '../../insights/environment-mixups.ts';
import { ALL_TIME, type Range, type StoreReader } from '../../store/contract.ts';
import type { Report } from './report.ts';

const MOST_SERVICES = 10;
const NONE = { calls: 0, mixed_up_calls: 0, mixup_rate: null };

type Figures = Omit<NonNullable<Report['mixups']>['series'][0], 'time'>;
const figuresOf = ({ calls, mixed_up_calls, mixup_rate }: Figures) => ({ calls, mixed_up_calls, mixup_rate });

/** Over the same buckets as the report's own series. */
export async function mixupsOf(
  store: StoreReader,
  asked: Asked,
  { interval, series: buckets }: Pick<Report, 'interval' | 'series'>,
): Promise<Report['mixups']> {
  const { selection, zone } = asked;
  const read = (range: Range) =>
    environmentMixups.ask(store, { ...asked, query: { interval, limit: 1 }, selection: { ...selection, ...range } });
  const { total, series, services } = await read(selection);
  if (total.calls === 0) return null;
  const earlier = { ...selection, ...periodBefore(selection, zone) };
  const isComparable =
    selection.from !== ALL_TIME.from && (await coverageOf((...of) => store.tallyCalls(...of), earlier))();
  const before = isComparable ? await read(earlier) : undefined;
  const byTime = new Map(series.map((bucket) => [bucket.time, bucket]));
  return {
    ...figuresOf(total),
    ...(before && { previous: figuresOf(before.total) }),
    kinds: total.kinds,
    series: buckets.map(({ time }) => ({ time, ...figuresOf(byTime.get(time) ?? NONE) })),
    services: services
      .slice(0, MOST_SERVICES)
      .map((row) => ({ service: row.service, ...figuresOf(row), system_prompt: row.system_prompt })),
  };
}
