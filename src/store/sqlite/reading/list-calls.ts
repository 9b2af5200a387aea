import { type RawBuilder, sql } from 'kysely';
import type { TeamOf } from '../../../calls/person.ts';
import type { CallPage, Selection, StoredCall } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { allOf, rowConditions } from './conditions.ts';

type Figure = number | null;
type Text = string | null;
type Row = [number, number, number, Figure, Figure, Figure, string, Text, Text, Text, Text, Text, Text];

const BATCH = 2000;

export function listCalls(
  connection: Connection,
  lookups: Lookups,
  teamOf: TeamOf,
  selection: Selection,
  page: CallPage,
): StoredCall[] {
  const { sort, descending, after, limit } = page;
  const terms = [sql.ref(`f.${sort}`), sql`f.key`, sql`coalesce(s.session_id, '')`];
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
  return connection.arrays<Row>(queryFile('sqlite/calls', { where: allOf(where), order, limit })).map((row) => {
    const [
      time,
      originId,
      traits,
      wait_ms,
      execution_ms,
      duration_ms,
      key,
      session_id,
      trace_id,
      agent_id,
      parent_agent_id,
      command,
      facts,
    ] = row;
    const origin = lookups.origins.get(originId);
    return {
      time,
      origin,
      traits: lookups.traits.get(traits),
      trace_id,
      agent_id,
      parent_agent_id,
      wait_ms,
      execution_ms,
      duration_ms,
      command,
      facts,
      session_id,
      key,
      team: teamOf(origin),
    };
  });
}

export function* scanCalls(
  connection: Connection,
  lookups: Lookups,
  teamOf: TeamOf,
  selection: Selection,
): Generator<StoredCall[]> {
  let after: CallPage['after'];
  for (;;) {
    const calls = listCalls(connection, lookups, teamOf, selection, {
      sort: 'time',
      descending: false,
      limit: BATCH,
      after,
    });
    const last = calls.at(-1);
    if (last) yield calls;
    if (!last || calls.length < BATCH) return;
    after = [last.time, last.key, last.session_id ?? ''];
  }
}
