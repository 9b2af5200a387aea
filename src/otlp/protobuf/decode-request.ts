import { LIMITS } from '../limits.ts';
import type { OtlpRecord, Signal, Source } from '../records.ts';
import { Refusal } from '../refusal.ts';
import { BadRecord, type Rejections, rejectBad } from '../rejections.ts';
import { Attributes } from './attributes.ts';
import { decodeLog } from './decode-log.ts';
import { decodePoints } from './decode-points.ts';
import { decodeSpan } from './decode-span.ts';
import { BYTES, tagOf, WireReader } from './wire-reader.ts';

/** At each level of a request, field 1 describes (the resource, the scope) and field 2 lists. */
const FIRST = tagOf(1, BYTES);
const LIST = tagOf(2, BYTES);
export const RESOURCE_ATTRIBUTE = tagOf(1, BYTES);
export const SCOPE_ATTRIBUTE = tagOf(3, BYTES);
const RECORDS_A_STEP = 200;
const NOTHING = new WireReader(Buffer.alloc(0));

export const tooManyRecords = () =>
  new Refusal('too_large', `the request has more than ${LIMITS.recordsPerRequest} records`);

/**
 * Hands each valid record of a protobuf request to `take`, and counts the others. `take` may itself reject a record
 * by throwing `BadRecord`. Throws a `Refusal` if the request cannot be told apart into records.
 */
export function decodeRequest(...request: Parameters<typeof decodeInSteps>): void {
  for (const _ of decodeInSteps(...request));
}

/** The same, with a pause after every few milliseconds of work. */
export function* decodeInSteps(
  signal: Signal,
  body: Buffer,
  rejections: Rejections,
  take: (record: OtlpRecord) => void,
): Generator<void> {
  let paused = 0;
  let count = 0;
  let sourceBytes = 0;
  const attempt = (source: Source | BadRecord, decode: (source: Source) => OtlpRecord) => {
    if (++count > LIMITS.recordsPerRequest) throw tooManyRecords();
    if (!(source instanceof BadRecord)) sourceBytes += source.resourceBytes.length + source.scopeBytes.length;
    if (sourceBytes > LIMITS.repeatedSourceBytes) {
      const most = LIMITS.repeatedSourceBytes / 2 ** 20;
      throw new Refusal('too_large', `the resources and scopes, counted once for each record, are over ${most} MiB`);
    }
    try {
      if (source instanceof BadRecord) throw source;
      take(decode(source));
    } catch (error) {
      rejectBad(rejections, error);
    }
  };
  try {
    for (const resources = new WireReader(body); resources.next(); ) {
      if (resources.tag !== FIRST) continue;
      const resource = firstField(resources);
      let attributes: Attributes | BadRecord | undefined;
      for (const scopes = resources.enter(); scopes.next(); ) {
        if (scopes.tag !== LIST) continue;
        let known: Source | BadRecord | undefined;
        for (const item = scopes.enter(); item.next(); ) {
          if (item.tag !== LIST) continue;
          attributes ??= readAttributes(resource, RESOURCE_ATTRIBUTE);
          known ??= sourceOf(resource, attributes, firstField(scopes));
          const source = known;
          if (signal === 'traces') attempt(source, (valid) => decodeSpan(item, valid));
          else if (signal === 'logs') attempt(source, (valid) => decodeLog(item, valid));
          else decodePoints(item, (decode) => attempt(source, decode));
          if (count < paused + RECORDS_A_STEP) continue;
          paused = count;
          yield;
        }
      }
    }
  } catch (error) {
    throw error instanceof BadRecord
      ? new Refusal('undecodable', 'the body is not a valid OTLP protobuf request')
      : error;
  }
}

function firstField(message: WireReader): WireReader {
  for (const reader = message.enter(); reader.next(); ) if (reader.tag === FIRST) return reader;
  return NOTHING;
}

function readAttributes(message: WireReader, tag: number): Attributes | BadRecord {
  try {
    return Attributes.read(message.enter(), tag);
  } catch (error) {
    if (error instanceof BadRecord) return error;
    throw error;
  }
}

/** A bad resource or scope rejects its own records, and no others. */
function sourceOf(resource: WireReader, attributes: Attributes | BadRecord, scope: WireReader): Source | BadRecord {
  const ofScope = readAttributes(scope, SCOPE_ATTRIBUTE);
  if (attributes instanceof BadRecord) return attributes;
  if (ofScope instanceof BadRecord) return ofScope;
  return { resource: attributes, scope: ofScope, resourceBytes: resource.bytes(), scopeBytes: scope.bytes() };
}
