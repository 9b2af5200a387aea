import { Problem } from '../../runtime/problem.ts';
import { type Group, type Grouping, QUERY_LIMITS, type Range } from '../contract.ts';
import { bucketAt } from './time-buckets.ts';

export const tooManyGroups = () =>
  new Problem(
    'too_large',
    `the answer has more than ${QUERY_LIMITS.groups} groups; narrow the range, filter, or group by less`,
  );

/** The groups of an answer while it is being added up. */
export class Groups<T> {
  readonly #groups = new Map<string, Group<T>>();
  readonly #buckets: Grouping['buckets'];
  readonly #create: () => T;
  readonly #limit: number;
  #bucket: Range = { from: 0, to: 0 };

  constructor(buckets: Grouping['buckets'], create: () => T, limit: number = QUERY_LIMITS.groups) {
    this.#buckets = buckets;
    this.#create = create;
    this.#limit = limit;
  }

  bucketAt(time: number): Range {
    if (time < this.#bucket.from || time >= this.#bucket.to) this.#bucket = bucketAt(time, this.#buckets);
    return this.#bucket;
  }

  /** The tally for these values in the bucket that holds `time`. */
  tally(values: readonly (string | null)[], time: number): T {
    const start = this.#buckets ? this.bucketAt(time).from : null;
    const key = `${start}${JSON.stringify(values)}`;
    let group = this.#groups.get(key);
    if (!group) {
      if (this.#groups.size >= this.#limit) throw tooManyGroups();
      group = { values, time: start, tally: this.#create() };
      this.#groups.set(key, group);
    }
    return group.tally;
  }

  list(): Group<T>[] {
    return [...this.#groups.values()];
  }
}
