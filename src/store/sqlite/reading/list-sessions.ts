import { sql } from 'kysely';
import type { Selection, StoredSession } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Connection } from '../connection.ts';
import { allOf, conditionsAt, isAmong, isAnyOf, placeOf, rowConditions } from './conditions.ts';

type Row = Pick<StoredSession, 'session_id' | 'start' | 'end'> & { origin: number };

export function listSessions(
  connection: Connection,
  selection: Selection,
  limit: number,
  after?: Pick<StoredSession, 'start' | 'session_id'>,
): Row[] {
  const where = isAmong('s.origin', 'origins', conditionsAt('origin', 'calls', selection));
  const ofCalls = [];
  for (const filter of selection.filters) {
    if (filter.dimension === 'session_id') where.push(isAnyOf(sql`s.session_id`, filter.values));
    else if (placeOf('calls', filter.dimension) !== 'origin') ofCalls.push(filter);
  }
  if (ofCalls.length > 0 || selection.search !== undefined) {
    const conditions = rowConditions('calls', { ...selection, filters: ofCalls }, sql`+f.time`);
    where.push(sql`EXISTS (SELECT 1 FROM calls f WHERE f.session = s.id AND ${allOf(conditions)})`);
  }
  if (after) where.push(sql`(s.first_time, s.session_id) < (${after.start}, ${after.session_id})`);
  return connection.all(
    queryFile('sqlite/sessions', { from: selection.from, to: selection.to, where: allOf(where), limit }),
  );
}

export function listSenders(connection: Connection, selection: Selection): { origin: number; last: number }[] {
  const where = allOf(isAmong('f.origin', 'origins', conditionsAt('origin', 'calls', selection)));
  return connection.all(queryFile('sqlite/senders', { from: selection.from, to: selection.to, where }));
}
