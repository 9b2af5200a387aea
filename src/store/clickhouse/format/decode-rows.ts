import { type ColumnType, columnType, integerWidth } from './column-type.ts';

/** The rows of a reply in RowBinaryWithNamesAndTypes. The columns named in `blobs` stay bytes. */
export function decodeRows<Row>(reply: Buffer, blobs: readonly string[]): Row[] {
  let at = 0;
  const skip = (length: number) => {
    at += length;
    return at - length;
  };
  const length = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = reply.readUInt8(at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  const text = () => reply.toString('utf8', skip(length()), at);
  const blob = () => reply.subarray(skip(length()), at);
  const list = <T>(read: () => T) => {
    const items: T[] = [];
    for (let left = length(); left > 0; left--) items.push(read());
    return items;
  };

  function readerOf(type: ColumnType): () => unknown {
    const readers = type.of.map(readerOf);
    const inner = readers[0] as () => unknown;
    if (type.name === 'String') return text;
    if (type.name === 'Float64') return () => reply.readDoubleLE(skip(8));
    if (type.name === 'Nullable') return () => (reply[at++] ? null : inner());
    if (type.name === 'Array') return () => list(inner);
    if (type.name === 'Tuple') return () => readers.map((read) => read());
    const width = integerWidth(type);
    if (width === 8) return () => reply.readUInt32LE(skip(4)) + reply.readInt32LE(skip(4)) * 2 ** 32;
    return type.name.startsWith('U')
      ? () => reply.readUIntLE(skip(width), width)
      : () => reply.readIntLE(skip(width), width);
  }

  const columns = list(text).map((name) => {
    const type = columnType(text());
    return { name, read: blobs.includes(name) ? blob : readerOf(type) };
  });
  const rows: Row[] = [];
  while (at < reply.length) {
    const row: Record<string, unknown> = {};
    for (const { name, read } of columns) row[name] = read();
    rows.push(row as Row);
  }
  return rows;
}
