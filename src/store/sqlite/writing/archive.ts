import { decodeRequest } from '../../../otlp/protobuf/decode-request.ts';
import { RequestBuilder } from '../../../otlp/protobuf/request-builder.ts';
import type { Signal } from '../../../otlp/records.ts';
import type { Entry } from '../../../sources/entry.ts';
import type { Connection } from '../connection.ts';
import { CHUNK_BYTES, compress, decompress, LOOSE, LOOSE_PACKED, PACKED } from '../format/chunk-packing.ts';
import { noteDamage, wholeRequest } from '../format/damaged-chunks.ts';
import type { NewChunk } from './chunk-builder.ts';

/** Small writes lie loose until there are `CHUNK_BYTES` of their name, or this many of them. */
const MOST_LOOSE = 64;
/** Less than this shares a page with others. */
const WORTH_PACKING_BYTES = 4096;

const INSERT = 'INSERT INTO archive VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)';
const REPLACE = `UPDATE archive SET (first_time, last_time, records, packed, body) = (?, ?, ?, ${PACKED}, ?) WHERE id = ?`;
const OF_LOOSE = `FROM archive WHERE signal = ? AND name = ? AND packed IN (${LOOSE}, ${LOOSE_PACKED})`;

interface Chunk {
  readonly first_time: number;
  readonly last_time: number;
  readonly records: number;
  readonly body: Uint8Array;
}

/** Adds the chunks of one transaction to the archive. */
export class Archiver {
  readonly #connection: Connection;
  readonly #open = new Map<string, { signal: Signal; name: string; chunks: Chunk[]; bytes: number }>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** `times` has the time of each entry of the chunk's write, or null for one that is not to be kept. */
  add({ signal, name, entries, isPacked, body }: NewChunk, times: readonly (number | null)[]): void {
    const kept = entries.map((entry) => times[entry] ?? null);
    const keptTimes = kept.filter((time) => time !== null);
    if (keptTimes.length === 0) return;
    const isWhole = keptTimes.length === kept.length;
    const chunk = chunkOf(keptTimes, isWhole ? body : onlyKept(signal, isPacked ? decompress(body) : body, kept));
    if (isWhole && isPacked) {
      this.#insert(signal, name, chunk, PACKED, body);
      return;
    }
    const key = signal + name;
    const open = this.#open.get(key) ?? { signal, name, chunks: [], bytes: 0 };
    open.chunks.push(chunk);
    open.bytes += chunk.body.length;
    this.#open.set(key, open);
    if (open.bytes < CHUNK_BYTES) return;
    this.#open.delete(key);
    this.#insert(signal, name, joined(open.chunks), PACKED);
  }

  save(): void {
    for (const { signal, name, chunks, bytes } of this.#open.values()) {
      const fresh = joined(chunks);
      if (bytes >= CHUNK_BYTES / 2) this.#insert(signal, name, fresh, PACKED);
      else if (this.#isEnoughLoose(signal, name, fresh))
        this.#insert(signal, name, joined([...this.#takeLoose(signal, name), fresh]), PACKED);
      else this.#insert(signal, name, fresh, bytes > WORTH_PACKING_BYTES ? LOOSE_PACKED : LOOSE);
    }
  }

  /** Records of one name are taken to be of one size. */
  #isEnoughLoose(signal: Signal, name: string, { body, records }: Chunk): boolean {
    const loose = this.#connection.row(`SELECT count(*), total(records) ${OF_LOOSE}`, signal, name) as [number, number];
    return loose[0] >= MOST_LOOSE || body.length * (1 + loose[1] / records) >= CHUNK_BYTES;
  }

  #takeLoose(signal: Signal, name: string): Chunk[] {
    const chunks = this.#connection
      .prepare<Chunk & { id: number }>(`SELECT id, first_time, last_time, records ${OF_LOOSE} ORDER BY id`)
      .all(signal, name)
      .map((chunk) => ({ ...chunk, body: readChunk(this.#connection, chunk.id) }));
    this.#connection.prepare(`DELETE ${OF_LOOSE}`).run(signal, name);
    return chunks.filter(({ body }) => body.length > 0);
  }

  #insert(
    signal: Signal,
    name: string,
    chunk: Chunk,
    packing: number,
    body = packing ? compress(chunk.body) : chunk.body,
  ) {
    this.#connection.prepare(INSERT).run(signal, name, chunk.first_time, chunk.last_time, chunk.records, packing, body);
  }
}

/** The OTLP request in a chunk. It is empty if the chunk is gone or damaged, which costs only its own records. */
export function readChunk(connection: Connection, id: number): Buffer {
  const row = connection
    .prepare<{ packed: number; body: Buffer }>('SELECT packed, body FROM archive WHERE id = ?')
    .get(id);
  const request = row && wholeRequest(row.body, row.packed !== LOOSE);
  if (row && !request) noteDamage(connection, id);
  return request ?? Buffer.alloc(0);
}

/** Puts what is left of a chunk's entries in its place, and touches no other chunk. */
export function replaceChunk(connection: Connection, id: number, entries: readonly Entry[]): void {
  if (entries.length === 0) {
    connection.prepare('DELETE FROM archive WHERE id = ?').run(id);
    return;
  }
  const builder = new RequestBuilder();
  for (const { source, bytes } of entries) builder.add(source, bytes);
  const times = entries.map(({ time }) => time);
  const { first_time, last_time, records, body } = chunkOf(times, builder.finish());
  connection.prepare(REPLACE).run(first_time, last_time, records, compress(body), id);
}

const chunkOf = (times: readonly number[], body: Uint8Array): Chunk => ({
  first_time: times.reduce((a, b) => Math.min(a, b)),
  last_time: times.reduce((a, b) => Math.max(a, b)),
  records: times.length,
  body,
});

/** Two requests laid end to end are again a request. */
const joined = (chunks: readonly Chunk[]): Chunk => ({
  first_time: Math.min(...chunks.map((each) => each.first_time)),
  last_time: Math.max(...chunks.map((each) => each.last_time)),
  records: chunks.reduce((sum, each) => sum + each.records, 0),
  body: chunks.length === 1 ? (chunks[0] as Chunk).body : Buffer.concat(chunks.map((each) => each.body)),
});

function onlyKept(
  signal: Signal,
  { buffer, byteOffset, length }: Uint8Array,
  times: readonly (number | null)[],
): Buffer {
  const builder = new RequestBuilder(length);
  let index = 0;
  decodeRequest(signal, Buffer.from(buffer, byteOffset, length), new Map(), ({ source, bytes }) => {
    if (times[index++] !== null) builder.add(source, bytes);
  });
  return builder.finish();
}
