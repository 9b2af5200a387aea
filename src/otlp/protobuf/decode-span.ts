import { LIMITS } from '../limits.ts';
import type { Source, Span } from '../records.ts';
import { BadRecord } from '../rejections.ts';
import { Attributes } from './attributes.ts';
import { BYTES, FIXED64, tagOf, type WireReader } from './wire-reader.ts';

const TRACE_ID = tagOf(1, BYTES);
const SPAN_ID = tagOf(2, BYTES);
const PARENT_ID = tagOf(4, BYTES);
const NAME = tagOf(5, BYTES);
const START = tagOf(7, FIXED64);
const END = tagOf(8, FIXED64);
export const SPAN_ATTRIBUTE = tagOf(9, BYTES);
export const SPAN_STATUS = tagOf(15, BYTES);
export const STATUS_MESSAGE = tagOf(2, BYTES);
/** Events and links, each with the tag of its own attributes. */
export const SPAN_NESTED = new Map([
  [tagOf(11, BYTES), tagOf(3, BYTES)],
  [tagOf(13, BYTES), tagOf(4, BYTES)],
]);

export function decodeSpan(message: WireReader, source: Source): Span {
  const attributes = new Attributes(message.buffer);
  const nested: Attributes[] = [];
  let traceId: string | null = null;
  let spanId: string | null = null;
  let parentSpanId: string | null = null;
  let name = '';
  let statusMessage = '';
  let time = 0;
  let end = 0;
  for (const reader = message.enter(); reader.next(); ) {
    const { tag } = reader;
    if (tag === SPAN_ATTRIBUTE) attributes.add(reader);
    else if (tag === TRACE_ID) traceId = reader.id(16);
    else if (tag === SPAN_ID) spanId = reader.id(8);
    else if (tag === PARENT_ID) parentSpanId = reader.id(8);
    else if (tag === NAME) name = reader.text();
    else if (tag === START) time = reader.time();
    else if (tag === END) end = reader.time();
    else if (tag === SPAN_STATUS) {
      for (const status = reader.enter(); status.next(); ) {
        if (status.tag === STATUS_MESSAGE) statusMessage ||= status.text();
      }
    } else {
      const attributeTag = SPAN_NESTED.get(tag);
      if (attributeTag && nested.push(Attributes.read(reader.enter(), attributeTag)) > LIMITS.eventsAndLinks) {
        throw new BadRecord(`a span has more than ${LIMITS.eventsAndLinks} events and links`);
      }
    }
  }
  if (!traceId || !spanId) throw new BadRecord('a trace id or span id has the wrong length, or is all zero');
  const bytes = message.bytes();
  return {
    signal: 'traces',
    source,
    name,
    time,
    attributes,
    bytes,
    traceId,
    spanId,
    parentSpanId,
    end,
    statusMessage,
    nested,
  };
}
