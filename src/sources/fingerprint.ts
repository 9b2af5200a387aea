import type { Origin } from '../calls/origin.ts';
import { remembered } from '../calls/remembered.ts';
import { HASH_RANGE, textHash } from '../calls/text-hash.ts';
import type { OtlpRecord } from '../otlp/records.ts';
import { OWN_ATTRIBUTES } from './claude-code/own-attributes.ts';
import { inherited } from './origin-of.ts';
import { type AttributeKind, attributeKinds } from './privacy/attribute-kinds.ts';

// A record is known by what its client sent, so that it stays the same through any Collector. Fingerprints are stored:
// a change to what goes into them needs a new format.

/** Not what pruning command text removes or adds, so that a record is still recognised afterwards. */
const HASHED_KINDS: readonly AttributeKind[] = ['id', 'label', 'unknown'];
/** The client's names have no dot, or one of these namespaces. Collectors add `host.name`, `k8s.pod.name` and the like. */
const OF_CLIENT =
  /^(?:[^.]+$|(?:event|prompt|message|agent|skill|plugin|marketplace|mcp_\w+|interaction|managed_settings|gen_ai)\.)/;
/** Names without a dot that pipelines add. */
const STAMPS =
  /^(?:job|instance|host|hostname|node|pod|namespace|cluster|region|zone|env|environment|collector|gateway|team|department|cost_center)(?:_id|_name)?$/;

const labelHash = remembered(textHash);
const seedsByKeys = new WeakMap<readonly string[], readonly [strict: Int32Array, loose: Int32Array]>();

/**
 * A span has its id, a point its start, and an event its number, so there a name that we do not know is taken for a stamp.
 * In an event without a number, it may be all that tells two apart.
 */
function seedsOf({ signal, attributes: { keys } }: OtlpRecord): Int32Array {
  let seeds = seedsByKeys.get(keys);
  if (!seeds) {
    const kinds = attributeKinds(keys);
    const isHashed = (key: string, index: number) =>
      HASHED_KINDS.includes(kinds[index] as AttributeKind) && OF_CLIENT.test(key) && !STAMPS.test(key);
    const loose = Int32Array.from(keys, (key, index) => (isHashed(key, index) ? textHash(key) | 1 : 0));
    const strict = loose.map((seed, index) =>
      kinds[index] !== 'unknown' || OWN_ATTRIBUTES.has(keys[index] as string) ? seed : 0,
    );
    seeds = [strict, keys.includes('event.sequence') ? strict : loose];
    seedsByKeys.set(keys, seeds);
  }
  return seeds[signal === 'logs' ? 1 : 0];
}

/** A hash of a record's name, sender and attributes, and of when a metric's series began. */
export function seriesOf(record: OtlpRecord, name: string, origin: Origin, session: string | null): number {
  const { attributes } = record;
  // The client's anonymous id stays the same when a Collector starts to add an email.
  const sender = labelHash(session ?? '') + labelHash(inherited(record, 'user.id') ?? session ?? origin.user ?? '');
  const start = record.signal === 'metrics' ? textHash(String(record.start)) : 0;
  return (attributes.hash(seedsOf(record)) + labelHash(name) + sender + start) % HASH_RANGE;
}

/** What tells a record from the others of its series and millisecond. */
export function instanceOf(record: OtlpRecord, time: number): number {
  const microseconds = Math.round((time % 1) * 1000);
  if (record.signal === 'traces') return labelHash(record.traceId) + textHash(record.spanId) + microseconds;
  return record.signal === 'metrics' ? textHash(String(record.value)) + microseconds : microseconds;
}
