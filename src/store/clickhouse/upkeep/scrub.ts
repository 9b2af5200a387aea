import { sql } from 'kysely';
import { type Entry, entryOf } from '../../../sources/entry.ts';
import type { Privacy } from '../../../sources/privacy/privacy.ts';
import { Scrubber } from '../../../sources/privacy/scrubber.ts';
import { eachRecord } from '../../chunk-entries.ts';
import { ALL_TIME } from '../../contract.ts';
import { archive, archiveWindows } from '../archive.ts';
import type { Connection } from '../connection.ts';
import { readState } from '../state.ts';

const NOTHING = new Uint8Array();

/**
 * Makes each archived record what it would be if it arrived today. A later row replaces an earlier one, so a record
 * whose fingerprint moves leaves an empty row behind, and those go in one removal.
 */
export async function scrubArchive(connection: Connection, privacy: Privacy): Promise<void> {
  const scrubber = new Scrubber(privacy);
  for await (const chunks of archiveWindows(connection, ALL_TIME)) {
    const changed: Entry[] = [];
    const emptied: Entry[] = [];
    for (const { signal, request } of chunks) {
      eachRecord(signal, request, (record, name) => {
        const scrubbed = scrubber.scrub(record, name);
        if (scrubbed === record) return;
        const [before, after] = [entryOf(record, name), entryOf(scrubbed, name)];
        changed.push(after);
        if (before.fingerprint !== after.fingerprint)
          emptied.push({
            ...before,
            parts: [],
            bytes: NOTHING,
            source: { resourceBytes: NOTHING, scopeBytes: NOTHING },
          });
      });
    }
    const { commandsBefore } = await readState(connection);
    for (const entries of [changed, emptied]) await archive(connection, entries, commandsBefore);
  }
  await connection.merge('records');
  await connection.remove('records', sql`size = 0`);
}
