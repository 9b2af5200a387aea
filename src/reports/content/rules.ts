import { ADVICE_DEFAULTS, advise } from '../../insights/advice/advice.ts';
import type { Asked } from '../../insights/asking/question.ts';
import type { StoreReader } from '../../store/contract.ts';
import type { Report } from './report.ts';

const MOST_RULES = 5;
/** Advice reads single calls. Past this many it is given only the latest buckets, so that the report is still made. */
const MOST_CALLS = 250_000;

export async function rulesOf(store: StoreReader, { selection, zone }: Asked, series: Report['series']) {
  const callsFrom = (index: number) => series.slice(index).reduce((sum, { calls }) => sum + calls, 0);
  const first = series.findIndex((_, index) => callsFrom(index) <= MOST_CALLS || index === series.length - 1);
  const cut = first > 0 ? series[first]?.time : undefined;
  const { rows } = await advise(store, {
    zone,
    query: ADVICE_DEFAULTS,
    selection: cut ? { ...selection, from: Date.parse(cut) } : selection,
  });
  const rules = rows.slice(0, MOST_RULES).map(({ rule, prompts, wait_ms, approval_rate, sample_size, notes }) => ({
    rule,
    prompts,
    wait_ms,
    approval_rate,
    sample_size,
    notes,
  }));
  return { rules, warnings: cut ? [`The period is large, so rules are replayed only on the calls since ${cut}.`] : [] };
}
