export const USAGE_AMOUNTS = [
  'cost_usd',
  'input_tokens',
  'output_tokens',
  'cache_read_tokens',
  'cache_creation_tokens',
] as const;
export type UsageAmount = (typeof USAGE_AMOUNTS)[number];
export type Amounts = Record<UsageAmount, number | null>;

/**
 * The same usage is reported in several ways, and a higher rank replaces a lower one where it covers the same time and
 * values. The first three report one request; the last two a sum over a time. Stores keep these numbers.
 */
export const USAGE_RANKS = { event: 1, span: 0, transcript: -1, metric: -2, transcriptSum: -3 } as const;
export const isSum = ({ rank }: Usage): boolean => rank <= USAGE_RANKS.metric;

/** What one record says of one model request, or of one amount over a time. */
export interface Usage extends Amounts {
  rank: number;
  request_id: string | null;
  /** Whole milliseconds since 1970: when the request ended, or the sum was taken. */
  time: number;
  /** How far back it reaches. A sum without one is final: it counts as it stands. */
  duration_ms: number | null;
  /** Only in a cumulative series: its running total. Until `risesOf`, the sum is all of that. */
  total: number | null;
  model: string | null;
  agent_id: string | null;
}

/** Usage under its `usageKey`, by which it is stored within its session. */
export interface Report extends Usage {
  readonly key: string;
}

/** What answers add up. */
export interface Counted extends Report {
  /** 0 for what a sum, or a second report, adds to the requests. */
  readonly is_request: number;
  /** How many requests that came without a cost have theirs in this. */
  readonly priced: number;
}

export const beginningOf = ({ time, duration_ms }: Usage): number => time - (duration_ms ?? 0);

/** With the time, this tells a report that has no request id from all others. */
export const unmatchedId = (usage: Usage, record: { series: number; fingerprint: number }): number =>
  usage.total === null ? record.fingerprint : record.series;

export const usageKey = (usage: Usage, id: number): string => usage.request_id ?? `#${usage.time}:${id}`;

/** Two reports with one request id as one. The higher rank counts, and else the later; the other fills its gaps. */
export function mergeRequests<T extends Usage>(a: T, b: T): T {
  const lead = a.rank - b.rank || a.time - b.time || (a.output_tokens ?? 0) - (b.output_tokens ?? 0);
  const [winner, other] = lead >= 0 ? [a, b] : [b, a];
  const gaps = SHARED.filter((name) => winner[name] === null && other[name] !== null);
  return gaps.length === 0 ? winner : { ...winner, ...Object.fromEntries(gaps.map((name) => [name, other[name]])) };
}

const SHARED = [...USAGE_AMOUNTS, 'model', 'duration_ms', 'agent_id'] as const;

/**
 * Points of one cumulative series, each as its rise over the one before: the `fresh` ones, and the `stored` ones that
 * follow them. None that is next to a fresh one may be missing.
 */
export function risesOf<T extends Usage>(fresh: readonly T[], stored: readonly T[], watermark: number): T[] {
  const amount = USAGE_AMOUNTS.find((name) => fresh.some((point) => point[name] !== null));
  if (!amount) return [];
  const isFresh = new Set<T | undefined>(fresh);
  const points = [...fresh, ...stored]
    .sort((a, b) => a.time - b.time || (b.total ?? 0) - (a.total ?? 0))
    .filter(({ time }, index, sorted) => time !== sorted[index - 1]?.time);
  return points.flatMap((point, index) => {
    const before = points[index - 1];
    if (!isFresh.has(point) && !isFresh.has(before)) return [];
    if (point.duration_ms === null) return point;
    // What a series had added up before the watermark went with the points that retention removed.
    if (!before) return beginningOf(point) < watermark ? { ...point, [amount]: null } : point;
    const [total, earlier] = [point.total ?? 0, before.total ?? 0];
    // A total that fell was reset. One that stands still is sent again every minute, and says nothing.
    const rise = total < earlier ? total : total - earlier || null;
    return { ...point, [amount]: rise, duration_ms: point.time - before.time };
  });
}
