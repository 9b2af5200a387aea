import type { Call } from '../../calls/call.ts';
import { type Counts, countBits } from '../../calls/measures.ts';
import type { AlikeCalls } from '../alike-calls.ts';
import type { CallLog } from '../call-log.ts';
import { MOST_EXACT } from './distribution.ts';
import { ABSENT, Sums } from './sums.ts';

/** Every measure of a group of calls, mergeable. While it is small, it can keep its calls in a log that it shares. */
export class Tally {
  #sums: Sums | undefined;
  readonly #log: CallLog | undefined;
  #lastSlab = 0;
  #logged = 0;

  constructor(log?: CallLog) {
    this.#log = log;
  }

  /** `bits` are the call's `countBits`. */
  add(bits: number, wait: number, execution: number, duration: number, lost: number): void {
    if (this.#sums || !this.#log || this.#log.isFull || this.#logged === MOST_EXACT) {
      this.sums().add(bits, wait, execution, duration, lost);
    } else this.#lastSlab = this.#log.append(this.#lastSlab, this.#logged++, bits, wait, execution, duration, lost);
  }

  addCall({ traits, wait_ms, execution_ms, duration_ms, lost_ms }: Call): void {
    this.add(countBits(traits), wait_ms ?? ABSENT, execution_ms ?? ABSENT, duration_ms ?? ABSENT, lost_ms ?? ABSENT);
  }

  /** They must have been read with their durations. */
  addAlike({ traits, durations = [] }: AlikeCalls): void {
    const [bits, at] = [countBits(traits), (index: number) => durations[index] as number];
    for (let call = 0; call < durations.length; call += 4)
      this.add(bits, at(call), at(call + 1), at(call + 2), at(call + 3));
  }

  merge(other: Tally): void {
    if (other.#sums) this.sums().merge(other.#sums);
    else other.#log?.replay(other.#lastSlab, other.#logged, this.sums());
  }

  /** To change. */
  sums(): Sums {
    this.#sums ??= this.figures();
    return this.#sums;
  }

  /** Only to read: for a small group they are worked out anew, and not kept. */
  figures(): Sums {
    if (this.#sums) return this.#sums;
    const sums = new Sums();
    this.#log?.replay(this.#lastSlab, this.#logged, sums);
    return sums;
  }

  counts(): Counts {
    return this.figures().counts();
  }
}
