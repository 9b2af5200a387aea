import { type Origin, originKey } from '../calls/origin.ts';
import { remembered } from '../calls/remembered.ts';
import { HASH_RANGE, textHash } from '../calls/text-hash.ts';
import type { OtlpRecord } from '../otlp/records.ts';
import { type AttributeKind, attributeKinds } from './privacy/attribute-kinds.ts';

/**
 * Not what pruning command text removes or adds, so that a record is still recognised afterwards; the origin stands
 * for personal ids. Fingerprints are stored: moving a known attribute into or out of these kinds needs a migration.
 */
const HASHED_KINDS: readonly AttributeKind[] = ['id', 'label', 'unknown'];

const labelHash = remembered(textHash);
const originHashes = new WeakMap<Origin, number>();
const seedsByKeys = new WeakMap<readonly string[], Int32Array>();

function seedsOf(keys: readonly string[]) {
  let seeds = seedsByKeys.get(keys);
  if (!seeds) {
    const isHashed = attributeKinds(keys).map((kind) => HASHED_KINDS.includes(kind));
    seeds = Int32Array.from(keys, (key, index) => (isHashed[index] ? textHash(key) | 1 : 0));
    seedsByKeys.set(keys, seeds);
  }
  return seeds;
}

/** A hash of a record's name, origin and attributes. */
export function seriesOf({ attributes }: OtlpRecord, name: string, origin: Origin): number {
  let sum = originHashes.get(origin);
  if (sum === undefined) {
    sum = textHash(originKey(origin));
    originHashes.set(origin, sum);
  }
  sum += attributes.hash(seedsOf(attributes.keys));
  return (sum + labelHash(name)) % HASH_RANGE;
}

/** What tells a record from the others of its series and millisecond. */
export function instanceOf(record: OtlpRecord, time: number): number {
  const microseconds = Math.round((time % 1) * 1000);
  if (record.signal === 'traces') return labelHash(record.traceId) + textHash(record.spanId) + microseconds;
  return record.signal === 'metrics' ? textHash(`${record.start} ${record.value}`) + microseconds : microseconds;
}
