import { sql } from 'kysely';
import type { OtlpRecord, Signal } from '../../../otlp/records.ts';
import { type Entry, entryOf } from '../../../sources/entry.ts';
import { eachRecord } from '../../chunk-entries.ts';
import type { Range } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Connection } from '../connection.ts';
import { LOOSE, LOOSE_PACKED, PACKED } from '../format/chunk-packing.ts';
import { readChunk, replaceChunk } from '../writing/archive.ts';

export interface ChunkInfo {
  readonly id: number;
  readonly signal: Signal;
  readonly first: number;
  readonly last: number;
  readonly records: number;
}

/** Returns the record, a changed copy, or null to remove it. */
type Edit = (record: OtlpRecord, entry: Entry) => OtlpRecord | null;

export function chunksIn(connection: Connection, range: Range, where = sql`1`, index = 'archive_by_name', limit = -1) {
  return connection.all<ChunkInfo>(queryFile('sqlite/chunks', { ...range, where, index: sql.id(index), limit }));
}

/** Enough for a page of events. */
const FIRST_CHUNKS = 64;

/** As `chunksIn`, but it lists the older chunks only for a reader who comes that far. */
export function* newestChunks(
  connection: Connection,
  range: Range,
  only?: { signal?: Signal; names?: readonly string[] },
) {
  const ofSignal = only?.signal ? sql`signal = ${only.signal}` : sql`1`;
  const anyPacking = sql`packed IN (${sql.raw([LOOSE, PACKED, LOOSE_PACKED].join())})`;
  const where = only?.names ? sql`${ofSignal} AND name IN (${sql.join(only.names)}) AND ${anyPacking}` : ofSignal;
  const index = only?.signal && !only.names ? 'archive_by_time' : 'archive_by_name';
  const first = chunksIn(connection, range, where, index, FIRST_CHUNKS);
  yield* first;
  if (first.length < FIRST_CHUNKS) return;
  const given = new Set(first.map(({ id }) => id));
  yield* chunksIn(connection, range, where, index).filter(({ id }) => !given.has(id));
}

/** Edits each record of the chunks that reach into a range. */
export function editArchive(connection: Connection, range: Range, edit: Edit): void {
  for (const chunk of chunksIn(connection, range)) editChunk(connection, chunk, edit);
}

export function editChunk(connection: Connection, { id, signal }: ChunkInfo, edit: Edit): void {
  // Outside a transaction, its number may have gone to another chunk.
  if (!connection.row('SELECT 1 FROM archive WHERE id = ? AND signal = ?', id, signal)) return;
  const kept: Entry[] = [];
  let isChanged = false;
  eachRecord(signal, readChunk(connection, id), (record, name) => {
    const entry = entryOf(record, name);
    const edited = edit(record, entry);
    isChanged ||= edited !== record;
    if (edited) kept.push(edited === record ? entry : entryOf(edited, name));
  });
  if (isChanged) replaceChunk(connection, id, kept);
}
