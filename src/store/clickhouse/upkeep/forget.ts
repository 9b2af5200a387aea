import { createHash } from 'node:crypto';
import { sql } from 'kysely';
import { Person } from '../../../sources/privacy/personal-ids.ts';
import { eachRecord } from '../../chunk-entries.ts';
import { ALL_TIME, type Range } from '../../contract.ts';
import { archiveWindows, inRange } from '../archive.ts';
import { type Sql, slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { readRoster, saveRoster } from '../roster.ts';
import { readState, type State } from '../state.ts';
import { joinPieces, saveFacts } from '../writing/derive.ts';
import { readPieces, withLinked } from '../writing/linked-pieces.ts';
import { changedDays, markChanged } from '../writing/rollups.ts';
import { cancelRebuild } from './rebuild.ts';
import { windows } from './windows.ts';

/** ClickHouse keeps the text of each removal, so it is given digests and not the ids. */
function isAnyOf(value: Sql, texts: readonly string[]): Sql {
  return sql`lower(hex(SHA256(${value}))) IN ${texts.map((text) => createHash('sha256').update(text).digest('hex'))}`;
}

/**
 * Removes a person from every table. A record is theirs if its `user` is one of their ids, and every derived row has
 * that column. The archive goes last, so that this can be repeated if it is cut short.
 */
export async function forget(connection: Connection, named: readonly string[]) {
  if (named.length === 0) return { records: 0, ids: [] };
  const ids = await learnIds(connection, named);
  const isTheirs = isAnyOf(sql`user`, ids);
  const records = await connection.value(sql`SELECT count() FROM records FINAL WHERE ${isTheirs}`);
  await cancelRebuild(connection);
  const state = await readState(connection);

  await rejoinShared(connection, state, ids, isTheirs);
  for (const table of ['calls', 'usage', 'sessions', 'pieces']) await connection.remove(table, isTheirs);

  const lowered = ids.map((id) => id.toLowerCase());
  const roster = [...(await readRoster(connection))];
  await saveRoster(connection, new Map(roster.filter(([user]) => !lowered.includes(user))));
  await connection.remove('roster', sql`arrayExists(user -> ${isAnyOf(sql`user`, lowered)}, users)`);
  await connection.remove('records', isTheirs);
  const days = await changedDays(connection, state.generation.id, ALL_TIME);
  await markChanged(
    connection,
    state.generation.id,
    days.map(({ day }) => day),
  );
  return { records, ids };
}

async function learnIds(connection: Connection, named: readonly string[]): Promise<string[]> {
  const person = new Person(named);
  const lowered = named.map((id) => id.toLowerCase());
  const mentions = (column: string) => sql`multiSearchAnyCaseInsensitive(${sql.id(column)}, ${[...named, ...lowered]})`;
  const where = sql`(lowerUTF8(user) IN ${lowered} OR ${mentions('bytes')} OR ${mentions('resource')})`;
  for await (const chunks of archiveWindows(connection, ALL_TIME, where)) {
    for (const { signal, request } of chunks) eachRecord(signal, request, (record) => person.learn(record));
  }
  return [...person.ids];
}

/** A call or request that also has a piece from somebody else, or from nobody, is joined again from what is left. */
async function rejoinShared(connection: Connection, state: State, ids: string[], isTheirs: Sql) {
  const { generation } = state;
  const where = (range: Range) => sql`generation = ${generation.id} AND ${inRange(range)} AND ${isTheirs}`;
  for await (const window of windows(connection, { table: 'pieces', where, most: 10_000 }, ALL_TIME)) {
    const linked = await withLinked(connection, generation.id, await readPieces(connection, where(window)));
    const others = linked.filter(({ origin }) => origin.user === null || !ids.includes(origin.user));
    const shared = joinPieces(generation, state, await withLinked(connection, generation.id, others));
    for (const [table, rows] of Object.entries(shared)) {
      for (const slice of slices(rows, 1000)) {
        const keys = slice.map(({ session_id, key }) => `${session_id ?? ''}\n${key}`);
        await connection.remove(table, isAnyOf(sql`concat(session_id, '\\n', key)`, keys));
      }
    }
    await saveFacts(connection, joinPieces(generation, state, others));
  }
}
