import type { Log, Source, Value } from '../records.ts';
import { Attributes } from './attributes.ts';
import { readValue } from './values.ts';
import { BYTES, FIXED64, tagOf, type WireReader } from './wire-reader.ts';

const TIME = tagOf(1, FIXED64);
export const LOG_BODY = tagOf(5, BYTES);
export const LOG_ATTRIBUTE = tagOf(6, BYTES);
const TRACE_ID = tagOf(9, BYTES);
const OBSERVED_TIME = tagOf(11, FIXED64);
const EVENT_NAME = tagOf(12, BYTES);

/** A log record with bad ids is kept, and one without a time has the time at which it was observed. */
export function decodeLog(message: WireReader, source: Source): Log {
  const attributes = new Attributes(message.buffer);
  let traceId: string | null = null;
  let body: Value = null;
  let name = '';
  let time = 0;
  let observed = 0;
  for (const reader = message.enter(); reader.next(); ) {
    const { tag } = reader;
    if (tag === LOG_ATTRIBUTE) attributes.add(reader);
    else if (tag === TIME) time = reader.time();
    else if (tag === OBSERVED_TIME) observed = reader.time();
    else if (tag === LOG_BODY) body = readValue(reader.enter());
    else if (tag === TRACE_ID) traceId = reader.id(16);
    else if (tag === EVENT_NAME) name = reader.text();
  }
  return { signal: 'logs', source, name, time: time || observed, attributes, bytes: message.bytes(), traceId, body };
}
