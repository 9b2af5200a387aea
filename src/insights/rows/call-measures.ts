import Type, { type Static } from 'typebox';
import { DISTRIBUTION_NAMES, FIRST_COUNT_NAMES, LATER_COUNT_NAMES, ratesOf, ratio } from '../../calls/measures.ts';
import { blankRows } from '../../runtime/blank-row.ts';
import { Tally } from '../../store/tallies/tally.ts';
import { columnsOf } from '../asking/row-order.ts';
import { choice, each, Figure, nullable } from '../asking/schemas.ts';

const Spread = Type.Object({
  count: Type.Integer(),
  total: Type.Number(),
  ...each(['avg', 'p50', 'p95', 'p99', 'max'], Figure),
});

/** docs/figures.md defines each. */
export const MEASURES = {
  ...each(FIRST_COUNT_NAMES, Type.Integer()),
  ...each(LATER_COUNT_NAMES, nullable(Type.Integer())),
  lost_ms: Figure,
  ...each(['prompt_rate', 'approval_rate', 'blocked_rate', 'failure_rate', 'share'], Figure),
  ...each(['other_share', 'unparsed_share', 'unknown_share'], Figure),
  ...each(DISTRIBUTION_NAMES, Spread),
};
export const Measures = Type.Object(MEASURES);
export type Measures = Static<typeof Measures>;
export const MEASURE_COLUMNS = columnsOf(Measures);

const BLANK = blankRows(Object.keys(MEASURES))();

export const CANCELLED = {
  cancelled: Type.Optional(choice(['exclude', 'include'], 'Whether approval_rate counts cancelled prompts')),
};

/** `allCalls` is what `share` is a share of. They are written into `row`, which has a null for each. */
export function measuresOf(tally: Tally, allCalls?: number, includeCancelled = false, row = { ...BLANK }): Measures {
  const figures = tally.figures();
  const counts = figures.counts();
  const measures = row as Measures;
  for (const name of FIRST_COUNT_NAMES) measures[name] = counts[name];
  if (counts.in_format_2 === counts.calls) for (const name of LATER_COUNT_NAMES) measures[name] = counts[name];
  return Object.assign(measures, ratesOf(counts, includeCancelled), {
    lost_ms: figures.lostMs(counts),
    share: ratio(counts.calls, allCalls ?? counts.calls),
    wait_ms: figures.wait_ms.spread(),
    prompt_wait_ms: figures.prompt_wait_ms.spread(),
    execution_ms: figures.execution_ms.spread(),
    duration_ms: figures.duration_ms.spread(),
  });
}

export function sumOf(groups: Iterable<{ readonly tally: Tally }>): Tally {
  const sum = new Tally();
  for (const { tally } of groups) sum.merge(tally);
  return sum;
}
