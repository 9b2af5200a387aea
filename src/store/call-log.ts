/** A call's `countBits` and its `SUMMED_FIELDS`. */
const WIDTH = 5;
/** A group's calls stand together in slabs of this many, so that reading them does not miss the cache at each. */
const SLAB_CALLS = 8;
/** A slab ends with the number of the one before it in its chain. */
const SLAB_LENGTH = SLAB_CALLS * WIDTH + 1;
const PAGE_SLABS = 512;
const MOST_SLABS = 150_000;

interface Sink {
  add(bits: number, wait: number, execution: number, duration: number, lost: number): void;
}

/**
 * The calls of many small groups, each group a chain of slabs. Writing them here is much quicker, and takes less memory,
 * than keeping four growing distributions for each of tens of thousands of groups.
 */
export class CallLog {
  readonly #pages: Float64Array[] = [];
  #slabs = 0;

  get isFull(): boolean {
    return this.#slabs >= MOST_SLABS;
  }

  /** Adds to a chain that has `length` calls and ends with the slab `last`. Returns the slab that it then ends with. */
  append(
    last: number,
    length: number,
    bits: number,
    wait: number,
    execution: number,
    duration: number,
    lost: number,
  ): number {
    const place = length % SLAB_CALLS;
    const slab = place === 0 ? this.#slabAfter(last) : last;
    const page = this.#pageOf(slab);
    const at = startOf(slab) + place * WIDTH;
    page[at] = bits;
    page[at + 1] = wait;
    page[at + 2] = execution;
    page[at + 3] = duration;
    page[at + 4] = lost;
    return slab;
  }

  replay(last: number, length: number, into: Sink): void {
    for (let slab = last, left = length; left > 0; ) {
      const page = this.#pageOf(slab);
      const start = startOf(slab);
      const calls = left % SLAB_CALLS || SLAB_CALLS;
      slab = (page[start + SLAB_LENGTH - 1] as number) | 0;
      left -= calls;
      for (let at = start; at < start + calls * WIDTH; at += WIDTH) {
        into.add(
          (page[at] as number) | 0,
          page[at + 1] as number,
          page[at + 2] as number,
          page[at + 3] as number,
          page[at + 4] as number,
        );
      }
    }
  }

  #slabAfter(last: number): number {
    const slab = this.#slabs++;
    if (slab % PAGE_SLABS === 0) this.#pages.push(new Float64Array(PAGE_SLABS * SLAB_LENGTH));
    this.#pageOf(slab)[startOf(slab) + SLAB_LENGTH - 1] = last;
    return slab;
  }

  #pageOf(slab: number): Float64Array {
    return this.#pages[(slab / PAGE_SLABS) | 0] as Float64Array;
  }
}

const startOf = (slab: number): number => (slab % PAGE_SLABS) * SLAB_LENGTH;
