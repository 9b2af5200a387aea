import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { entriesIn } from '../../chunk-entries.ts';
import { ALL_TIME, type ErasedRecord, type Erasure } from '../../contract.ts';
import { isIn, recordKey, scopesOf } from '../../erasure.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { archiveWindows } from '../archive.ts';
import { distinct, type Sql, slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { readRoster, saveRoster } from '../roster.ts';
import { readState } from '../state.ts';
import { derive } from '../writing/derive.ts';
import { markChanged } from '../writing/rollups.ts';
import { cancelRebuild } from './rebuild.ts';

/** ClickHouse keeps the text of each removal, so it is given digests and not the ids. */
function isAnyOf(value: Sql, texts: readonly string[]): Sql {
  if (texts.length === 0) return sql`0`;
  return sql`lower(hex(SHA256(${value}))) IN ${texts.map((text) => createHash('sha256').update(text).digest('hex'))}`;
}

/** The archive goes last, so that this can be repeated if it is cut short. */
export async function forget(connection: Connection, erasure: Erasure): Promise<void> {
  const { users } = erasure;
  const records = erasure.records.flat();
  await cancelRebuild(connection);
  const state = await readState(connection);
  const scopes = scopesOf(erasure);
  const sessions = scopes.flatMap(({ session }) => session ?? []);
  const loose = scopes.flatMap(({ session, user }) => (session === null ? [user ?? ''] : []));
  const ofScopes = [
    sql`session_id = '' AND ${isAnyOf(sql`user`, loose)}`,
    ...slices(sessions, 1000).map((slice) => isAnyOf(sql`session_id`, slice)),
  ];

  await removeRecords(connection, 'pieces', records, users);
  for (const table of ['calls', 'usage', 'unmatched_usage', 'sessions'])
    await connection.remove(
      table,
      sql.join(
        ofScopes.map((each) => sql`(${each})`),
        sql` OR `,
      ),
    );
  const erased = new Set(records.map(recordKey));
  for (const scope of scopes.filter(({ isShared }) => isShared)) {
    const only = sql`position(concat(resource, bytes), ${scope.session ?? ''}) > 0`;
    for await (const chunks of archiveWindows(
      connection,
      { ...ALL_TIME, from: Math.max(scope.from, state.watermark) },
      only,
    )) {
      const entries = chunks.flatMap(({ signal, request }) => entriesIn(signal, request));
      await derive(
        connection,
        state.generation,
        state,
        entries.filter((entry) => isIn(scope, entry) && !erased.has(recordKey(entry))),
      );
    }
  }
  // A call's day may be that before its record's.
  const days = records.flatMap(({ time }) => [Math.floor(time / DAY), Math.floor(time / DAY) - 1]);
  await markChanged(connection, state.generation.id, distinct(days));

  const roster = [...(await readRoster(connection))];
  await saveRoster(connection, new Map(roster.filter(([user]) => !users.includes(user))));
  await connection.remove('roster', sql`arrayExists(user -> ${isAnyOf(sql`user`, users)}, users)`);
  await removeRecords(connection, 'records', records, users);
}

/** Each removal rewrites files, so those of a user who is the person alone go in one. */
async function removeRecords(
  connection: Connection,
  table: string,
  records: readonly ErasedRecord[],
  users: readonly string[],
) {
  for (const slice of slices(records.filter(({ user }) => user === null || !users.includes(user)))) {
    const [times, fingerprints] = [slice.map(({ time }) => time), slice.map(({ fingerprint }) => fingerprint)];
    await connection.remove(table, sql`time IN ${times} AND fingerprint IN ${fingerprints}`);
  }
  await connection.remove(table, isAnyOf(sql`user`, users));
}
