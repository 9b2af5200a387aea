import type { Point, Source } from '../records.ts';
import { Attributes } from './attributes.ts';
import { BYTES, FIXED64, tagOf, VARINT, type WireReader } from './wire-reader.ts';
import { WireWriter } from './wire-writer.ts';

const NAME = tagOf(1, BYTES);
const UNIT = tagOf(3, BYTES);
export const POINT = tagOf(1, BYTES);
const TEMPORALITY = tagOf(2, VARINT);
const CUMULATIVE = 2;
const START = tagOf(2, FIXED64);
const TIME = tagOf(3, FIXED64);
const AS_DOUBLE = tagOf(4, FIXED64);
const AS_INT = tagOf(6, FIXED64);
/** A metric's name, description and unit are copied to each of its points, so long ones are left out. */
const LONGEST_LABEL = 1024;

/** Gauge, sum, histogram, exponential histogram and summary, each with the tag of its points' attributes. */
export const METRIC_KINDS = new Map([
  [tagOf(5, BYTES), { attribute: tagOf(7, BYTES), isNumber: true }],
  [tagOf(7, BYTES), { attribute: tagOf(7, BYTES), isNumber: true }],
  [tagOf(9, BYTES), { attribute: tagOf(9, BYTES), isNumber: false }],
  [tagOf(10, BYTES), { attribute: tagOf(1, BYTES), isNumber: false }],
  [tagOf(11, BYTES), { attribute: tagOf(7, BYTES), isNumber: false }],
]);

/** Calls `take` for each point of a metric, with a function that decodes it or throws a `BadRecord`. */
export function decodePoints(metric: WireReader, take: (decode: (source: Source) => Point) => void): void {
  let name = '';
  const labels = new Map<number, Buffer>();
  for (const reader = metric.enter(); reader.next(); ) {
    if (reader.tag > UNIT || (reader.tag & 7) !== BYTES || reader.end - reader.start > LONGEST_LABEL) continue;
    labels.set(reader.tag >>> 3, reader.bytes());
    if (reader.tag === NAME) name = reader.text();
  }
  for (const data = metric.enter(); data.next(); ) {
    const kind = METRIC_KINDS.get(data.tag);
    if (!kind) continue;
    const settings = new Map<number, number>();
    for (const reader = data.enter(); reader.next(); ) {
      if (reader.tag < 32 && (reader.tag & 7) === VARINT) settings.set(reader.tag, reader.int() & 127);
    }
    const cumulative = settings.get(TEMPORALITY) === CUMULATIVE;

    const alone = (point: WireReader): Buffer => {
      const writer = new WireWriter(point.end - point.start + 160);
      for (const [field, label] of labels) writer.bytes(field, label);
      const start = writer.open(data.tag >>> 3);
      writer.bytes(POINT >>> 3, point.bytes());
      for (const [tag, value] of settings) writer.varint(tag).varint(value);
      return writer.close(start).finish();
    };
    const decode = (point: WireReader, source: Source): Point => {
      const attributes = new Attributes(point.buffer);
      let start = 0;
      let time = 0;
      let value: number | null = null;
      for (const reader = point.enter(); reader.next(); ) {
        if (reader.tag === kind.attribute) attributes.add(reader);
        else if (reader.tag === START) start = reader.time();
        else if (reader.tag === TIME) time = reader.time();
        else if (kind.isNumber && reader.tag === AS_DOUBLE) value = reader.double();
        else if (kind.isNumber && reader.tag === AS_INT) value = Number(reader.buffer.readBigInt64LE(reader.start));
      }
      return { signal: 'metrics', source, name, time, attributes, bytes: alone(point), start, value, cumulative };
    };
    for (const point = data.enter(); point.next(); ) if (point.tag === POINT) take((source) => decode(point, source));
  }
}
