import { decodeRequest } from '../../../otlp/protobuf/decode-request.ts';
import { RequestBuilder } from '../../../otlp/protobuf/request-builder.ts';
import type { Signal } from '../../../otlp/records.ts';
import type { Entry } from '../../../sources/entry.ts';
import type { Connection } from '../connection.ts';
import { CHUNK_BYTES, compress, decompress } from '../format/chunk-packing.ts';
import { noteDamage, wholeRequest } from '../format/damaged-chunks.ts';
import type { NewChunk } from './chunk-builder.ts';

/** Small writes lie loose until there are `CHUNK_BYTES` of their name, or this many of them. */
const MOST_LOOSE = 64;

const INSERT = 'INSERT INTO archive VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)';
const REPLACE = 'UPDATE archive SET (first_time, last_time, records, packed, body) = (?, ?, ?, 1, ?) WHERE id = ?';
const LOOSE = 'FROM archive WHERE signal = ? AND name = ? AND packed = 0';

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
      this.#insert(signal, name, chunk, true);
      return;
    }
    const key = signal + name;
    const open = this.#open.get(key) ?? { signal, name, chunks: [], bytes: 0 };
    open.chunks.push(chunk);
    open.bytes += chunk.body.length;
    this.#open.set(key, open);
    if (open.bytes < CHUNK_BYTES) return;
    this.#open.delete(key);
    this.#insert(signal, name, packed(joined(open.chunks)), true);
  }

  save(): void {
    for (const { signal, name, chunks, bytes } of this.#open.values()) {
      const isLarge = bytes >= CHUNK_BYTES / 2;
      const isPacked = isLarge || this.#isEnoughLoose(signal, name, bytes);
      const take = this.#connection.prepare<Chunk>(`DELETE ${LOOSE} RETURNING first_time, last_time, records, body`);
      if (isPacked && !isLarge) {
        // A damaged one would take all that is joined after it along.
        for (const { id } of this.#connection.prepare<{ id: number }>(`SELECT id ${LOOSE}`).all(signal, name))
          readChunk(this.#connection, id);
      }
      const loose = isPacked && !isLarge ? take.all(signal, name) : [];
      const whole = joined([...loose, ...chunks]);
      this.#insert(signal, name, isPacked ? packed(whole) : whole, isPacked);
    }
  }

  #isEnoughLoose(signal: Signal, name: string, more: number): boolean {
    const { count, bytes } = this.#connection
      .prepare(`SELECT count(*) AS count, total(length(body)) AS bytes ${LOOSE}`)
      .get(signal, name) as { count: number; bytes: number };
    return bytes + more >= CHUNK_BYTES || count >= MOST_LOOSE;
  }

  #insert(signal: Signal, name: string, { first_time, last_time, records, body }: Chunk, isPacked: boolean): void {
    this.#connection.prepare(INSERT).run(signal, name, first_time, last_time, records, Number(isPacked), body);
  }
}

/** The OTLP request in a chunk. It is empty if the chunk is gone or damaged, which costs only its own records. */
export function readChunk(connection: Connection, id: number): Buffer {
  const row = connection
    .prepare<{ packed: number; body: Buffer }>('SELECT packed, body FROM archive WHERE id = ?')
    .get(id);
  const request = row && wholeRequest(row.body, row.packed === 1);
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

const packed = (chunk: Chunk): Chunk => ({ ...chunk, body: compress(chunk.body) });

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
