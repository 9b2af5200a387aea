import { setTimeout as sleep } from 'node:timers/promises';
import { ORIGIN_NAMES } from '../../../calls/dimensions.ts';
import type { Origin } from '../../../calls/origin.ts';
import { type Entry, entryOf } from '../../../sources/entry.ts';
import { recordTime } from '../../../sources/record-name.ts';
import { eachRecord, entriesIn } from '../../chunk-entries.ts';
import { ALL_TIME, type ErasedRecord, type Erasure } from '../../contract.ts';
import { isIn, recordKey, type Scope, scopesOf } from '../../erasure.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { readChunk } from '../writing/archive.ts';
import { Derivation, derive } from '../writing/derivation.ts';
import { staleDays, summarise } from '../writing/summarise.ts';
import type { Transactions } from '../writing/transactions.ts';
import { personScope } from '../writing/usage-writer.ts';
import { type ChunkInfo, chunksIn, editChunk } from './edit-archive.ts';
import { eraseFreeSpace } from './erase-free-space.ts';

const versionOf = ({ id, first, last, records }: ChunkInfo) => `${id} ${first} ${last} ${records}`;

/**
 * Removes a person in short transactions, between which the service writes. Whatever takes long only reads. The archive
 * goes after what was derived from it, so that this can be repeated if it is cut short.
 */
export async function forget(transactions: Transactions, erasure: Erasure): Promise<void> {
  const { connection } = transactions;
  const erased = new Set(erasure.records.flat().map(recordKey));
  const origins = new Set<number>();
  const scopes = scopesOf(erasure).map((scope) => ({ scope, staying: stayingIn(connection, scope, erased) }));
  for (const { staying } of scopes) staying();
  await transactions.inTurns(scopes, ({ scope, staying }, lookups) => {
    removeScope(connection, lookups, scope, origins);
    derive(connection, lookups, staying());
  });

  const sent = new Set<Origin>();
  for (const records of erasure.records) await removeRecords(connection, transactions, records, sent);
  const users = JSON.stringify(erasure.users);
  await transactions.inTurns([...sent], (origin, lookups) => origins.add(lookups.originId(origin)));
  await transactions.inTurns(erasure.users, (user) =>
    connection.prepare('DELETE FROM roster WHERE user = ?').run(user),
  );
  const unused = connection
    .prepare<{ id: number }>(
      `SELECT id FROM origins WHERE id IN (SELECT value FROM json_each(?)) OR user IN (SELECT value FROM json_each(?))
      EXCEPT SELECT origin FROM sessions EXCEPT SELECT origin FROM waiting_parts`,
    )
    .all(JSON.stringify([...origins]), users);
  await blankOrigins(connection, transactions, new Set(unused.map(({ id }) => id)), erasure.users);
  // Until they are made again, blocks keep the times of the removed rows and the hashes of their texts.
  await transactions.inTurns(staleDays(connection), (day, lookups) => summarise(connection, lookups, day));
  await eraseFreeSpace(transactions);
}

/** Returns what lists the entries that stay in a scope. It reads each chunk once, so that a second call is quick. */
function stayingIn(connection: Connection, scope: Scope, erased: ReadonlySet<string>): () => Entry[] {
  const read = new Map<string, Entry[]>();
  const stays = (entry: Entry) => isIn(scope, entry) && !erased.has(recordKey(entry));
  return () => {
    const watermark = connection.setting('watermark');
    return (scope.isShared ? chunksIn(connection, { ...ALL_TIME, from: scope.from }) : [])
      .flatMap((chunk) => {
        let entries = read.get(versionOf(chunk));
        if (!entries) {
          const request = readChunk(connection, chunk.id);
          entries = request.includes(scope.session ?? '') ? entriesIn(chunk.signal, request).filter(stays) : [];
          read.set(versionOf(chunk), entries);
        }
        return entries;
      })
      .filter(({ time }) => time >= watermark);
  };
}

