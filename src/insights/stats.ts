import Type, { type Static, type TObject } from 'typebox';
import { CALL_DIMENSIONS, listBehind } from '../calls/dimensions.ts';
import { membersOf } from '../calls/fields.ts';
import { ratesOf } from '../calls/measures.ts';
import { invalid } from '../runtime/problem.ts';
import { ALL_TIME, type Group, type Grouping, type Selection, type StoreReader } from '../store/contract.ts';
import { Groups } from '../store/tallies/groups.ts';
import { Tally } from '../store/tallies/tally.ts';
import { bucketAt } from '../store/tallies/time-buckets.ts';
import { GROUPING, ORDER, readGrouping, retentionWarnings, rowHeads } from './asking/grouping.ts';
import { type Asked, question } from './asking/question.ts';
import { rowOrder } from './asking/row-order.ts';
import { choice, each, Figure, groupRow, PERIOD, Warnings } from './asking/schemas.ts';
import { hasNoEnd, periodBefore, periodOf } from './asking/time-range.ts';
import { countsWithout, RATE_SAMPLES, type RateName } from './comparing/chance.ts';
import { coverageOf } from './comparing/coverage.ts';
import { CANCELLED, MEASURE_COLUMNS, MEASURES, Measures, measuresOf, sumOf } from './rows/call-measures.ts';

const COMPARED = { ...MEASURES, previous: Type.Optional(Measures) };
export const IS_COMPARABLE = {
  is_comparable: Type.Optional(
    Type.Boolean({ description: 'With compare=previous: false where the data does not cover the earlier period' }),
  ),
};
const Others = Type.Object(
  { calls: Type.Integer(), ...each(Object.keys(RATE_SAMPLES) as RateName[], Figure) },
  { description: 'With compare=others: all other rows of its time bucket together' },
);

export const STATS_PARAMETERS = {
  ...ORDER,
  ...CANCELLED,
  compare: Type.Optional(
    choice(['previous', 'others'], 'Adds the period of equal length before `from`, or the rates of all other rows'),
  ),
};
export const STATS = {
  ...PERIOD,
  previous: Type.Optional(Type.Object(PERIOD)),
  ...IS_COMPARABLE,
  total: Type.Object(COMPARED),
  rows: Type.Array(groupRow({ ...COMPARED, ...IS_COMPARABLE, others: Type.Optional(Others) })),
  warnings: Warnings,
};
export type Stats = Static<TObject<typeof STATS>>;
type StatsAsked = Omit<Asked<Partial<Static<TObject<typeof STATS_PARAMETERS>>>>, 'body'>;

export const stats = question({
  path: '/stats',
  summary: 'Calls of any tool, by up to three dimensions and by time',
  dimensions: CALL_DIMENSIONS,
  parameters: { ...GROUPING, ...STATS_PARAMETERS },
  answer: Type.Object(STATS),
  ask: async (store, asked) =>
    (await callStats(store, asked, readGrouping(asked.query, CALL_DIMENSIONS, asked.zone))).answer,
});

/** Figures that tallies do not hold, for each group of a period, and without a group for their total. */
export interface MoreMeasures {
  readonly columns: readonly string[];
  /** The column by which rows fall, without `sort`. */
  readonly first: string;
  read(selection: Selection): Promise<(measures: Measures, group?: Group<Tally>) => object>;
}

const NOT_COMPARABLE = 'The data does not cover the period before, so no change can be told.';

