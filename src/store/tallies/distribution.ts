import { toMicrosecond } from '../../calls/limits.ts';

/** Up to this many values are kept as they are, so that small groups have exact percentiles. */
export const MOST_EXACT = 256;
const BUCKET_SPAN = 4096;
/** The bucket of 2^-10 is 1. Durations are whole microseconds, so only 0 is smaller. */
const FIRST_BUCKET = (127 - 10) * 64 - 1;

const float = new Float32Array(1);
const bits = new Uint32Array(float.buffer);

/** A float rounded to six bits of mantissa: within 0.8% of the value, and exact for whole numbers up to 128. */
export function bucketOf(value: number): number {
  float[0] = value;
  return Math.max(0, (((bits[0] as number) + 0x10000) >>> 17) - FIRST_BUCKET);
}

function valueIn(bucket: number): number {
  bits[0] = (bucket + FIRST_BUCKET) << 17;
  return bucket === 0 ? 0 : toMicrosecond(float[0] as number);
}

const scratch = new Float64Array(MOST_EXACT);

/** It holds until the next call. Few values are quicker to sort here than to hand to the engine. */
function sortedCopy(values: readonly number[]): Float64Array {
  const isFew = values.length <= 48;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as number;
    let at = index;
    if (isFew) for (; at > 0 && (scratch[at - 1] as number) > value; at--) scratch[at] = scratch[at - 1] as number;
    scratch[at] = value;
  }
  return isFew ? scratch : scratch.subarray(0, values.length).sort();
}

export interface Spread {
  count: number;
  total: number;
  avg: number | null;
  p50: number | null;
  p95: number | null;
  p99: number | null;
  max: number | null;
}

/** Durations, mergeable. Its figures depend on the values alone, not on the order of adding and merging. */
export class Distribution {
  count = 0;
  total = 0;
  max = 0;
  #values: number[] = [];
  #buckets: Uint32Array | undefined;

  add(value: number): void {
    this.count++;
    this.total += value;
    if (value > this.max) this.max = value;
    if (this.count <= MOST_EXACT) this.#values.push(value);
    else {
      const bucket = bucketOf(value);
      const buckets = this.#buckets && bucket < this.#buckets.length ? this.#buckets : this.#bucketsUpTo(bucket);
      (buckets[bucket] as number)++;
    }
  }

  merge(other: Distribution): void {
    for (const value of other.#values) this.add(value);
    const theirs = other.#buckets;
    if (!theirs) return;
    const buckets = this.#include(other.count, other.total, other.max);
    for (let bucket = bucketOf(other.max); bucket >= 0; bucket--)
      (buckets[bucket] as number) += theirs[bucket] as number;
  }

  /** Merges more than `MOST_EXACT` values that were counted elsewhere, by `bucketOf`. */
  addCounted(total: number, max: number, buckets: readonly number[], counts: readonly number[]): void {
    const count = counts.reduce((sum, each) => sum + each);
    const own = this.#include(count, total, max);
    for (const [index, bucket] of buckets.entries()) (own[bucket] as number) += counts[index] as number;
  }

  /** Appends its stored form: a length, then the values, or else count, total, max and the buckets in use. */
  write(out: number[]): void {
    if (!this.#buckets) {
      out.push(this.count, ...this.#values);
      return;
    }
    const head = out.push(0, this.count, this.total, this.max) - 4;
    this.#buckets.forEach((count, bucket) => {
      if (count > 0) out.push(count * BUCKET_SPAN + bucket);
    });
    out[head] = head + 1 - out.length;
  }

  /** Merges the stored form at `at`, and returns where it ends. */
  read(stored: Float64Array, at: number): number {
    const length = stored[at] as number;
    const end = at + 1 + Math.abs(length);
    if (length >= 0) {
      for (let index = at + 1; index < end; index++) this.add(stored[index] as number);
      return end;
    }
    const buckets = this.#include(stored[at + 1] as number, stored[at + 2] as number, stored[at + 3] as number);
    for (let index = at + 4; index < end; index++) {
      const both = stored[index] as number;
      const bucket = both & (BUCKET_SPAN - 1);
      (buckets[bucket] as number) += (both - bucket) / BUCKET_SPAN;
    }
    return end;
  }

  /** Percentiles are by nearest rank. */
  spread(): Spread {
    const { count, max } = this;
    if (count === 0) return { count, total: 0, avg: null, p50: null, p95: null, p99: null, max: null };
    const sorted = sortedCopy(this.#values);
    const percentile = (percent: number): number => {
      const rank = Math.ceil((percent * count) / 100);
      if (!this.#buckets) return sorted[rank - 1] as number;
      let bucket = -1;
      for (let seen = 0; seen < rank; ) seen += this.#buckets[++bucket] as number;
      return Math.min(valueIn(bucket), max);
    };
    const total = toMicrosecond(this.total);
    return {
      count,
      total,
      avg: toMicrosecond(total / count),
      p50: percentile(50),
      p95: percentile(95),
      p99: percentile(99),
      max,
    };
  }

  #include(count: number, total: number, max: number): Uint32Array {
    this.count += count;
    this.total += total;
    this.max = Math.max(this.max, max);
    return this.#bucketsUpTo(bucketOf(this.max));
  }

  #bucketsUpTo(bucket: number): Uint32Array {
    if (this.#buckets && bucket < this.#buckets.length) return this.#buckets;
    const buckets = new Uint32Array(bucketOf(this.max) + 128);
    if (this.#buckets) buckets.set(this.#buckets);
    for (const value of this.#values) (buckets[bucketOf(value)] as number)++;
    this.#values = [];
    this.#buckets = buckets;
    return buckets;
  }
}
