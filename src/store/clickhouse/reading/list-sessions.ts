import { sql } from 'kysely';
import { isOfOrigin } from '../../../calls/dimensions.ts';
import type { Origin } from '../../../calls/origin.ts';
import type { Filter, Selection, StoredSession } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Connection } from '../connection.ts';
import { labelsOf, ORIGIN_COLUMNS, originColumns, originOfKey } from '../format/origin-columns.ts';
import { allOf, factsWhere, filterSql } from './conditions.ts';
import type { CallSource } from './list-calls.ts';

const onOrigin = (filters: readonly Filter[]) => filters.filter(({ dimension }) => isOfOrigin(dimension));

/** Sessions active in the range whose own origin and id the filters select. */
function activeSessions(generation: number, { from, to, filters }: Selection) {
  const named = filters.filter(({ dimension }) => dimension === 'session_id');
  return queryFile('clickhouse/active-sessions', {
    generation,
    from: Math.ceil(from),
    to: Math.ceil(to),
    named: allOf(named.map(filterSql)),
    columns: sql.join(
      ORIGIN_COLUMNS.map((name, at) => sql`JSONExtractString(first_origin, ${at + 1}) AS ${sql.id(name)}`),
    ),
    where: allOf(onOrigin(filters).map(filterSql)),
  });
}

export async function listSessions(
  { connection, generation, teamOf }: CallSource,
  selection: Selection,
  limit: number,
  after?: Pick<StoredSession, 'start' | 'session_id'>,
): Promise<StoredSession[]> {
  const where = [];
  const filters = selection.filters.filter(({ dimension }) => !isOfOrigin(dimension));
  if (filters.some(({ dimension }) => dimension !== 'session_id') || selection.search !== undefined) {
    const ofCalls = factsWhere(generation, { ...selection, filters });
    where.push(sql`session_id GLOBAL IN (SELECT session_id FROM calls FINAL WHERE ${ofCalls})`);
  }
  if (after) where.push(sql`(start, session_id) < (${Math.floor(after.start)}, ${after.session_id})`);
  const rows = await connection.rows<{ session_id: string; start: number; end: number; first_origin: string }>(
    queryFile('clickhouse/sessions', { sessions: activeSessions(generation, selection), where: allOf(where), limit }),
  );
  return rows.map(({ first_origin, ...session }) => {
    const origin = originOfKey(first_origin);
    return { ...session, origin, team: teamOf(origin) };
  });
}

export async function listSenders(connection: Connection, generation: number, { from, to, ...rest }: Selection) {
  const filters = onOrigin(rest.filters);
  const rows = await connection.rows<Record<keyof Origin, string> & { last: number }>(
    queryFile('clickhouse/senders', {
      origin: originColumns,
      sessions: activeSessions(generation, { from, to, filters }),
      where: factsWhere(generation, { from, to, filters }),
    }),
  );
  return rows.map((row) => ({ origin: labelsOf(row, ORIGIN_COLUMNS) as Origin, last: row.last }));
}
