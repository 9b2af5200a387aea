import { LRUCache } from 'lru-cache';
import type { Signal } from '../../../otlp/records.ts';
import { entriesIn } from '../../chunk-entries.ts';
import type { Connection } from '../connection.ts';
import { RecordSet } from '../format/record-set.ts';
import { readChunk } from './archive.ts';

const SLICE_MS = 60_000;
const MOST_CACHED_RECORDS = 300_000;
const CHUNKS = 'SELECT id, signal FROM archive INDEXED BY archive_by_name WHERE last_time >= ? AND first_time < ?';

interface Slice {
  readonly start: number;
  readonly records: RecordSet;
  /** How many of the records are in the table, and in how many rows. */
  saved: number;
  rows: number;
  hasRemovals: boolean;
}

/**
 * The time and fingerprint of every archived record, by which a retry is recognised. A transaction adds one row for each
 * minute that it touches, which is far quicker and smaller than a row for each record.
 */
export class Seen {
  readonly #connection: Connection;
  readonly #open = new Map<number, Slice>();
  readonly #cached = new LRUCache<number, Slice>({ maxSize: MOST_CACHED_RECORDS });
  #last: Slice | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** False if the record was seen before. */
  add(time: number, fingerprint: number): boolean {
    const { start, records } = this.#sliceAt(time);
    return records.add(time - start, fingerprint);
  }

  remove(time: number, fingerprint: number): void {
    const slice = this.#sliceAt(time);
    slice.records.remove(time - slice.start, fingerprint);
    slice.hasRemovals = true;
  }

  /** Call this before the transaction ends. */
  save(): void {
    for (const [minute, slice] of this.#open) {
      if (slice.hasRemovals) {
        this.#connection.prepare('DELETE FROM seen WHERE time = ?').run(slice.start);
        Object.assign(slice, { saved: 0, rows: 0, hasRemovals: false });
      }
      const bytes = slice.records.bytesFrom(slice.saved);
      if (bytes.length > 0)
        this.#connection.prepare('INSERT INTO seen VALUES (?, ?, ?)').run(slice.start, slice.rows++, bytes);
      slice.saved = slice.records.size;
      // A slice fits in the cache whatever its size, since the next write is likely to need it.
      this.#cached.delete(minute);
      this.#cached.set(minute, slice, { size: Math.min(slice.records.size + 50, MOST_CACHED_RECORDS / 2) });
    }
    this.#open.clear();
    this.#last = undefined;
  }

  #sliceAt(time: number): Slice {
    const minute = Math.floor(time / SLICE_MS);
    if (this.#last?.start === minute * SLICE_MS) return this.#last;
    this.#last = this.#open.get(minute) ?? this.#cached.get(minute) ?? this.#read(minute * SLICE_MS);
    this.#open.set(minute, this.#last);
    return this.#last;
  }

  #read(start: number): Slice {
    const rows = this.#connection.prepare<{ records: Buffer }>('SELECT records FROM seen WHERE time = ?').all(start);
    const records = new RecordSet();
    for (const row of rows) records.read(row.records);
    const saved = records.size;
    // Until the upgrade is done, the table may have an earlier format's fingerprints for this minute.
    if (this.#connection.prepare('DELETE FROM old_minutes WHERE time = ?').run(start).changes > 0) {
      const chunks = this.#connection.prepare<{ id: number; signal: Signal }>(CHUNKS).all(start, start + SLICE_MS);
      for (const { time, fingerprint } of chunks.flatMap(({ id, signal }) =>
        entriesIn(signal, readChunk(this.#connection, id)),
      )) {
        if (time >= start && time < start + SLICE_MS) records.add(time - start, fingerprint);
      }
    }
    return { start, records, saved, rows: rows.length, hasRemovals: false };
  }
}
