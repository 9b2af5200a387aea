import { LIMITS } from '../limits.ts';
import { tooManyRecords } from '../protobuf/decode-request.ts';
import { ANY_VALUE, type Field, type Message, REQUESTS, type Scalar } from '../protobuf/schema.ts';
import { tooDeep } from '../protobuf/values.ts';
import { FIXED32, FIXED64, tagOf, VARINT } from '../protobuf/wire-reader.ts';
import { WireWriter } from '../protobuf/wire-writer.ts';
import type { Signal } from '../records.ts';
import { Refusal } from '../refusal.ts';
import { BadRecord, type Rejections, reject } from '../rejections.ts';

const HEX = /^(?:[0-9a-f]{2})*$/i;
/** Stands for an id that is not hex. No id has this length, so a span is rejected and a log record is kept. */
const INVALID_ID = Buffer.alloc(1);

const TEMPORALITIES = new Map<unknown, number>([
  ['AGGREGATION_TEMPORALITY_DELTA', 1],
  ['AGGREGATION_TEMPORALITY_CUMULATIVE', 2],
]);

/**
 * OTLP/JSON as protobuf, so that one decoder serves both. A value of the wrong type rejects its record, or the records
 * of its resource, scope or metric.
 */
export function jsonToWire(signal: Signal, json: unknown, rejections: Rejections): Buffer {
  return piecesToWire(signal, [json], rejections, 16_384);
}

/** The same, for requests that count as one. It starts with `room` bytes. */
export function piecesToWire(signal: Signal, pieces: Iterable<unknown>, rejections: Rejections, room: number): Buffer {
  const writer = new WireWriter(room);
  const rejected: [reason: string, count: number][] = [];

  function writeFields(type: Message, object: unknown, depth: number): void {
    if (typeof object !== 'object' || object === null || Array.isArray(object)) throw wrongType('a message');
    if (depth > LIMITS.nesting + 1) throw tooDeep();
    // A pair is written key first whatever the order in the JSON, so that equal attributes have equal bytes.
    const names = type.byName.has('key') ? ['key', 'value'] : Object.keys(object);
    for (const name of names) {
      const field = type.byName.get(name);
      const value = (object as Record<string, unknown>)[name];
      if (!field || value === null || value === undefined) continue;
      if (!field.repeated) writeField(field, value, depth);
      else if (Array.isArray(value)) for (const item of value) writeField(field, item, depth);
      else throw wrongType(name);
    }
  }

  function writeField(field: Field, value: unknown, depth: number): void {
    if (typeof field.type === 'string') {
      writeScalar(writer, field, field.type, value);
      return;
    }
    const before = writer.length;
    const rejectedBefore = rejected.length;
    try {
      const start = writer.open(field.number);
      writeFields(field.type, value, field.type === ANY_VALUE ? depth + 1 : depth);
      writer.close(start);
    } catch (error) {
      const count = error instanceof BadRecord ? recordsIn(field.type, value) : 0;
      if (count === 0) throw error;
      writer.length = before;
      rejected.length = rejectedBefore;
      if (rejected.push([(error as BadRecord).message, count]) > LIMITS.recordsPerRequest) throw tooManyRecords();
    }
  }

  try {
    for (const json of pieces) writeFields(REQUESTS[signal], json, 0);
  } catch (error) {
    throw error instanceof BadRecord ? new Refusal('undecodable', `not an OTLP request: ${error.message}`) : error;
  }
  for (const [reason, count] of rejected) reject(rejections, reason, count);
  return writer.finish();
}

/** How many records a message is or holds. */
function recordsIn(type: Message, object: unknown): number {
  if (type.isRecord) return 1;
  if (!type.holdsRecords || typeof object !== 'object' || object === null) return 0;
  let count = 0;
  for (const [name, value] of Object.entries(object)) {
    const field = type.byName.get(name);
    if (!field || typeof field.type === 'string' || field.repeated !== Array.isArray(value)) continue;
    for (const item of field.repeated ? value : [value]) count += recordsIn(field.type, item);
  }
  return count;
}

const wrongType = (name: string) => new BadRecord(`${name} has the wrong JSON type`);

function writeScalar(writer: WireWriter, { name, number }: Field, type: Scalar, value: unknown): WireWriter {
  if (type === 'id') {
    return writer.bytes(number, typeof value === 'string' && HEX.test(value) ? Buffer.from(value, 'hex') : INVALID_ID);
  }
  if (type === 'string' || type === 'base64') {
    if (typeof value !== 'string') throw wrongType(name);
    return type === 'string' ? writer.text(number, value) : writer.bytes(number, Buffer.from(value, 'base64'));
  }
  if (type === 'bool') {
    if (typeof value !== 'boolean') throw wrongType(name);
    return writer.varint(tagOf(number, VARINT)).varint(Number(value));
  }
  if (typeof value !== 'number' && typeof value !== 'string') throw wrongType(name);
  if (type === 'double') return writer.varint(tagOf(number, FIXED64)).double(Number(value));
  if (typeof value === 'string' ? !/^-?\d{1,20}$/.test(value) : !Number.isInteger(value)) {
    const temporality = name === 'aggregationTemporality' && TEMPORALITIES.get(value);
    if (temporality) return writer.varint(tagOf(number, VARINT)).varint(temporality);
    // Some exporters write enums by name. No figure depends on those of spans and log records.
    if (name === 'kind' || name === 'code' || name === 'severityNumber') return writer;
    throw wrongType(name);
  }
  if (type === 'fixed32') return writer.varint(tagOf(number, FIXED32)).fixed32(Number(value));
  if (type === 'int32' || type === 'int64') return writer.varint(tagOf(number, VARINT)).int64(BigInt(value));
  return writer.varint(tagOf(number, FIXED64)).fixed64(BigInt(value));
}
