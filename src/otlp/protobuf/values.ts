import { LIMITS } from '../limits.ts';
import type { Value } from '../records.ts';
import { BadRecord } from '../rejections.ts';
import { BYTES, FIXED64, tagOf, VARINT, type WireReader } from './wire-reader.ts';
import type { WireWriter } from './wire-writer.ts';

export const STRING = tagOf(1, BYTES);
export const BOOL = tagOf(2, VARINT);
export const INT = tagOf(3, VARINT);
export const DOUBLE = tagOf(4, FIXED64);
const ARRAY = tagOf(5, BYTES);
const MAP = tagOf(6, BYTES);
const BINARY = tagOf(7, BYTES);
/** Both lists keep their items in field 1, and a `KeyValue` its key. */
const FIRST = tagOf(1, BYTES);
const PAIR_VALUE = tagOf(2, BYTES);

export const tooDeep = () => new BadRecord(`a value is nested more than ${LIMITS.nesting} levels deep`);

/** Reads an `AnyValue`. Bytes come as base64, and an empty value as null. */
export function readValue(reader: WireReader, depth = 0, budget = { left: LIMITS.nestedValues as number }): Value {
  let value: Value = null;
  while (reader.next()) {
    if (reader.tag === STRING) value = reader.text();
    else if (reader.tag === BOOL) value = reader.int() !== 0;
    else if (reader.tag === INT) value = reader.int();
    else if (reader.tag === DOUBLE) value = reader.double();
    else if (reader.tag === BINARY) value = reader.bytes().toString('base64');
    else if (reader.tag === ARRAY || reader.tag === MAP) value = readList(reader, depth + 1, budget);
  }
  return value;
}

function readList(reader: WireReader, depth: number, budget: { left: number }): Value {
  if (depth > LIMITS.nesting) throw tooDeep();
  const items: Value[] = [];
  const pairs: [string, Value][] = [];
  for (const list = reader.enter(); list.next(); ) {
    if (list.tag !== FIRST) continue;
    if (--budget.left < 0) throw new BadRecord(`an attribute holds more than ${LIMITS.nestedValues} values`);
    if (reader.tag === ARRAY) items.push(readValue(list.enter(), depth, budget));
    else {
      const pair: [string, Value] = ['', null];
      for (const fields = list.enter(); fields.next(); ) {
        if (fields.tag === FIRST) pair[0] = fields.text();
        else if (fields.tag === PAIR_VALUE) pair[1] = readValue(fields.enter(), depth, budget);
      }
      pairs.push(pair);
    }
  }
  return reader.tag === ARRAY ? items : Object.fromEntries(pairs);
}

/** Writes an `AnyValue` as `field`. */
export function writeValue(writer: WireWriter, field: number, value: Value): void {
  const start = writer.open(field);
  if (typeof value === 'string') writer.text(1, value);
  else if (typeof value === 'boolean') writer.varint(BOOL).varint(Number(value));
  else if (typeof value === 'number') {
    if (Number.isSafeInteger(value)) writer.varint(INT).int64(BigInt(value));
    else writer.varint(DOUBLE).double(value);
  } else if (Array.isArray(value)) {
    const list = writer.open(5);
    for (const item of value) writeValue(writer, 1, item);
    writer.close(list);
  } else if (value !== null) {
    const list = writer.open(6);
    for (const [key, item] of Object.entries(value)) writeAttribute(writer, 1, key, item);
    writer.close(list);
  }
  writer.close(start);
}

/** Writes a `KeyValue` as `field`. */
export function writeAttribute(writer: WireWriter, field: number, key: string, value: Value): void {
  const start = writer.open(field);
  writeValue(writer.text(1, key), 2, value);
  writer.close(start);
}
