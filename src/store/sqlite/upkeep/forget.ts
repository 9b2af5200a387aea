import { Person } from '../../../sources/privacy/personal-ids.ts';
import { eachRecord } from '../../chunk-entries.ts';
import { ALL_TIME } from '../../contract.ts';
import type { Connection } from '../connection.ts';
import { readChunk } from '../writing/archive.ts';
import { Seen } from '../writing/seen.ts';
import { chunksIn, editArchive } from './edit-archive.ts';
import { rebuild } from './rebuild.ts';

/** Learns all of a person's ids from one snapshot, which keeps no other process from writing. */
export function findPerson(connection: Connection, ids: readonly string[]): Person {
  const person = new Person(ids);
  connection.db.transaction(() => {
    for (const { id, signal } of chunksIn(connection, ALL_TIME)) {
      eachRecord(signal, readChunk(connection, id) as Buffer, (record) => person.learn(record));
    }
  })();
  return person;
}

/** Removes a person from the archive and the roster. Everything derived is then made again, so nothing can be missed. */
export function forget(connection: Connection, person: Person): { records: number; ids: string[] } {
  const ids = [...person.ids];
  // An id that was sent as a number does not stand in a chunk as text.
  const mayName = (request: Buffer) => ids.some((id) => !Number.isNaN(Number(id)) || request.includes(id));
  const seen = new Seen(connection);
  let records = 0;
  editArchive(
    connection,
    ALL_TIME,
    (record, { time, fingerprint }) => {
      if (!person.sent(record)) return record;
      seen.remove(time, fingerprint);
      records++;
      return null;
    },
    mayName,
  );
  seen.save();
  for (const id of ids) connection.prepare('DELETE FROM roster WHERE user = ?').run(id.toLowerCase());
  // A session that outlives its first records still has their origin.
  const isDerived = connection.prepare('SELECT 1 FROM origins WHERE user = ? COLLATE NOCASE');
  if (records > 0 || ids.some((id) => isDerived.get(id))) rebuild(connection, undefined);
  return { records, ids };
}
