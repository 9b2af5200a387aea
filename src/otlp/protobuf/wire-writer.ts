import { BYTES, tagOf } from './wire-reader.ts';

/** Writes protobuf into one growing buffer. */
export class WireWriter {
  #buffer: Buffer;
  /** Bytes written. Set it back to drop what was written since. */
  length = 0;

  /** Starts in a buffer that it is given, or in one of that many bytes. */
  constructor(room: number | Buffer = 256) {
    this.#buffer = typeof room === 'number' ? Buffer.allocUnsafe(room) : room;
  }

  varint(value: number): this {
    this.#reserve(10);
    let rest = value;
    for (; rest > 127; rest = Math.floor(rest / 128)) this.#buffer[this.length++] = (rest % 128) | 128;
    this.#buffer[this.length++] = rest;
    return this;
  }

  int64(value: bigint): this {
    let rest = BigInt.asUintN(64, value);
    this.#reserve(10);
    for (; rest > 127n; rest >>= 7n) this.#buffer[this.length++] = Number(rest & 127n) | 128;
    return this.varint(Number(rest));
  }

  fixed32(value: number): this {
    this.length = this.#reserve(4).writeUInt32LE(value >>> 0, this.length);
    return this;
  }

  fixed64(value: bigint): this {
    this.length = this.#reserve(8).writeBigUInt64LE(BigInt.asUintN(64, value), this.length);
    return this;
  }

  double(value: number): this {
    this.length = this.#reserve(8).writeDoubleLE(value, this.length);
    return this;
  }

  raw(bytes: Uint8Array): this {
    this.#reserve(bytes.length).set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  /** For short runs of bytes, where a view to copy from would cost more than the copy. */
  range(bytes: Uint8Array, start: number, end: number): this {
    if (end - start > 160) return this.raw(bytes.subarray(start, end));
    const buffer = this.#reserve(end - start);
    let to = this.length;
    for (let at = start; at < end; at++) buffer[to++] = bytes[at] as number;
    this.length = to;
    return this;
  }

  bytes(field: number, bytes: Uint8Array): this {
    return this.varint(tagOf(field, BYTES)).varint(bytes.length).raw(bytes);
  }

  text(field: number, text: string): this {
    const size = Buffer.byteLength(text);
    this.varint(tagOf(field, BYTES)).varint(size);
    this.length += this.#reserve(size).write(text, this.length);
    return this;
  }

  /** Opens a nested message; pass the result to `close`. */
  open(field: number): number {
    return this.varint(tagOf(field, BYTES)).varint(0).length;
  }

  close(start: number): this {
    const size = this.length - start;
    let extra = 0;
    for (let rest = size; rest > 127; rest >>>= 7) extra++;
    const buffer = this.#reserve(extra + 10);
    if (extra > 0) buffer.copyWithin(start + extra, start, this.length);
    this.length = start - 1;
    this.varint(size).length += size;
    return this;
  }

  finish(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }

  #reserve(size: number): Buffer {
    if (this.length + size > this.#buffer.length) {
      const grown = Buffer.allocUnsafe(Math.max(this.length + size, this.#buffer.length * 2));
      this.#buffer.copy(grown, 0, 0, this.length);
      this.#buffer = grown;
    }
    return this.#buffer;
  }
}
