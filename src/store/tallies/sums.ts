import { toMicrosecond } from '../../calls/limits.ts';
import { COUNT_NAMES, type Counts, DISTRIBUTION_NAMES, type DistributionName } from '../../calls/measures.ts';
import { blankRows } from '../../runtime/blank-row.ts';
import { Distribution } from './distribution.ts';

const PROMPT = 1 << COUNT_NAMES.indexOf('prompts');
/** How a missing duration or amount is written in columns of numbers. */
export const ABSENT = -1;

/** The fields of a call that `add` takes, in order. */
export const SUMMED_FIELDS = ['wait_ms', 'execution_ms', 'duration_ms', 'lost_ms'] as const;
/** Measures that are one number each. */
export const TOTAL_NAMES: readonly string[] = [...COUNT_NAMES, 'lost_ms'];
const LOST = TOTAL_NAMES.indexOf('lost_ms');

const NO_COUNTS = blankRows(COUNT_NAMES)() as Counts;

/** Where the numbers of a stored form go: indexes in `TOTAL_NAMES`, or -1; and then distributions. */
export interface SumsLayout {
  readonly totals: readonly number[];
  readonly distributions: readonly string[];
}

/** The totals and distributions of a group of calls. */
export class Sums {
  readonly #totals: number[] = TOTAL_NAMES.map(() => 0);
  readonly wait_ms = new Distribution();
  readonly prompt_wait_ms = new Distribution();
  readonly execution_ms = new Distribution();
  readonly duration_ms = new Distribution();

  /** `bits` are the call's `countBits`. */
  add(bits: number, wait: number, execution: number, duration: number, lost: number): void {
    for (let rest = bits; rest !== 0; rest &= rest - 1) (this.#totals[31 - Math.clz32(rest & -rest)] as number)++;
    if (wait !== ABSENT) {
      this.wait_ms.add(wait);
      if (bits & PROMPT) this.prompt_wait_ms.add(wait);
    }
    if (execution !== ABSENT) this.execution_ms.add(execution);
    if (duration !== ABSENT) this.duration_ms.add(duration);
    if (lost > 0) (this.#totals[LOST] as number) += lost;
  }

  /** In the order of `TOTAL_NAMES`. */
  addTotals(totals: readonly number[]): void {
    for (const [index, total] of totals.entries()) (this.#totals[index] as number) += total;
  }

  merge(other: Sums): void {
    this.addTotals(other.#totals);
    for (const name of DISTRIBUTION_NAMES) this[name].merge(other[name]);
  }

  counts(): Counts {
    const counts = { ...NO_COUNTS };
    COUNT_NAMES.forEach((name, index) => {
      counts[name] = this.#totals[index] as number;
    });
    return counts;
  }

  /** The time lost at the group's prompts, or null where it cannot be told. */
  lostMs({ calls, in_format_2, prompts, prompt_unknown } = this.counts()): number | null {
    const isUnmeasured = prompts + prompt_unknown > 0 && this.prompt_wait_ms.count === 0;
    return in_format_2 < calls || isUnmeasured ? null : this.knownLostMs();
  }

  /** Of the calls for which it is known. */
  knownLostMs(): number {
    return toMicrosecond(this.#totals[LOST] as number);
  }

  /** Appends its stored form: the number of totals, the totals, and the distributions. */
  write(out: number[]): void {
    out.push(this.#totals.length, ...this.#totals);
    for (const name of DISTRIBUTION_NAMES) this[name].write(out);
  }

  /** Merges the stored form at `at`. */
  read(stored: Float64Array, at: number, { totals, distributions }: SumsLayout): void {
    totals.forEach((own, index) => {
      if (own >= 0) (this.#totals[own] as number) += stored[at + 1 + index] as number;
    });
    let next = at + 1 + totals.length;
    for (const name of distributions) next = (this[name as DistributionName] ?? new Distribution()).read(stored, next);
  }
}
