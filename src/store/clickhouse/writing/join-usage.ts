import { sql } from 'kysely';
import type { Origin } from '../../../calls/origin.ts';
import { textHash } from '../../../calls/text-hash.ts';
import { countUnmatched, coverRange, dueRange } from '../../../calls/unmatched-usage.ts';
import {
  beginningOf,
  type Counted,
  mergeRequests,
  type Report,
  risesOf,
  unmatchedId,
  usageKey,
} from '../../../calls/usage.ts';
import { queryFile } from '../../query-file.ts';
import { slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { type Piece, type UsagePiece, usageGroup } from '../format/piece.ts';
import { factsWhere } from '../reading/conditions.ts';
import { factRows } from './fact-rows.ts';

type Row = Report & Origin & { session_id: string | null; scope: number };

/** A session or, without one, a person. */
const scopeOf = (session: string | null, user: string | null) => textHash(session || `@${user ?? ''}`);
const SCOPES_AT_ONCE = 500;

function rowOf(piece: UsagePiece): Row {
  const { usage, origin, session } = piece;
  const key = usageKey(usage, unmatchedId(usage, piece));
  return { ...usage, ...origin, key, session_id: session, scope: scopeOf(session, origin.user) };
}

function grouped<T, Key>(items: readonly T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

/**
 * Stores what `changed` pieces give or alter. `usage` has what counts, and `unmatched_usage` each report without a
 * request id. No piece that is linked to them may be missing.
 */
export async function saveUsage(
  connection: Connection,
  generation: number,
  pieces: readonly UsagePiece[],
  changed: ReadonlySet<Piece>,
  watermark: number,
): Promise<void> {
  const requests: object[] = [];
  const unmatched: (Row & { revision: number })[] = [];
  const matched: Row[] = [];
  const groups = grouped(pieces, (piece) =>
    usageGroup(piece) === null ? piece : `${piece.session} ${usageGroup(piece)}`,
  );
  for (const members of groups.values()) {
    const fresh = members.filter((piece) => changed.has(piece)).map(rowOf);
    const stored = members.filter((piece) => !changed.has(piece)).map(rowOf);
    const all = [...fresh, ...stored].sort((a, b) => (a.resource < b.resource ? -1 : 1));
    if (all[0]?.request_id) {
      matched.push(...all);
      const row = { ...all.reduce(mergeRequests), is_request: 1, priced: 0, revision: all.length };
      requests.push(
        ...factRows(
          generation,
          row,
          all.map(({ time }) => time),
        ),
      );
      continue;
    }
    // A writer who knows more points of a series finds a later one before this one.
    const first = all.reduce((earliest, { time }) => Math.min(earliest, time), Infinity);
    for (const row of all[0]?.total === null ? fresh : risesOf(fresh, stored, watermark))
      unmatched.push({ ...row, revision: row.time === first ? 0 : Math.floor(beginningOf(row)) });
  }
  await Promise.all([
    connection.insert('usage', requests),
    connection.insert(
      'unmatched_usage',
      unmatched.map((row) => ({ ...row, generation })),
    ),
  ]);

  const touched = [...matched, ...unmatched];
  // Sessions go first, since a person's usage includes theirs.
  const ofSessions = grouped(
    touched.filter(({ session_id }) => session_id !== null),
    ({ scope }) => scope,
  );
  for (const scopes of [ofSessions, grouped(touched, ({ user }) => scopeOf(null, user))]) {
    for (const slice of slices([...scopes], SCOPES_AT_ONCE)) await recount(connection, generation, slice);
  }
}

/** Rows carry the server's time from before the reading, so that those of the writer who saw most stay. */
async function recount(connection: Connection, generation: number, scopes: [number, Row[]][]) {
  const ranges = scopes.map(([, rows]) => {
    const times = rows.map(({ time }) => time).sort((a, b) => a - b);
    return dueRange(times[0] as number, times.at(-1) as number);
  });
  const revision = await connection.value(sql`SELECT toUnixTimestamp64Micro(now64(6))`);
  const slots = {
    scopes: scopes.map(([scope]) => scope),
    from: ranges.map(({ from }) => from),
    to: ranges.map(({ to }) => to),
  };
  const due = await connection.rows<Row>(queryFile('clickhouse/due-usage', { generation, ...slots }));
  if (due.length === 0) return;

  const dimension = due[0]?.session_id ? 'session_id' : 'user';
  const dueBy = grouped(due, (row) => row[dimension] || null);
  const covers = [...dueBy.values()].map(coverRange);
  const place = sql`indexOf(${[...dueBy.keys()].map((name) => name ?? '')}, ${sql.id(dimension)})`;
  const stored = await connection.rows<Counted & Row>(sql`SELECT * FROM usage FINAL
    WHERE ${factsWhere(generation, { ...coverRange(due), filters: [{ dimension, values: [...dueBy.keys()] }] })}
      AND time BETWEEN ${covers.map(({ from }) => from)}[${place}] AND ${covers.map(({ to }) => to)}[${place}]`);
  const storedBy = grouped(stored, (row) => row[dimension] || null);
  const rows = [...dueBy].flatMap(([name, reports]) => {
    const counted = new Map(countUnmatched(reports, storedBy.get(name) ?? []).map((row) => [row.key, row]));
    return reports.flatMap((report) => {
      const row = { is_request: 0, priced: 0, ...(counted.get(report.key) ?? report), revision };
      return factRows(generation, row, [], !counted.has(report.key));
    });
  });
  await connection.insert('usage', rows);
}
