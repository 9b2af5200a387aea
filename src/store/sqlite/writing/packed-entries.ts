import type { Origin } from '../../../calls/origin.ts';
import type { AddressedPart, Part } from '../../../calls/part.ts';
import type { Usage } from '../../../calls/usage.ts';
import { blankRows } from '../../../runtime/blank-row.ts';
import type { Entry } from '../../../sources/entry.ts';

/** What the derived tables take from an entry. */
export type EntryValues = Omit<Entry, 'signal' | 'name' | 'source' | 'bytes'>;

/** Entries on their way to the writer's thread. Copying them there as objects would cost more than storing them. */
export interface PackedEntries {
  /** Each value in turn. A text or an origin is its index. */
  readonly numbers: Float64Array<ArrayBuffer>;
  /** Where each entry starts. */
  readonly starts: Int32Array;
  readonly texts: readonly (string | null)[];
  readonly origins: readonly Origin[];
  /** The keys of a part and of usage, as the first of each had them. */
  readonly keys: Readonly<Partial<Record<Shape, readonly string[]>>>;
}

type Shape = 'part' | 'usage';

// An object is a tag and a value for each key that is not null, and then `END`. A tag is the key's index and a type.
const [NUMBER, TEXT, TRUTH, ORIGIN, TYPES] = [0, 1, 2, 3, 4];
const END = -1;

export class EntryPacker {
  #numbers = new Float64Array(256);
  #length = 0;
  readonly #starts: number[] = [];
  readonly #texts: (string | null)[] = [null];
  readonly #textIndexes = new Map<string, number>();
  readonly #origins = new Map<Origin, number>();
  readonly #keys: Partial<Record<Shape, string[]>> = {};

  add({ time, fingerprint, series, origin, session, parts, usage }: EntryValues): void {
    this.#starts.push(this.#length);
    this.#number(time).#number(fingerprint).#text(session).#number(series).#origin(origin).#number(parts.length);
    for (const { part, key, parent, span } of parts) this.#text(key).#once(parent).#once(span).#object('part', part);
    this.#number(usage ? 1 : 0);
    if (usage) this.#object('usage', usage);
  }

  finish(): PackedEntries {
    return {
      numbers: this.#numbers.subarray(0, this.#length),
      starts: Int32Array.from(this.#starts),
      texts: this.#texts,
      origins: [...this.#origins.keys()],
      keys: this.#keys,
    };
  }

  #object(shape: Shape, object: object): void {
    this.#keys[shape] ??= Object.keys(object);
    const keys = this.#keys[shape];
    let place = -1;
    for (const key in object) {
      const value: unknown = object[key as never];
      place++;
      if (value === null) continue;
      if (keys[place] !== key && !keys.includes(key)) keys.push(key);
      const tag = (keys[place] === key ? place : keys.indexOf(key)) * TYPES;
      if (key === 'id' || key === 'request_id') this.#number(tag + TEXT).#once(value as string);
      else if (typeof value === 'string') this.#number(tag + TEXT).#text(value);
      else if (typeof value === 'number') this.#number(tag + NUMBER).#number(value);
      else if (typeof value === 'boolean') this.#number(tag + TRUTH).#number(Number(value));
      else this.#number(tag + ORIGIN).#origin(value as Origin);
    }
    this.#number(END);
  }

  #number(value: number): this {
    if (this.#length === this.#numbers.length) {
      const grown = new Float64Array(this.#length * 2);
      grown.set(this.#numbers);
      this.#numbers = grown;
    }
    this.#numbers[this.#length++] = value;
    return this;
  }

  #origin(origin: Origin): this {
    if (!this.#origins.has(origin)) this.#origins.set(origin, this.#origins.size);
    return this.#number(this.#origins.get(origin) as number);
  }

  /** For a text that is likely to come again. */
  #text(text: string | null): this {
    if (text === null) return this.#number(0);
    const index = this.#textIndexes.get(text);
    if (index !== undefined) return this.#number(index);
    this.#textIndexes.set(text, this.#texts.length);
    return this.#once(text);
  }

  #once(text: string | null): this {
    return this.#number(text === null ? 0 : this.#texts.push(text) - 1);
  }
}

/** Reads entries by their number. */
export class EntryUnpacker {
  readonly #packed: PackedEntries;
  readonly #blanks: Record<Shape, Record<string, unknown>>;
  #at = 0;

  constructor(packed: PackedEntries) {
    this.#packed = packed;
    this.#blanks = { part: blankRows(packed.keys.part ?? [])(), usage: blankRows(packed.keys.usage ?? [])() };
  }

  get length(): number {
    return this.#packed.starts.length;
  }

  time(entry: number): number {
    return this.#seek(entry, 0).#next();
  }

  fingerprint(entry: number): number {
    return this.#seek(entry, 1).#next();
  }

  session(entry: number): string | null {
    return this.#seek(entry, 2).#text();
  }

  values(entry: number): EntryValues {
    const time = this.time(entry);
    const fingerprint = this.#next();
    const session = this.#text();
    const series = this.#next();
    const origin = this.#origin();
    const parts: AddressedPart[] = new Array(this.#next());
    for (let index = 0; index < parts.length; index++) {
      parts[index] = { key: this.#text(), parent: this.#text(), span: this.#text(), part: this.#object<Part>('part') };
    }
    const usage = this.#next() ? this.#object<Usage>('usage') : null;
    return { time, fingerprint, series, origin, session, parts, usage };
  }

  #object<T>(shape: Shape): T {
    const keys = this.#packed.keys[shape] as string[];
    const object = { ...this.#blanks[shape] };
    for (let tag = this.#next() | 0; tag !== END; tag = this.#next() | 0) {
      const type = tag % TYPES;
      const key = keys[(tag - type) / TYPES] as string;
      if (type === TEXT) object[key] = this.#text();
      else if (type === ORIGIN) object[key] = this.#origin();
      else object[key] = type === NUMBER ? this.#next() : this.#next() === 1;
    }
    return object as T;
  }

  #seek(entry: number, field: number): this {
    this.#at = (this.#packed.starts[entry] as number) + field;
    return this;
  }

  #next(): number {
    return this.#packed.numbers[this.#at++] as number;
  }

  #text(): string | null {
    return this.#packed.texts[this.#next() | 0] as string | null;
  }

  #origin(): Origin {
    return this.#packed.origins[this.#next() | 0] as Origin;
  }
}
