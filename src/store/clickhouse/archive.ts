import { sql } from 'kysely';
import { RequestBuilder, type SourceBytes } from '../../otlp/protobuf/request-builder.ts';
import type { Signal } from '../../otlp/records.ts';
import type { Entry } from '../../sources/entry.ts';
import { entriesIn } from '../chunk-entries.ts';
import type { Chunk, Range } from '../contract.ts';
import { queryFile } from '../query-file.ts';
import { distinct, type Sql, slices } from './compile.ts';
import type { Connection } from './connection.ts';
import { windows } from './upkeep/windows.ts';

export const WINDOW_BYTES = 8 * 1024 * 1024;
const MINUTE = 60_000;

type RecordKey = Pick<Entry, 'time' | 'fingerprint'>;
type Row = RecordKey & { signal: Signal; replaces: number; resource: Buffer; scope: Buffer; bytes: Buffer };
/** With the fingerprint under which format 1 archived it. */
type Archived = Entry & { readonly replaces?: number };

export const OF_FIRST_FORMAT = sql`replaces = -1`;

export const recordId = ({ time, fingerprint }: RecordKey): string => `${time} ${fingerprint}`;
export const inRange = ({ from, to }: Range): Sql => sql`time >= ${from} AND time < ${to}`;

/** Entries from before `commandsBefore` must have lost their command text. They replace those that still have it. */
export function archive(connection: Connection, entries: readonly Archived[], commandsBefore: number): Promise<void> {
  const rows = entries.map(({ signal, name, time, fingerprint, origin, parts, source, bytes, replaces = 0 }) => ({
    signal,
    name,
    user: origin.user,
    time,
    fingerprint,
    replaces,
    is_commandless: Number(time < commandsBefore),
    parts: parts.length,
    children: parts.filter(({ key, parent }) => key === null && parent !== null).length,
    size: source.resourceBytes.length + source.scopeBytes.length + bytes.length,
    resource: source.resourceBytes,
    scope: source.scopeBytes,
    bytes,
  }));
  return connection.insert('records', rows);
}

/** Conditions that together select some records. */
const selecting = (records: readonly RecordKey[]): Sql[] =>
  slices(records).map((slice) => {
    const times = slice.map(({ time }) => time);
    return sql`${inRange({ from: Math.min(...times), to: Math.max(...times) + 1 })}
      AND intDiv(time, 60000) IN ${distinct(times.map((time) => Math.floor(time / MINUTE)))}
      AND fingerprint IN ${slice.map(({ fingerprint }) => fingerprint)}`;
  });

/** The `recordId` of each of these that a table has. */
export async function foundIn(
  connection: Connection,
  table: 'records' | 'retired',
  records: readonly RecordKey[],
): Promise<Set<string>> {
  const reads = selecting(records).map((where) =>
    connection.rows<RecordKey>(sql`SELECT time, fingerprint FROM ${sql.id(table)} WHERE ${where}`),
  );
  return new Set((await Promise.all(reads)).flat().map(recordId));
}

const readRecords = (connection: Connection, where: Sql) =>
  connection.rows<Row>(queryFile('clickhouse/records', { where }), { blobs: ['resource', 'scope', 'bytes'] });

/** Those of the selected records that are still archived under a fingerprint of format 1. */
export const firstFormatEntries = (connection: Connection, where: Sql) =>
  readEntries(connection, sql`${where} AND ${OF_FIRST_FORMAT}`);

/** Those of some records that are archived, by `recordId` and as they were archived. */
export async function asArchived(connection: Connection, records: readonly RecordKey[]): Promise<Map<string, Entry>> {
  const found = await Promise.all(selecting(records).map((where) => readEntries(connection, where)));
  return new Map(found.flat().map(({ replaces, ...entry }) => [recordId(entry), entry]));
}

async function readEntries(connection: Connection, where: Sql): Promise<Required<Archived>[]> {
  const rows = await readRecords(connection, where);
  return rows.flatMap(({ signal, fingerprint, resource, scope, bytes }) => {
    const builder = new RequestBuilder(resource.length + scope.length + bytes.length + 64);
    builder.add({ resourceBytes: resource, scopeBytes: scope }, bytes);
    return entriesIn(signal, builder.finish()).map((entry) => ({ ...entry, replaces: fingerprint }));
  });
}

/** The archived records of a range, each once, a window at a time from the newest on. */
export async function* archiveWindows(connection: Connection, range: Range, only = sql`1`): AsyncGenerator<Chunk[]> {
  const where = (each: Range) => sql`${inRange(each)} AND ${only}`;
  const survey = { table: 'records', where, most: WINDOW_BYTES, weight: sql`size`, descending: true };
  for await (const window of windows(connection, survey, range)) {
    const found = await readRecords(connection, where(window));
    const replaced = new Set(found.map(({ time, replaces }) => recordId({ time, fingerprint: replaces })));
    const rows = found.filter((row) => row.replaces >= 0 || !replaced.has(recordId(row)));
    const last = rows.reduce((latest, { time }) => Math.max(latest, time), 0);
    const builders = new Map<Signal, RequestBuilder>();
    let source: SourceBytes | undefined;
    for (const { signal, resource, scope, bytes } of rows) {
      if (!(source && resource.equals(source.resourceBytes) && scope.equals(source.scopeBytes))) {
        source = { resourceBytes: resource, scopeBytes: scope };
      }
      if (!builders.has(signal)) builders.set(signal, new RequestBuilder());
      builders.get(signal)?.add(source, bytes);
    }
    yield [...builders].map(([signal, builder]) => ({ signal, last, request: builder.finish() }));
  }
}
