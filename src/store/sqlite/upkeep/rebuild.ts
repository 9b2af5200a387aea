import type { JoinSettings } from '../../../calls/call.ts';
import type { Signal } from '../../../otlp/records.ts';
import type { Entry } from '../../../sources/entry.ts';
import { entriesIn } from '../../chunk-entries.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { Lookups } from '../format/lookup-table.ts';
import { readChunk } from '../writing/archive.ts';
import { derive } from '../writing/derivation.ts';
import { staleDays, summarise } from '../writing/summarise.ts';
import { removeHour } from './prune.ts';

export const DERIVED_TABLES = [
  'part_fields',
  'origins',
  'traits',
  'models',
  'sessions',
  'calls',
  'tool_spans',
  'waiting_parts',
  'usage',
  'unmatched_usage',
  'stale_hours',
  'blocks',
  'rollups',
];
const ENTRIES_AT_ONCE = 2000;

/** Runs inside the caller's transaction: readers see the old tables until it commits, and a kill keeps them. */
export function rebuild(connection: Connection, settings: Partial<JoinSettings> = {}): { records: number } {
  for (const [name, value] of Object.entries(settings)) connection.set(name, value);
  // If retention is midway through a day, only the old tables tell which later records belong to its sealed calls.
  const old = new Lookups(connection);
  while (removeHour(connection, old));
  for (const table of DERIVED_TABLES) connection.db.exec(`DELETE FROM ${table}`);
  clearCommandsAgain(connection);
  const lookups = new Lookups(connection);
  const watermark = connection.setting('watermark');
  let records = 0;
  let entries: Entry[] = [];
  const flush = () => {
    derive(connection, lookups, entries);
    records += entries.length;
    entries = [];
  };
  const chunks = connection
    .prepare<{ id: number; signal: Signal }>(
      'SELECT id, signal FROM archive INDEXED BY archive_by_name ORDER BY first_time',
    )
    .all();
  for (const { id, signal } of chunks) {
    for (const entry of entriesIn(signal, readChunk(connection, id) as Buffer))
      if (entry.time >= watermark) entries.push(entry);
    if (entries.length >= ENTRIES_AT_ONCE) flush();
  }
  flush();
  for (const day of staleDays(connection)) summarise(connection, lookups, day);
  return { records };
}

/** A call that was cleared of its command may have a later record that still holds it. */
export function clearCommandsAgain(connection: Connection): void {
  const cleared = connection.setting('commands_dropped_before');
  if (cleared > 0) connection.set('commands_dropped_before', cleared - DAY);
}
