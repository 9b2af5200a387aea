import { type RawBuilder, sql } from 'kysely';
import { DETAIL_NAMES } from '../../../calls/fields.ts';
import type { TeamOf } from '../../../calls/person.ts';
import { blankRows } from '../../../runtime/blank-row.ts';
import type { CallPage, Selection, StoredCall } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Connection } from '../connection.ts';
import { ID, TIME } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { allOf, rowConditions } from './conditions.ts';
import { callsByDay } from './fact-scan.ts';

type Row = [time: number, origin: number, traits: number, key: string, session: string | null, ...details: unknown[]];

const details = sql.join(DETAIL_NAMES.map((name) => sql.ref(`f.${name}`)));
const NO_CALL = blankRows(['time', 'origin', 'traits', 'key', 'session_id', 'team', ...DETAIL_NAMES])();

const BATCH = 2000;

const termsOf = (sort: CallPage['sort']) => [sql.ref(`f.${sort}`), sql`f.key`, sql`coalesce(s.session_id, '')`];

export function listCalls(
  connection: Connection,
  lookups: Lookups,
  teamOf: TeamOf,
  selection: Selection,
  page: CallPage,
): StoredCall[] {
  const { sort, descending, after, limit } = page;
  const terms = termsOf(sort);
  // Narrowing the range itself lets the index on time start at the cursor.
  const narrowed =
    after && sort === 'time'
      ? descending
        ? { to: Math.min(selection.to, after[0] + 1) }
        : { from: Math.max(selection.from, after[0]) }
      : {};
  const where: RawBuilder<unknown>[] = [
    ...rowConditions('calls', { ...selection, ...narrowed }),
    sql`${terms[0]} IS NOT NULL`,
  ];
  // Only the Claude SDK's calls have facts, and they have an index of their own.
  if (selection.filters.some(({ dimension, values }) => dimension === 'environment' && !values.includes('local'))) {
    where.push(sql`f.facts IS NOT NULL`);
  }
  if (after) where.push(sql`(+${sql.join(terms)}) ${sql.raw(descending ? '<' : '>')} (${sql.join(after)})`);
  const order = sql.join(terms.map((term) => (descending ? sql`${term} DESC` : term)));
  return readCalls(connection, lookups, teamOf, { where: allOf(where), order, limit });
}

function readCalls(
  connection: Connection,
  lookups: Lookups,
  teamOf: TeamOf,
  which: Record<'where' | 'order' | 'limit', unknown>,
) {
  return connection.arrays<Row>(queryFile('sqlite/calls', { details, ...which })).map((row) => {
    const [time, originId, traits, key, session_id] = row;
    const origin = lookups.origins.get(originId);
    const call = {
      ...NO_CALL,
      time,
      origin,
      traits: lookups.traits.get(traits),
      key,
      session_id,
      team: teamOf(origin),
    };
    DETAIL_NAMES.forEach((name, index) => {
      if (row[5 + index] !== null) (call as Record<string, unknown>)[name] = row[5 + index];
    });
    return call as StoredCall;
  });
}

/** The blocks tell which calls are selected, and only those are read. */
export function* scanCalls(
  connection: Connection,
  lookups: Lookups,
  teamOf: TeamOf,
  selection: Selection,
): Generator<StoredCall[]> {
  for (const day of callsByDay(connection, lookups, selection)) {
    const found: [time: number, id: number][] = [];
    for (const { columns, rows } of day) {
      for (const row of rows) found.push([columns[TIME]?.[row] as number, columns[ID]?.[row] as number]);
    }
    found.sort((a, b) => a[0] - b[0]);
    while (found.length > 0) {
      const ids = JSON.stringify(found.splice(0, BATCH).map(([, id]) => id));
      const where = sql`f.id IN (SELECT value FROM json_each(${ids}))`;
      yield readCalls(connection, lookups, teamOf, { where, order: sql.join(termsOf('time')), limit: BATCH });
    }
  }
}
