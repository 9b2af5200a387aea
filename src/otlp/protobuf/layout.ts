import { cachedText } from './cached-text.ts';

/** Layouts are forgotten when they take about this much memory, so that a flood of distinct keys harms nothing. */
const MOST_BYTES = 8_000_000;
const BYTES_EACH = 400;

let bytesHeld = 0;

/**
 * The keys of an attribute list, in order. Records of one kind share a layout, so their keys are compared with the
 * expected ones and not built anew, and whatever follows from keys alone is worked out once.
 */
export class Layout {
  static #empty = new Layout(undefined, '', Buffer.alloc(0));

  readonly length: number;
  readonly #before: Layout | undefined;
  readonly #key: string;
  readonly #size: number;
  /** The last key's bytes, four at a time; the last word overlaps the one before. */
  readonly #words: number[] = [];
  #likelyNext: Layout | undefined;
  #next: Map<string, Layout> | undefined;
  #keys: readonly string[] | undefined;
  #indexes: Map<string, number> | undefined;

  private constructor(before: Layout | undefined, key: string, bytes: Buffer) {
    this.length = before ? before.length + 1 : 0;
    this.#before = before;
    this.#key = key;
    this.#size = bytes.length >= 4 && bytes.length < 128 ? bytes.length : -1;
    for (let at = 0; at < this.#size; at += 4) this.#words.push(bytes.readInt32LE(Math.min(at, this.#size - 4)));
  }

  static empty(): Layout {
    if (bytesHeld > MOST_BYTES) {
      bytesHeld = 0;
      Layout.#empty = new Layout(undefined, '', Buffer.alloc(0));
    }
    return Layout.#empty;
  }

  /** The same array for every record of this layout. */
  get keys(): readonly string[] {
    if (!this.#keys) {
      const keys: string[] = [];
      for (let layout: Layout = this; layout.#before; layout = layout.#before) keys.push(layout.#key);
      this.#keys = keys.reverse();
      bytesHeld += 100 * keys.length;
    }
    return this.#keys;
  }

  /** The place of the first key of this name. */
  indexOf(key: string): number | undefined {
    this.#indexes ??= new Map(this.keys.map((each, index) => [interned(each), index] as const).reverse());
    return this.#indexes.get(key);
  }

  /** This layout, followed by the key in a range of `buffer`, of which `words` is a view. */
  with(buffer: Buffer, words: DataView, start: number, end: number): Layout {
    const likely = this.#likelyNext;
    if (likely && likely.#size === end - start && likely.#isAt(words, start)) return likely;
    const key = cachedText(buffer, start, end);
    this.#next ??= new Map();
    let next = this.#next.get(key);
    if (!next) {
      next = new Layout(this, key, buffer.subarray(start, end));
      this.#next.set(key, next);
      bytesHeld += BYTES_EACH + 4 * key.length;
    }
    this.#likelyNext = next;
    return next;
  }

  #isAt(view: DataView, start: number): boolean {
    const words = this.#words;
    const last = words.length - 1;
    for (let index = 0; index < last; index++)
      if (words[index] !== view.getInt32(start + 4 * index, true)) return false;
    return words[last] === view.getInt32(start + this.#size - 4, true);
  }
}

/** The engine's one copy of a text, which it compares with a constant by address. */
const interned = (text: string) => Object.keys({ [text]: true })[0] as string;
