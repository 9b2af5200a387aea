import { LIMITS } from '../limits.ts';
import type { Value } from '../records.ts';
import { BadRecord } from '../rejections.ts';
import { cachedText, wordsOf } from './cached-text.ts';
import { Layout } from './layout.ts';
import { BOOL, DOUBLE, INT, readValue, STRING } from './values.ts';
import { BYTES, tagOf, WireReader } from './wire-reader.ts';

const KEY = tagOf(1, BYTES);
const VALUE = tagOf(2, BYTES);
const USUAL_OFFSETS = 56;
const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w.-]/.test(String.fromCharCode(byte))));

/** A list of attributes, left in its wire form: values are checked on arrival, but built only when asked for. */
export class Attributes {
  #layout = Layout.empty();
  /** For each attribute, where its `AnyValue` starts and ends. */
  readonly #offsets = new Array<number>(USUAL_OFFSETS);
  readonly #buffer: Buffer;
  readonly #words: DataView;

  constructor(buffer: Buffer) {
    this.#buffer = buffer;
    this.#words = wordsOf(buffer);
  }

  /** The attributes that a message has under `tag`. */
  static read(message: WireReader, tag: number): Attributes {
    const attributes = new Attributes(message.buffer);
    while (message.next()) if (message.tag === tag) attributes.add(message);
    return attributes;
  }

  /** Records with the same keys nearly always share this array. */
  get keys(): readonly string[] {
    return this.#layout.keys;
  }

  /** Takes the `KeyValue` that `reader` is at. */
  add(reader: WireReader): void {
    if (this.#layout.length >= LIMITS.attributes) throw new BadRecord(`more than ${LIMITS.attributes} attributes`);
    const buffer = this.#buffer;
    const { start, end } = reader;
    const keyEnd = start + 2 + (buffer[start + 1] as number);
    // Nearly every attribute is a short key and a short string or a number, which takes no walking.
    const size = end - keyEnd;
    const isShort = end - start < 128 && size >= 4 && buffer[start] === KEY && buffer[keyEnd] === VALUE;
    if (isShort && buffer[keyEnd + 1] === size - 2 && isScalar(buffer, keyEnd + 2, end)) {
      this.#push(start + 2, keyEnd, keyEnd + 2, end);
      return;
    }
    let key = { start, end: start };
    let value = { start: end, end };
    for (const pair = reader.enter(); pair.next(); ) {
      if (pair.tag === KEY) key = { start: pair.start, end: pair.end };
      else if (pair.tag === VALUE) {
        value = { start: pair.start, end: pair.end };
        for (const field = pair.enter(); field.next(); ) {
          if (field.tag !== STRING && (field.tag & 7) === BYTES) {
            readValue(pair.enter());
            break;
          }
        }
      }
    }
    this.#push(key.start, key.end, value.start, value.end);
  }

  /** The value of the first attribute of this name. */
  get(key: string): Value | undefined {
    const index = this.#layout.indexOf(key);
    return index === undefined ? undefined : this.at(index);
  }

  at(index: number): Value {
    const buffer = this.#buffer;
    const start = this.#offsets[2 * index] as number;
    const end = this.#offsets[2 * index + 1] as number;
    if (end - start < 128 && buffer[start] === STRING && buffer[start + 1] === end - start - 2) {
      return cachedText(buffer, start + 2, end);
    }
    return readValue(new WireReader(buffer, start, end));
  }

  /** Whether a value is a short text, a number or a truth value. */
  isScalarAt(index: number): boolean {
    const start = this.#offsets[2 * index] as number;
    const end = this.#offsets[2 * index + 1] as number;
    return end - start < 128 && isScalar(this.#buffer, start, end);
  }

  /** Whether a value is a number, a truth value, or up to 18 letters, digits, dots, dashes and underscores. */
  isWordAt(index: number): boolean {
    const buffer = this.#buffer;
    const start = this.#offsets[2 * index] as number;
    const end = this.#offsets[2 * index + 1] as number;
    if (end - start > 20 || !isScalar(buffer, start, end)) return false;
    if (buffer[start] === STRING)
      for (let at = start + 2; at < end; at++) if (!IN_WORD[buffer[at] as number]) return false;
    return true;
  }

  toObject(): Record<string, Value> {
    return Object.fromEntries(this.keys.map((key) => [key, this.get(key) ?? null]));
  }

  /**
   * A 48-bit hash of the values whose seed is not 0. It is a sum, because a Collector may reorder attributes. It is
   * stored, so it must never change.
   */
  hash(seeds: Int32Array): number {
    const words = this.#words;
    let lows = 0;
    let highs = 0;
    for (let index = 0; index < seeds.length; index++) {
      let low = seeds[index] as number;
      if (low === 0) continue;
      let at = this.#offsets[2 * index] as number;
      const end = this.#offsets[2 * index + 1] as number;
      let high = (~low + end - at) | 0;
      for (; at + 8 <= end; at += 8) {
        low = Math.imul(low ^ words.getInt32(at, true), 0x9e3779b1);
        high = Math.imul(high ^ words.getInt32(at + 4, true), 0x85ebca6b);
        low = ((low ^ (low >>> 15)) + high) | 0;
        high = ((high ^ (high >>> 13)) + low) | 0;
      }
      for (; at < end; at++) {
        low = Math.imul(low ^ words.getUint8(at), 0x9e3779b1);
        low ^= low >>> 15;
      }
      high = Math.imul(high ^ low, 0x85ebca6b);
      high ^= high >>> 13;
      highs = (highs + Math.imul(high, 0xc2b2ae35)) | 0;
      low = Math.imul(low + high, 0x27d4eb2f);
      lows = (lows + (low ^ (low >>> 16))) | 0;
    }
    return (highs >>> 16) * 2 ** 32 + (lows >>> 0);
  }

  #push(keyStart: number, keyEnd: number, valueStart: number, valueEnd: number): void {
    const index = this.#layout.length;
    this.#layout = this.#layout.with(this.#buffer, this.#words, keyStart, keyEnd);
    this.#offsets[2 * index] = valueStart;
    this.#offsets[2 * index + 1] = valueEnd;
  }
}

/** Whether an `AnyValue` of 2 to 127 bytes is exactly one string, number or truth value. */
function isScalar(buffer: Buffer, start: number, end: number): boolean {
  const tag = buffer[start];
  if (tag === STRING) return buffer[start + 1] === end - start - 2;
  if (tag !== INT && tag !== BOOL) return tag === DOUBLE && end - start === 9;
  let at = start + 1;
  while (at < end && (buffer[at] as number) > 127) at++;
  return at === end - 1 && end - start <= 11;
}
