import { sql } from 'kysely';
import { FIELD_NAMES } from '../../../calls/fields.ts';
import type { Origin } from '../../../calls/origin.ts';
import type { TeamOf } from '../../../calls/person.ts';
import type { CallPage, Range, Selection, StoredCall } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { ABSENT } from '../../tallies/sums.ts';
import type { Connection } from '../connection.ts';
import { callOfColumns, columnOf } from '../format/call-columns.ts';
import { labelsOf, ORIGIN_COLUMNS, originColumns } from '../format/origin-columns.ts';
import { windows } from '../upkeep/windows.ts';
import { factsWhere } from './conditions.ts';

type Row = Record<keyof Origin | 'session_id' | 'key', string>;

const fields = sql.join(FIELD_NAMES.map((name) => sql.id(columnOf(name))));

const SCAN_BATCH = 10_000;
/** A page by time is looked for among this many calls at once, and not in the whole range. */
const PAGE_WINDOW = 200_000;

export interface CallSource {
  readonly connection: Connection;
  readonly generation: number;
  readonly teamOf: TeamOf;
}

export async function listCalls(source: CallSource, selection: Selection, page: CallPage): Promise<StoredCall[]> {
  const { sort, descending, after, limit } = page;
  if (sort !== 'time') return readCalls(source, selection, page);
  const range = { from: selection.from, to: selection.to };
  if (after && descending) range.to = Math.min(range.to, Math.floor(after[0]) + 1);
  if (after && !descending) range.from = Math.max(range.from, Math.floor(after[0]));
  let calls: StoredCall[] = [];
  for await (const window of callWindows(source, { ...selection, ...range }, PAGE_WINDOW, descending)) {
    calls = calls.concat(await readCalls(source, window, { ...page, limit: limit - calls.length }));
    if (calls.length >= limit) break;
  }
  return calls;
}

export async function* streamCalls(source: CallSource, selection: Selection): AsyncGenerator<StoredCall[]> {
  for await (const window of callWindows(source, selection, SCAN_BATCH, false)) {
    const calls = await readCalls(source, window, { sort: 'time', descending: false, limit: Number.MAX_SAFE_INTEGER });
    if (calls.length > 0) yield calls;
  }
}

export async function* callWindows(source: CallSource, selection: Selection, most: number, descending: boolean) {
  const within = ({ from, to }: Range) => ({ ...selection, from, to });
  const where = (range: Range) => factsWhere(source.generation, within(range));
  for await (const range of windows(source.connection, { table: 'calls', where, most, descending }, selection)) {
    yield within(range);
  }
}

async function readCalls({ connection, generation, teamOf }: CallSource, selection: Selection, page: CallPage) {
  const { sort, descending, after, limit } = page;
  const value = sql.id(columnOf(sort));
  const terms = [value, sql`key`, sql`session_id`];
  let where = sql`${factsWhere(generation, selection)} AND ${value} != ${ABSENT}`;
  if (after) {
    const cursor = [Math.round(after[0] * (sort === 'time' ? 1 : 1000)), after[1], after[2]];
    where = sql`${where} AND (${sql.join(terms)}) ${sql.raw(descending ? '<' : '>')} (${sql.join(cursor)})`;
  }
  const order = sql.join(terms.map((term) => (descending ? sql`${term} DESC` : term)));
  const rows = await connection.rows<Row>(
    queryFile('clickhouse/calls', { origin: originColumns, fields, where, order, limit }),
  );
  const origins = new Map<string, Origin>();
  return rows.map((row): StoredCall => {
    const id = JSON.stringify(ORIGIN_COLUMNS.map((name) => row[name]));
    const origin = origins.get(id) ?? (labelsOf(row, ORIGIN_COLUMNS) as Origin);
    origins.set(id, origin);
    return { ...callOfColumns(row, origin), session_id: row.session_id || null, key: row.key, team: teamOf(origin) };
  });
}
