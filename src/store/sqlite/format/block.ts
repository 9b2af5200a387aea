import { ABSENT } from '../../tallies/sums.ts';
import { ORIGIN, TIME } from './fact-tables.ts';

/** Rows of a fact table as columns. The arrays may be longer than `length`. */
export interface Columns {
  readonly length: number;
  readonly columns: readonly Float64Array[];
}

const TYPES = [Int8Array, Int16Array, Int32Array, Float64Array] as const;
const padded = (bytes: number) => Math.ceil(bytes / 8) * 8;
const headerBytes = (columns: number) => Math.max(16, padded(4 + columns));

export function toColumns(rows: readonly (readonly unknown[])[], width: number): Columns {
  const columns = Array.from({ length: width }, (_, index) => {
    const column = new Float64Array(rows.length);
    for (let row = 0; row < rows.length; row++)
      column[row] = ((rows[row] as unknown[])[index] as number | null) ?? ABSENT;
    return column;
  });
  return { length: rows.length, columns };
}

function narrowestType(column: Float64Array): number {
  let largest = 0;
  for (let row = 0; row < column.length; row++) {
    const value = column[row] as number;
    if (!Number.isInteger(value)) return 3;
    largest = Math.max(largest, Math.abs(value));
  }
  return largest < 2 ** 7 ? 0 : largest < 2 ** 15 ? 1 : largest < 2 ** 31 ? 2 : 3;
}

/**
 * The header has the row count (4 bytes) and each column's index in `TYPES` (a byte each); the
 * columns follow, little-endian and padded to 8 bytes. Times count from `start`.
 */
export function encodeBlock({ length, columns }: Columns, start: number): Buffer {
  const header = Buffer.alloc(headerBytes(columns.length));
  header.writeUInt32LE(length);
  const bodies = columns.map((whole, index) => {
    const column = index === TIME ? whole.map((time) => time - start) : whole;
    const type = narrowestType(column);
    header[4 + index] = type;
    const Type = TYPES[type] as (typeof TYPES)[number];
    const body = new ArrayBuffer(padded(length * Type.BYTES_PER_ELEMENT));
    new Type(body).set(column);
    return new Uint8Array(body);
  });
  return Buffer.concat([header, ...bodies]);
}

/** The distinct origins of some rows, as 32-bit integers, by which a filter can pass over their block unread. */
export const originsIn = ({ columns }: Columns): Buffer =>
  Buffer.from(Int32Array.from(new Set(columns[ORIGIN])).buffer);

/**
 * Returns a function that decodes the `wanted` columns of a block, which has those in `stored`, with commas between.
 * One that it lacks is `ABSENT`. It reuses its arrays, so each result holds only until the next.
 */
export function blockDecoder(wanted: readonly string[]): (body: Buffer, stored: string, start: number) => Columns {
  let columns: Float64Array[] = [];
  return (body, stored, start) => {
    const length = body.readUInt32LE(0);
    if (length > (columns[0]?.length ?? 0)) columns = wanted.map(() => new Float64Array(length * 2));
    const names = stored.split(',');
    for (const [index, name] of wanted.entries()) if (!names.includes(name)) columns[index]?.fill(ABSENT);
    let offset = body.byteOffset + headerBytes(names.length);
    names.forEach((name, index) => {
      const Type = TYPES[body[4 + index] as number] as (typeof TYPES)[number];
      columns[wanted.indexOf(name)]?.set(new Type(body.buffer as ArrayBuffer, offset, length));
      offset += padded(length * Type.BYTES_PER_ELEMENT);
    });
    const times = columns[TIME] as Float64Array;
    for (let row = 0; row < length; row++) (times[row] as number) += start;
    return { length, columns };
  };
}