/** Adds the origins of the rows that it removes to `origins`. */
function removeScope(connection: Connection, lookups: Lookups, { session, user }: Scope, origins: Set<number>): void {
  const id =
    session === null ? 0 : connection.row<[number]>('SELECT id FROM sessions WHERE session_id = ?', session)?.[0];
  if (id === undefined) return;
  const where = 'WHERE session = :id AND (:id > 0 OR origin IN (SELECT id FROM origins WHERE user IS :user))';
  const derivation = new Derivation(connection, lookups);
  for (const { key } of connection.prepare<{ key: string }>(`SELECT key FROM calls ${where}`).all({ id, user })) {
    for (const { kind, id: span, trace_id, origin } of derivation.calls.open(id, key).parts) {
      origins.add(lookups.originId(origin));
      if (kind === 'tool') connection.prepare('DELETE FROM tool_spans WHERE span = unhex(?)').run(`${trace_id}${span}`);
    }
  }
  for (const table of ['calls', 'usage', 'waiting_parts'] as const) {
    const remove = connection.prepare<{ time: number; origin: number }>(
      `DELETE FROM ${table} ${where} RETURNING time, origin`,
    );
    for (const { time, origin } of remove.all({ id, user })) {
      origins.add(origin);
      if (table !== 'waiting_parts') derivation.stale.mark(table, time);
    }
  }
  const unmatched = connection.prepare<{ origin: number }>(
    'DELETE FROM unmatched_usage WHERE scope = ? RETURNING origin',
  );
  for (const { origin } of unmatched.all(id || personScope(user))) origins.add(origin);
  const removed = connection.row<[number]>('DELETE FROM sessions WHERE id = ? RETURNING origin', id);
  if (removed) origins.add(removed[0]);
  derivation.stale.save(connection);
}

/** Adds the origins of the records to `origins`. */
async function removeRecords(
  connection: Connection,
  transactions: Transactions,
  records: readonly ErasedRecord[],
  origins: Set<Origin>,
) {
  const keys = new Set(records.map(recordKey));
  const times = new Set(records.map(({ time }) => time));
  const minutes = [...new Set(records.map(({ time }) => Math.floor(time / 60_000)))];
  const mayHold = ({ first, last }: ChunkInfo) =>
    minutes.some((minute) => minute * 60_000 <= last && (minute + 1) * 60_000 > first);
  const holds = ({ id, signal }: ChunkInfo) => {
    const request = readChunk(connection, id);
    // A damaged chunk may be theirs, and goes when it is edited.
    let isFound = request.length === 0;
    eachRecord(signal, request, (record, name) => {
      isFound ||= times.has(Math.floor(recordTime(record))) && keys.has(recordKey(entryOf(record, name)));
    });
    return isFound;
  };
  // The service joins small chunks meanwhile, so their records are looked for again in the new ones.
  for (const read = new Set<string>(); keys.size > 0; await sleep(0)) {
    const fresh = chunksIn(connection, ALL_TIME).filter((chunk) => !read.has(versionOf(chunk)) && mayHold(chunk));
    if (fresh.length === 0) return;
    for (const chunk of fresh) read.add(versionOf(chunk));
    await transactions.inTurns(fresh.filter(holds), (chunk, { seen }) => {
      editChunk(connection, chunk, (record, entry) => {
        if (!keys.delete(recordKey(entry))) return record;
        seen.remove(entry.time, entry.fingerprint);
        origins.add(entry.origin);
        return null;
      });
      seen.save();
    });
  }
}

/** An origin is emptied and not deleted, since the person's client may have just sent a call that refers to it. */
async function blankOrigins(
  connection: Connection,
  transactions: Transactions,
  ids: Set<number>,
  users: readonly string[],
) {
  const list = () => JSON.stringify([...ids]);
  const others = connection.prepare<{ user: string | null }>(
    'SELECT user FROM origins WHERE id IN (SELECT value FROM json_each(?))',
  );
  if (others.all(list()).some(({ user }) => user === null || !users.includes(user))) {
    const used = connection.prepare<{ origin: number }>(
      `SELECT origin FROM calls WHERE origin IN (SELECT value FROM json_each(:ids))
      UNION SELECT origin FROM usage WHERE origin IN (SELECT value FROM json_each(:ids))
      UNION SELECT origin FROM unmatched_usage WHERE origin IN (SELECT value FROM json_each(:ids))`,
    );
    for (const { origin } of used.all({ ids: list() })) ids.delete(origin);
  }
  const blank = `UPDATE origins SET hash = 0, resource = '{}', ${ORIGIN_NAMES.map((name) => `${name} = NULL`)} WHERE id = ?`;
  await transactions.inTurns([...ids], (id) => connection.prepare(blank).run(id));
}
