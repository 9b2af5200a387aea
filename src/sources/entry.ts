import { RECORD_LIMITS } from '../calls/limits.ts';
import type { Origin } from '../calls/origin.ts';
import type { AddressedPart } from '../calls/part.ts';
import { HASH_RANGE, textHash } from '../calls/text-hash.ts';
import type { Usage } from '../calls/usage.ts';
import type { SourceBytes } from '../otlp/protobuf/request-builder.ts';
import type { OtlpRecord, Signal } from '../otlp/records.ts';
import { BadRecord } from '../otlp/rejections.ts';
import { instanceOf, seriesOf } from './fingerprint.ts';
import { originOf, sessionOf } from './origin-of.ts';
import { recordTime, sourceOf } from './record-name.ts';

/** A scrubbed record with everything derived from it: what a store is given to write. */
export interface Entry {
  readonly signal: Signal;
  readonly name: string;
  /** Whole milliseconds since 1970. */
  readonly time: number;
  /** 48 bits. Records with the same time and fingerprint are one record, sent twice. */
  readonly fingerprint: number;
  /** The fingerprint without time and value: equal for the points of one metric series. */
  readonly series: number;
  readonly source: SourceBytes;
  readonly bytes: Uint8Array;
  readonly origin: Origin;
  readonly session: string | null;
  readonly parts: readonly AddressedPart[];
  readonly usage: Usage | null;
}

/** Throws `BadRecord` past a limit. `name` is the record's `recordName`. */
export function entryOf(record: OtlpRecord, name: string): Entry {
  const { signal, source, bytes } = record;
  const time = recordTime(record);
  if (!(time >= RECORD_LIMITS.earliest && time < RECORD_LIMITS.latest)) {
    throw new BadRecord('the time is absent, or outside the years 2000 to 2199');
  }
  if (bytes.length > RECORD_LIMITS.recordBytes) {
    throw new BadRecord(`the record is over ${RECORD_LIMITS.recordBytes} bytes`);
  }
  if (source.resourceBytes.length + source.scopeBytes.length > RECORD_LIMITS.sourceBytes) {
    throw new BadRecord(`the resource and scope are over ${RECORD_LIMITS.sourceBytes} bytes`);
  }
  const reader = sourceOf(name);
  const origin = originOf(record);
  const session = sessionOf(record);
  const series = reader.identityOf
    ? textHash(reader.identityOf(record, name))
    : seriesOf(record, name, origin, session);
  return {
    signal,
    name,
    time: Math.floor(time),
    fingerprint: (series + instanceOf(record, time)) % HASH_RANGE,
    series,
    source: bytesOf(source),
    bytes,
    origin,
    session,
    parts: reader.partsOf(record, name, time, origin),
    usage: reader.usageOf(record, name, time),
  };
}

let last: { source: SourceBytes; bytes: SourceBytes } | undefined;

/** Without the decoded attributes, which an entry would keep in memory and copy to the store's thread. */
function bytesOf(source: SourceBytes): SourceBytes {
  if (last?.source !== source) {
    last = { source, bytes: { resourceBytes: source.resourceBytes, scopeBytes: source.scopeBytes } };
  }
  return last.bytes;
}
