import type { Dimension } from '../../calls/dimensions.ts';
import type { Aggregates } from '../../insights/asking/limits.ts';
import { Problem } from '../../runtime/problem.ts';
import type { Filter, Group, Grouping, Range, Selection, Tallied } from '../../store/contract.ts';
import { DAY, HOUR } from '../../store/tallies/time-buckets.ts';

export type TallyOf<T> = (selection: Selection, grouping: Grouping) => Promise<Tallied<T>>;
type People = Map<string, Set<string>>;

/** Where people work. A total less its large teams or repositories would give away the small ones. */
const PLACES: readonly Dimension[] = ['team', 'repository'];

/** The UTC days that a range touches, and that have ended: today's total would tell each call's time as it rose. */
export function wholeDays({ from, to }: Range, now: number): Range {
  const end = Math.min(Math.ceil(to / DAY), Math.floor(now / DAY)) * DAY;
  return { from: Math.min(Math.floor(from / DAY) * DAY, end), to: end };
}

/**
 * A store's tallies, with only whole days and no group of too few people. `fixed` are the token's own filters.
 * A filter's values are judged one by one, so that a small group cannot be asked for beside a large one.
 */
export function aggregated<T extends { merge(other: T): void }>(
  tally: TallyOf<T>,
  { by: allowed, minPeople }: Aggregates,
  fixed: readonly Filter[],
  now: number,
): TallyOf<T> {
  const isEnough = (people: Set<string> | undefined) => minPeople === 1 || (people?.size ?? 0) >= minPeople;

  /** For each kind of place, the small ones, if even together they have too few people. */
  async function lonePlaces(range: Range) {
    const lone = new Map<Dimension, Set<string>>();
    for (const place of PLACES) {
      const { people } = await peopleIn(tally, { ...range, filters: fixed }, { by: [place] });
      const small = [...people].filter(([, each]) => !isEnough(each));
      const together = new Set(small.flatMap(([, each]) => [...each]));
      if (small.length > 0 && !isEnough(together)) lone.set(place, new Set(small.map(([key]) => key)));
    }
    return lone;
  }
  const loneByRange = new Map<string, ReturnType<typeof lonePlaces>>();

  return async (asked, { by, buckets: askedBuckets }) => {
    assertAggregate(asked, { by, buckets: askedBuckets }, allowed);
    const range = wholeDays(asked, now);
    const selection = { ...asked, ...range, filters: [...asked.filters, ...fixed] };
    const buckets = askedBuckets && { ...askedBuckets, zone: 'UTC' };
    const finding = loneByRange.get(`${range.from} ${range.to}`) ?? lonePlaces(range);
    loneByRange.set(`${range.from} ${range.to}`, finding);
    const lone = await finding;

    const listed = asked.filters.filter(({ values }) => values.length > 1).map(({ dimension }) => dimension);
    const judged = [...new Set([...by, ...listed])];
    const fine = { by: [...new Set([...judged, ...lone.keys()])], buckets };
    const isShown = (values: Group<T>['values']) =>
      [...lone].every(([place, keys]) => !keys.has(keyOf(null, [values[fine.by.indexOf(place)]])));
    const cellOf = ({ time, values }: Group<T>) => isShown(values) && keyOf(time, values.slice(0, judged.length));
    const { people, isPartial: isUncounted } = await peopleIn(tally, selection, fine, cellOf);
    const { groups, isPartial } = await tally(selection, fine);

    const shown = groups.filter((group) => isShown(group.values) && isEnough(people.get(cellOf(group) || '')));
    const merged = new Map<string, Group<T>>();
    for (const group of shown) {
      const values = by.map((dimension) => group.values[fine.by.indexOf(dimension)] ?? null);
      const first = merged.get(keyOf(group.time, values));
      if (first) first.tally.merge(group.tally);
      else merged.set(keyOf(group.time, values), { ...group, values });
    }
    // Days that retention has sealed name no people, so a group that has only those cannot be shown to be large.
    return { groups: [...merged.values()], isPartial: isPartial || isUncounted };
  };
}

const keyOf = (time: number | null, values: readonly unknown[]) => JSON.stringify([time, values]);

/** The people of each cell. Where those make more groups than a store gives at once, the range is read in halves. */
async function peopleIn<T>(
  tally: TallyOf<T>,
  selection: Selection,
  { by, buckets }: Grouping,
  cellOf = ({ time, values }: Group<T>): string | false => keyOf(time, values.slice(0, by.length)),
) {
  const people: People = new Map();
  let isPartial = false;
  for (const ranges: Range[] = [selection]; ranges.length > 0; ) {
    const { from, to } = ranges.pop() as Range;
    try {
      const tallied = await tally({ ...selection, from, to }, { by: [...by, 'user'], buckets });
      isPartial ||= tallied.isPartial;
      for (const group of tallied.groups) {
        const [cell, user] = [cellOf(group), group.values[by.length]];
        if (cell && !people.has(cell)) people.set(cell, new Set());
        if (cell && user) people.get(cell)?.add(user);
      }
    } catch (error) {
      const middle = Math.floor((from + to) / 2 / HOUR) * HOUR;
      if (!(error instanceof Problem && error.kind === 'too_large') || to - from <= HOUR) throw error;
      ranges.push({ from, to: middle }, { from: middle, to });
    }
  }
  return { people, isPartial };
}

function assertAggregate({ filters, search }: Selection, { by, buckets }: Grouping, allowed: readonly Dimension[]) {
  const refuse = (what: string) => new Problem('forbidden', `this token reads only aggregates, and may not ${what}`);
  // The empty text asks only whether there is a command.
  if (search) throw refuse('search commands');
  if (buckets?.interval === 'hour') throw refuse('group by hour; choose from day, week, month');
  const barred = [...filters.map(({ dimension }) => dimension), ...by].find((each) => !allowed.includes(each));
  if (barred) throw refuse(`filter or group by ${barred}; choose from ${allowed.join(', ')}`);
}
