import {
  beginningOf,
  type Counted,
  isSum,
  mergeRequests,
  type Report,
  USAGE_AMOUNTS,
  USAGE_RANKS,
  type Usage,
} from './usage.ts';

// Reports without a request id are matched by time, within their session; without one, within their person's usage.

/** The reports of one request are stamped some milliseconds apart. */
export const SLACK_MS = 2000;
/** Sums are counted together if they begin in one such step and end in one, so a write never reaches far. */
const STEP_MS = 300_000;
/** The client takes its metrics once a minute. */
export const METRIC_INTERVAL_MS = 60_000;
/** Adding and subtracting fractions of a dollar leaves less than this. */
const ROUNDING = 1e-6;
const RANKS = Object.values(USAGE_RANKS);

type Range = { readonly from: number; readonly to: number };

/** After usage has changed between two times: the unmatched reports that end after `from` and begin before `to` are due. */
export const dueRange = (first: number, last: number): Range => ({
  from: Math.floor((first - 2 * SLACK_MS) / STEP_MS) * STEP_MS,
  to: Math.ceil((last + 2 * SLACK_MS) / STEP_MS) * STEP_MS,
});

/** The times of all that can cover some due reports. */
export const coverRange = (due: readonly Usage[]): Range => ({
  from: Math.floor(due.reduce((first, each) => Math.min(first, beginningOf(each)), Infinity)) - SLACK_MS,
  to: due.reduce((last, { time }) => Math.max(last, time), 0) + METRIC_INTERVAL_MS,
});

/**
 * What each `due` report adds to the usage that is `stored` in their `coverRange`, and to each other. One that adds
 * nothing is left out.
 */
export function countUnmatched<T extends Report>(due: readonly T[], stored: readonly Counted[]): (T & Counted)[] {
  const dueKeys = new Set(due.map(({ key }) => key));
  const covers = stored.filter(({ key }) => !dueKeys.has(key)).sort(byTime);
  const twins = new Map<Counted, Usage[]>();
  return RANKS.flatMap((rank) => {
    const reports = due.filter((report) => report.rank === rank).sort(byTime);
    if (reports.length === 0) return [];
    const counted =
      rank <= USAGE_RANKS.metric
        ? stepsOf(reports).flatMap((sums) => uncovered(sums, covers))
        : reports.flatMap((report) => unpaired(report, covers, twins));
    for (const each of counted) covers.push(each);
    covers.sort(byTime);
    return counted;
  });
}

const byTime = (a: Report, b: Report) => a.time - b.time || (a.key < b.key ? -1 : 1);

const reaches = (report: Usage, from: number, to = from) =>
  to >= beginningOf(report) - SLACK_MS && from <= report.time + SLACK_MS;

/** A request that another source has reported, at that time and with those amounts, adds only what that one lacks. */
function unpaired<T extends Report>(report: T, covers: readonly Counted[], twins: Map<Counted, Usage[]>) {
  const isSame = (other: Usage) =>
    other.rank !== report.rank &&
    USAGE_AMOUNTS.every(
      (name) => Math.abs((report[name] ?? other[name] ?? 0) - (other[name] ?? report[name] ?? 0)) < ROUNDING,
    );
  const [twin] = covers
    .filter((cover) => cover.is_request && reaches(report, cover.time) && (twins.get(cover) ?? [cover]).every(isSame))
    .sort((a, b) => Math.abs(a.time - report.time) - Math.abs(b.time - report.time));
  if (!twin) return [{ ...report, is_request: 1, priced: 0 }];
  const reported = twins.get(twin) ?? [twin];
  twins.set(twin, [...reported, report]);
  const known = reported.reduce(mergeRequests);
  const rest: Usage = { ...report };
  for (const name of USAGE_AMOUNTS) if (known[name] !== null) rest[name] = null;
  if (USAGE_AMOUNTS.every((name) => rest[name] === null)) return [];
  return [{ ...(rest as T), is_request: 0, priced: Number(rest.cost_usd !== null) }];
}

function stepsOf<T extends Report>(sums: readonly T[]): T[][] {
  const steps = new Map<string, T[]>();
  for (const sum of sums) {
    const step = `${Math.floor(beginningOf(sum) / STEP_MS)} ${Math.ceil(sum.time / STEP_MS)}`;
    steps.get(step)?.push(sum) ?? steps.set(step, [sum]);
  }
  return [...steps.values()];
}

/**
 * What is left of some sums when the better reports of their time are taken off, each only once. Those of a sum's own
 * model go first; others follow, since sources may name a model differently.
 */
function uncovered<T extends Report>(sums: readonly T[], all: readonly Counted[]): (T & Counted)[] {
  const { from, to } = coverRange(sums);
  const { rank } = sums[0] as T;
  const covers = all.filter((cover) => cover.rank > rank && cover.time >= from && cover.time < to);
  return USAGE_AMOUNTS.flatMap((name) => {
    const left = covers.map((cover) => cover[name]);
    const rests = sums
      .filter((sum) => sum[name] !== null)
      .map((sum) => ({ sum, amount: sum[name] as number, isCovered: sum.duration_ms === null, priced: 0 }));
    for (const ofOwnModel of [true, false]) {
      for (const rest of rests) {
        if (rest.sum.duration_ms === null) continue;
        covers.forEach((cover, index) => {
          if (rest.isCovered && rest.amount < ROUNDING) return;
          if ((cover.model === rest.sum.model) !== ofOwnModel) return;
          if (!reaches(rest.sum, isSum(cover) ? beginningOf(cover) : cover.time, cover.time)) return;
          const amount = left[index] ?? null;
          const taken = Math.min(amount ?? 0, rest.amount);
          if (amount === null && !cover.is_request) return;
          if (amount === null && name === 'cost_usd') rest.priced++;
          rest.isCovered ||= cover[name] !== null;
          rest.amount -= taken;
          left[index] = (amount ?? 0) - taken;
        });
      }
    }
    return rests
      .filter(({ amount, isCovered }) => amount >= ROUNDING || !isCovered)
      .map(({ sum, amount, priced }) => ({ ...sum, [name]: amount, is_request: 0, priced }));
  });
}
