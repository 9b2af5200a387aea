export interface Column {
  readonly name: string;
  /** Such as `Array(Nullable(String))`. */
  readonly type: string;
}

/** Rows in RowBinary. In a String column that is not Nullable, null becomes the empty text. */
export function encodeRows(columns: readonly Column[], rows: readonly object[]): Buffer {
  let out = Buffer.allocUnsafe(4096 + rows.length * 512);
  let at = 0;
  /** Every value leaves room for the number or length that follows it. */
  const reserve = (bytes: number) => {
    if (at + bytes + 16 > out.length) out = Buffer.concat([out.subarray(0, at)], 2 * (at + bytes + 16));
  };
  const length = (value: number) => {
    let rest = value;
    for (; rest >= 128; rest >>>= 7) out[at++] = rest | 128;
    out[at++] = rest;
  };
  const string = (value: string | Uint8Array | null) => {
    const bytes = value ? Buffer.byteLength(value) : 0;
    reserve(bytes + 8);
    length(bytes);
    if (typeof value === 'string') out.write(value, at);
    else if (value) out.set(value, at);
    at += bytes;
  };

  function writerOf(type: string): (value: never) => void {
    if (type === 'String') return string;
    const [, wrapper, wrapped] = /^(\w+)\((?:\w+, )?(.+)\)$/.exec(type) ?? [];
    const inner = (wrapped && writerOf(wrapped)) as (value: unknown) => void;
    if (wrapper === 'Nullable') {
      return (value: unknown) => {
        out[at++] = Number(value === null);
        reserve(0);
        if (value !== null) inner(value);
      };
    }
    if (wrapper === 'Array') {
      return (values: unknown[]) => {
        length(values.length);
        reserve(0);
        for (const value of values) inner(value);
      };
    }
    // The other wrappers change how a column is stored, and not how it travels.
    if (wrapper) return inner;
    const width = type === 'Float64' ? 0 : Number(/^U?Int(8|16|32|64)$/.exec(type)?.[1]) / 8;
    if (Number.isNaN(width)) throw new Error(`cannot carry a column of type ${type}`);
    return (value: number) => {
      if (width === 0) at = out.writeDoubleLE(value, at);
      else if (width < 8) at = out.writeIntLE(value, at, width);
      else at = out.writeInt32LE(Math.floor(value / 2 ** 32), out.writeUInt32LE(value >>> 0, at));
      reserve(0);
    };
  }

  const writers = columns.map(({ name, type }) => ({ name, write: writerOf(type) }));
  for (const row of rows) for (const { name, write } of writers) write(row[name as never]);
  return out.subarray(0, at);
}
