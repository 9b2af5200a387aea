import { sql } from 'kysely';
import type { OtlpRecord, Signal } from '../../../otlp/records.ts';
import { type Entry, entryOf } from '../../../sources/entry.ts';
import { eachRecord } from '../../chunk-entries.ts';
import type { Range } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Connection } from '../connection.ts';
import { readChunk, replaceChunk } from '../writing/archive.ts';

export function chunksIn(connection: Connection, range: Range, where = sql`1`) {
  return connection.all<{ id: number; signal: Signal; last: number }>(queryFile('sqlite/chunks', { ...range, where }));
}

/**
 * Passes each record of the chunks that reach into a range through `edit`, which returns it, a changed copy, or null
 * to remove it. `mayChange` can rule a chunk out by its bytes.
 */
export function editArchive(
  connection: Connection,
  range: Range,
  edit: (record: OtlpRecord, entry: Entry) => OtlpRecord | null,
  mayChange: (request: Buffer) => boolean = () => true,
): void {
  for (const { id, signal } of chunksIn(connection, range)) {
    const request = readChunk(connection, id) as Buffer;
    if (!mayChange(request)) continue;
    const kept: Entry[] = [];
    let isChanged = false;
    eachRecord(signal, request, (record, name) => {
      const entry = entryOf(record, name);
      const edited = edit(record, entry);
      isChanged ||= edited !== record;
      if (edited) kept.push(edited === record ? entry : entryOf(edited, name));
    });
    if (isChanged) replaceChunk(connection, id, kept);
  }
}
