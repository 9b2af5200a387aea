import { BadRecord } from '../rejections.ts';
import { cachedText } from './cached-text.ts';

export const VARINT = 0;
export const FIXED64 = 1;
export const BYTES = 2;
export const FIXED32 = 5;

export const tagOf = (field: number, wireType: number): number => field * 8 + wireType;

const lastTrace = new Uint8Array(16);
let lastTraceId = '';

const malformed = () => new BadRecord('malformed protobuf');

/** Walks the fields of one protobuf message without copying or allocating. */
export class WireReader {
  readonly buffer: Buffer;
  /** The current field: its tag, where it begins, and its payload as `start` to `end`. */
  tag = 0;
  fieldStart = 0;
  start = 0;
  end: number;
  #limit: number;

  constructor(buffer: Buffer, start = 0, limit = buffer.length) {
    this.buffer = buffer;
    this.end = start;
    this.#limit = limit;
  }

  /** Moves to the next field; false after the last. */
  next(): boolean {
    if (this.end >= this.#limit) return false;
    this.fieldStart = this.end;
    this.tag = this.#varint();
    if (this.tag < 8 || this.tag > 0xffffffff) throw malformed();
    const wireType = this.tag & 7;
    const length = wireType === BYTES ? this.#varint() : 0;
    this.start = this.end;
    if (wireType === BYTES) this.end += length;
    else if (wireType === VARINT) this.#varint();
    else if (wireType === FIXED64) this.end += 8;
    else if (wireType === FIXED32) this.end += 4;
    else throw malformed();
    if (this.end > this.#limit) throw malformed();
    return true;
  }

  /** A reader of the message in the current field. */
  enter(): WireReader {
    return new WireReader(this.buffer, this.start, this.end);
  }

  bytes(): Buffer {
    return this.buffer.subarray(this.start, this.end);
  }

  /** Invalid UTF-8 becomes U+FFFD. */
  text(): string {
    return cachedText(this.buffer, this.start, this.end);
  }

  /** A trace or span id as hex; null if it has another length or is all zero. */
  id(length: number): string | null {
    if (this.end - this.start !== length) return null;
    for (let at = this.start; at < this.end; at++) {
      if (this.#byte(at) !== 0) return this.#hex();
    }
    return null;
  }

  bigint(): bigint {
    let value = 0n;
    for (let at = this.end - 1; at >= this.start; at--) value = (value << 7n) | BigInt(this.#byte(at) & 127);
    return BigInt.asIntN(64, value);
  }

  int(): number {
    if (this.end - this.start > 7) return Number(this.bigint());
    let value = 0;
    for (let at = this.end - 1; at >= this.start; at--) value = value * 128 + (this.#byte(at) & 127);
    return value;
  }

  double(): number {
    return this.buffer.readDoubleLE(this.start);
  }

  /** Nanoseconds as milliseconds. They pass 2^53, so the two halves are divided apart. */
  time(): number {
    const high = this.buffer.readUInt32LE(this.start + 4);
    const rest = high * 967_296 + this.buffer.readUInt32LE(this.start);
    return high * 4294 + Math.floor(rest / 1e6) + Math.floor((rest % 1e6) / 1000) / 1000;
  }

  /** Most records have the trace id of the one before. */
  #hex(): string {
    const { buffer, start, end } = this;
    if (end - start !== lastTrace.length) return buffer.toString('hex', start, end);
    let same = 0;
    while (same < lastTrace.length && lastTrace[same] === buffer[start + same]) same++;
    if (same === lastTrace.length) return lastTraceId;
    for (; same < lastTrace.length; same++) lastTrace[same] = this.#byte(start + same);
    lastTraceId = buffer.toString('hex', start, end);
    return lastTraceId;
  }

  #byte(at: number): number {
    return this.buffer[at] as number;
  }

  #varint(): number {
    if (this.end >= this.#limit) throw malformed();
    let byte = this.#byte(this.end++);
    if (byte < 128) return byte;
    let value = byte & 127;
    for (let count = 1, scale = 128; count < 10 && this.end < this.#limit; count++, scale *= 128) {
      byte = this.#byte(this.end++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw malformed();
  }
}