/** The answer of `/stats`, and all its groups, which `limit` does not cut. */
export async function callStats(
  store: StoreReader,
  { query, selection: selected, zone, now }: StatsAsked,
  grouping: Grouping,
  more?: MoreMeasures,
): Promise<{ answer: Stats; groups: Group<Tally>[] }> {
  const order = rowOrder(query, grouping, more ? [...MEASURE_COLUMNS, ...more.columns] : MEASURE_COLUMNS, more?.first);
  const selection = query.compare === 'previous' ? closed(selected, now, query as object) : selected;
  const includeCancelled = query.cancelled === 'include';
  const read = async (of: Selection) => {
    const { groups: whole, isPartial } = await store.tallyCalls(of, grouping);
    const groups = byMember(whole, of, grouping);
    const moreOf = await more?.read(of);
    const total = measuresOf(sumOf(whole), undefined, includeCancelled);
    const measure = (group: Group<Tally>, row?: Record<string, unknown>) => {
      const measures = measuresOf(group.tally, total.calls, includeCancelled, row);
      return moreOf ? Object.assign(measures, moreOf(measures, group)) : measures;
    };
    return { whole, groups, isPartial, total: { ...total, ...moreOf?.(total) }, measure };
  };
  const headOf = rowHeads(grouping, Object.keys(MEASURES));
  const { whole, groups, isPartial, total, measure } = await read(selection);
  const period = periodOf(selection, zone);
  if (query.compare !== 'previous') {
    const othersOf = query.compare && others(whole, includeCancelled);
    const rows = order(groups.map((group) => Object.assign(measure(group, headOf(group)), othersOf?.(group))));
    return { groups, answer: { ...period, total, rows, warnings: await retentionWarnings(store, isPartial) } };
  }

  const before = { ...selection, ...periodBefore(selection, zone) };
  const earlier = await read(before);
  const team = grouping.by.indexOf('team');
  const covers = await coverageOf((...asked) => store.tallyCalls(...asked), before, team >= 0);
  const isComparable = !earlier.isPartial && covers();
  const teams = new Map<string | null, boolean>();
  const ofTeam = (name: string | null) => {
    if (!teams.has(name)) teams.set(name, isComparable && covers(name));
    return { is_comparable: teams.get(name) };
  };
  const rows = pairUp(groups, earlier.groups, beside(earlier.groups, before, selection, grouping)).map(([now, then]) =>
    Object.assign(measure(now, headOf(now)), {
      previous: earlier.measure(then),
      ...(team >= 0 && ofTeam(now.values[team] ?? null)),
    }),
  );
  const warnings = await retentionWarnings(store, isPartial || earlier.isPartial);
  const answer = {
    ...period,
    previous: periodOf(before, zone),
    is_comparable: isComparable,
    total: { ...total, previous: earlier.total },
    rows: order(rows as Stats['rows']),
    warnings: isComparable ? warnings : [...warnings, NOT_COMPARABLE],
  };
  return { groups, answer };
}

/** Where stores have grouped by a whole list, puts its calls in a group for each selected member, or else in that of null. */
function byMember(groups: Group<Tally>[], { filters }: Selection, { by, buckets }: Grouping): Group<Tally>[] {
  return by.reduce((listed, dimension, at) => {
    if (!listBehind(dimension)) return listed;
    const split = new Groups(buckets, () => new Tally());
    const isSelected = (member: string | null) =>
      filters.every((filter) => filter.dimension !== dimension || filter.values.includes(member));
    for (const { values, time, tally } of listed) {
      const members = membersOf(values[at] ?? null);
      for (const member of members.length > 0 ? members.filter(isSelected) : [null]) {
        split.tally(values.with(at, member), time ?? 0).merge(tally);
      }
    }
    return split.list();
  }, groups);
}

function others(groups: Group<Tally>[], includeCancelled: boolean) {
  const totals = new Map<number | null, Tally>(groups.map(({ time }) => [time, new Tally()]));
  for (const { time, tally } of groups) totals.get(time)?.merge(tally);
  return ({ time, tally }: Group<Tally>) => {
    const counts = countsWithout((totals.get(time) as Tally).counts(), tally.counts());
    return { others: { calls: counts.calls, ...ratesOf(counts, includeCancelled) } };
  };
}

function closed(selection: Selection, now: number, { from }: { from?: string }): Selection {
  if (selection.from === ALL_TIME.from) {
    throw invalid(
      from
        ? `from "${from}" is before 1970: check the year`
        : 'compare=previous needs a period: give from, such as from=7d',
    );
  }
  return hasNoEnd(selection) ? { ...selection, to: Math.max(selection.from, now + 1) } : selection;
}

const MOST_COMPARED_BUCKETS = 10_000;

/** For each bucket of the earlier period, the one that is as many buckets into the later. */
function beside(groups: Group<Tally>[], earlier: Selection, later: Selection, { buckets }: Grouping) {
  const times = new Map<number | null, number>();
  if (!buckets || groups.length === 0) return times;
  const last = groups.reduce((latest, { time }) => Math.max(latest, time ?? 0), 0);
  let [then, now] = [bucketAt(earlier.from, buckets), bucketAt(later.from, buckets)];
  for (; then.from <= last; [then, now] = [bucketAt(then.to, buckets), bucketAt(now.to, buckets)]) {
    if (times.size === MOST_COMPARED_BUCKETS) throw invalid(`compare takes at most ${times.size} time buckets`);
    times.set(then.from, now.from);
  }
  return times;
}

/** Each group with its earlier self. One that only one period has is empty in the other. */
function pairUp(groups: Group<Tally>[], earlier: Group<Tally>[], times: Map<number | null, number>) {
  const tally = new Tally();
  const keyOf = ({ time, values }: Group<Tally>) => JSON.stringify([time, values]);
  const pairs = new Map(groups.map((now) => [keyOf(now), [now, { ...now, tally }] as const]));
  for (const then of earlier) {
    const absent = { ...then, time: times.get(then.time) ?? null, tally };
    pairs.set(keyOf(absent), [pairs.get(keyOf(absent))?.[0] ?? absent, then]);
  }
  return [...pairs.values()];
}
