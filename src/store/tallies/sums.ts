import { COUNT_NAMES, type Counts } from '../../calls/measures.ts';
import { Distribution } from './distribution.ts';

const PROMPT = 1 << COUNT_NAMES.indexOf('prompts');
/** How a missing duration or amount is written in columns of numbers. */
export const ABSENT = -1;

/** The counts and distributions of a group of calls. */
export class Sums {
  readonly #counts: number[] = COUNT_NAMES.map(() => 0);
  readonly wait_ms = new Distribution();
  readonly prompt_wait_ms = new Distribution();
  readonly execution_ms = new Distribution();
  readonly duration_ms = new Distribution();

  /** `bits` are the call's `countBits`. */
  add(bits: number, wait: number, execution: number, duration: number): void {
    for (let rest = bits; rest !== 0; rest &= rest - 1) (this.#counts[31 - Math.clz32(rest & -rest)] as number)++;
    if (wait !== ABSENT) {
      this.wait_ms.add(wait);
      if (bits & PROMPT) this.prompt_wait_ms.add(wait);
    }
    if (execution !== ABSENT) this.execution_ms.add(execution);
    if (duration !== ABSENT) this.duration_ms.add(duration);
  }

  /** In the order of `COUNT_NAMES`. */
  addCounts(counts: readonly number[]): void {
    for (const [index, count] of counts.entries()) (this.#counts[index] as number) += count;
  }

  merge(other: Sums): void {
    this.addCounts(other.#counts);
    this.wait_ms.merge(other.wait_ms);
    this.prompt_wait_ms.merge(other.prompt_wait_ms);
    this.execution_ms.merge(other.execution_ms);
    this.duration_ms.merge(other.duration_ms);
  }

  counts(): Counts {
    const counts = {} as Counts;
    COUNT_NAMES.forEach((name, index) => {
      counts[name] = this.#counts[index] as number;
    });
    return counts;
  }

  /** Appends its stored form: the number of counts, the counts, and the four distributions. */
  write(out: number[]): void {
    out.push(this.#counts.length, ...this.#counts);
    for (const each of this.#distributions()) each.write(out);
  }

  /** Merges the stored form at `at`. */
  read(stored: Float64Array, at: number): void {
    const length = stored[at] as number;
    for (let index = 0; index < length; index++) (this.#counts[index] as number) += stored[at + 1 + index] as number;
    let next = at + 1 + length;
    for (const each of this.#distributions()) next = each.read(stored, next);
  }

  #distributions(): Distribution[] {
    return [this.wait_ms, this.prompt_wait_ms, this.execution_ms, this.duration_ms];
  }
}
