import { NO_PRIVATE_TEXT } from '../../../calls/fields.ts';
import { HOUR } from '../../tallies/time-buckets.ts';

/** What a row of `calls` or `usage` has. */
export interface Fact {
  readonly session_id: string | null;
  readonly key: string;
  readonly time: number;
  /** Rises with what its writer knew, so that the row of the best informed writer stays, whichever came last. */
  readonly revision: number;
}

export type FactRow = Fact & { generation: number; day: number; hour: number; is_gone: number };

/**
 * The row of a fact, and one that cancels it in each other hour where a writer who knew less may have put it. Such a
 * writer took its time from one of the same pieces, so `times` are theirs. With `isGone` it is cancelled everywhere.
 */
export function factRows<T extends Fact>(
  generation: number,
  fact: T,
  times: readonly number[] = [],
  isGone = false,
): (FactRow & T)[] {
  const own = Math.floor(fact.time / HOUR);
  const hours = new Set([own, ...times.map((time) => Math.floor(time / HOUR))]);
  return [...hours].map((hour) =>
    hour === own && !isGone
      ? { generation, day: Math.floor(hour / 24), hour, is_gone: 0, ...fact }
      : { generation, day: Math.floor(hour / 24), hour, is_gone: 1, ...fact, ...NO_PRIVATE_TEXT, facts: null },
  );
}
