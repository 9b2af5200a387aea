import { LIMITS } from '../limits.ts';
import { ANY_VALUE, type Message, type Scalar } from '../protobuf/schema.ts';
import { tooDeep } from '../protobuf/values.ts';
import { BYTES, FIXED32, FIXED64, VARINT, type WireReader } from '../protobuf/wire-reader.ts';

const WIRE_TYPES: Record<Scalar, number> = {
  string: BYTES,
  id: BYTES,
  base64: BYTES,
  bool: VARINT,
  int32: VARINT,
  int64: VARINT,
  fixed32: FIXED32,
  fixed64: FIXED64,
  sfixed64: FIXED64,
  double: FIXED64,
};

/** A protobuf message in its OTLP/JSON form. Unknown fields are left out. */
export function wireToJson(type: Message, reader: WireReader, depth = 0): Record<string, unknown> {
  if (depth > LIMITS.nesting + 1) throw tooDeep();
  const json: Record<string, unknown> = {};
  while (reader.next()) {
    const field = type.byNumber.get(reader.tag >>> 3);
    if (!field) continue;
    const wireType = reader.tag & 7;
    const values: unknown[] = [];
    if (typeof field.type !== 'string') {
      const inner = field.type === ANY_VALUE ? depth + 1 : depth;
      if (wireType === BYTES) values.push(wireToJson(field.type, reader.enter(), inner));
    } else if (wireType === WIRE_TYPES[field.type]) values.push(readScalar(field.type, reader, reader.start));
    else if (field.repeated && wireType === BYTES) {
      for (let at = reader.start; at + 8 <= reader.end; at += 8) values.push(readScalar(field.type, reader, at));
    }
    for (const value of values) {
      if (field.repeated) {
        json[field.name] ??= [];
        (json[field.name] as unknown[]).push(value);
      } else json[field.name] = value;
    }
  }
  return json;
}

function readScalar(type: Scalar, reader: WireReader, at: number): unknown {
  switch (type) {
    case 'string':
      return reader.text();
    case 'id':
      return reader.bytes().toString('hex');
    case 'base64':
      return reader.bytes().toString('base64');
    case 'bool':
      return reader.int() !== 0;
    case 'int32':
      return reader.int();
    case 'int64':
      return String(reader.bigint());
    case 'fixed32':
      return reader.buffer.readUInt32LE(at);
    case 'fixed64':
      return String(reader.buffer.readBigUInt64LE(at));
    case 'sfixed64':
      return String(reader.buffer.readBigInt64LE(at));
    case 'double': {
      const value = reader.buffer.readDoubleLE(at);
      return Number.isFinite(value) ? value : String(value);
    }
  }
}
