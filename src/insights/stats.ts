import Type, { type Static, type TObject } from 'typebox';
import { CALL_DIMENSIONS, listBehind } from '../calls/dimensions.ts';
import { membersOf } from '../calls/fields.ts';
import { invalid } from '../runtime/problem.ts';
import { ALL_TIME, type Group, type Grouping, type Selection, type StoreReader } from '../store/contract.ts';
import { Groups } from '../store/tallies/groups.ts';
import { Tally } from '../store/tallies/tally.ts';
import { bucketAt } from '../store/tallies/time-buckets.ts';
import { GROUPING, ORDER, readGrouping, retentionWarnings, rowHeads } from './asking/grouping.ts';
import { type Asked, question } from './asking/question.ts';
import { rowOrder } from './asking/row-order.ts';
import { choice, groupRow, PERIOD, Warnings } from './asking/schemas.ts';
import { periodBefore, periodOf } from './asking/time-range.ts';
import { CANCELLED, MEASURE_COLUMNS, MEASURES, Measures, measuresOf, sumOf } from './rows/call-measures.ts';

const COMPARED = { ...MEASURES, previous: Type.Optional(Measures) };

export const STATS_PARAMETERS = {
  ...ORDER,
  ...CANCELLED,
  compare: Type.Optional(choice(['previous'], 'Adds the period of equal length before `from`, under `previous`')),
};
export const STATS = {
  ...PERIOD,
  previous: Type.Optional(Type.Object(PERIOD)),
  total: Type.Object(COMPARED),
  rows: Type.Array(groupRow(COMPARED)),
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

/** The answer of `/stats`, and all its groups, which `limit` does not cut. */
export async function callStats(
  store: StoreReader,
  { query, selection: selected, zone, now }: StatsAsked,
  grouping: Grouping,
): Promise<{ answer: Stats; groups: Group<Tally>[] }> {
  const order = rowOrder(query, grouping, MEASURE_COLUMNS);
  const selection = query.compare ? closed(selected, now) : selected;
  const measurer = (groups: Group<Tally>[]) => {
    const total = measuresOf(sumOf(groups), undefined, query.cancelled === 'include');
    return { total, measure: (tally: Tally) => measuresOf(tally, total.calls, query.cancelled === 'include') };
  };
  const headOf = rowHeads(grouping, Object.keys(MEASURES));
  const { groups: whole, isPartial } = await store.tallyCalls(selection, grouping);
  const { total, measure } = measurer(whole);
  const groups = byMember(whole, selection, grouping);
  const period = periodOf(selection, zone);
  if (!query.compare) {
    const rows = order(groups.map((group) => Object.assign(headOf(group), measure(group.tally))));
    return { groups, answer: { ...period, total, rows, warnings: await retentionWarnings(store, isPartial) } };
  }

  const before = { ...selection, ...periodBefore(selection, zone) };
  const earlier = await store.tallyCalls(before, grouping);
  const previous = measurer(earlier.groups);
  const rows = pairUp(groups, moved(byMember(earlier.groups, before, grouping), before, selection, grouping)).map(
    ({ head, current, last }) => Object.assign(headOf(head), measure(current), { previous: previous.measure(last) }),
  );
  const answer = {
    ...period,
    previous: periodOf(before, zone),
    total: { ...total, previous: previous.total },
    rows: order(rows),
    warnings: await retentionWarnings(store, isPartial || earlier.isPartial),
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

function closed(selection: Selection, now: number): Selection {
  if (selection.from === ALL_TIME.from) throw invalid('compare=previous needs a period: give from, such as from=7d');
  return selection.to === ALL_TIME.to ? { ...selection, to: Math.max(selection.from, now + 1) } : selection;
}

/** Sets each bucket of the earlier period beside the one that is as many buckets into the later. */
function moved(groups: Group<Tally>[], earlier: Selection, later: Selection, { buckets }: Grouping): Group<Tally>[] {
  if (!buckets || groups.length === 0) return groups;
  const last = groups.reduce((latest, { time }) => Math.max(latest, time ?? 0), 0);
  const beside = new Map<number | null, number>();
  let [then, now] = [bucketAt(earlier.from, buckets), bucketAt(later.from, buckets)];
  for (; then.from <= last; [then, now] = [bucketAt(then.to, buckets), bucketAt(now.to, buckets)]) {
    if (beside.size === MOST_COMPARED_BUCKETS) throw invalid(`compare takes at most ${beside.size} time buckets`);
    beside.set(then.from, now.from);
  }
  return groups.map((group) => ({ ...group, time: beside.get(group.time) ?? null }));
}

const MOST_COMPARED_BUCKETS = 10_000;

/** A group that only one period has is empty in the other. */
function pairUp(groups: Group<Tally>[], earlier: Group<Tally>[]) {
  const none = new Tally();
  const keyOf = ({ time, values }: Group<Tally>) => JSON.stringify([time, values]);
  const pairs = new Map(groups.map((head) => [keyOf(head), { head, current: head.tally, last: none }]));
  for (const head of earlier) {
    pairs.set(keyOf(head), { head, current: pairs.get(keyOf(head))?.current ?? none, last: head.tally });
  }
  return [...pairs.values()];
}
