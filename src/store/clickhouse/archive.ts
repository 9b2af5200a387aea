import { sql } from 'kysely';
import { RequestBuilder, type SourceBytes } from '../../otlp/protobuf/request-builder.ts';
import type { Signal } from '../../otlp/records.ts';
import type { Entry } from '../../sources/entry.ts';
import type { Chunk, Range } from '../contract.ts';
import { queryFile } from '../query-file.ts';
import { distinct, type Sql, slices } from './compile.ts';
import type { Connection } from './connection.ts';
import { windows } from './upkeep/windows.ts';

const WINDOW_BYTES = 8 * 1024 * 1024;
const MINUTE = 60_000;

type RecordKey = Pick<Entry, 'time' | 'fingerprint'>;
type Row = { signal: Signal; time: number; resource: Buffer; scope: Buffer; bytes: Buffer };

export const recordId = ({ time, fingerprint }: RecordKey): string => `${time} ${fingerprint}`;
export const inRange = ({ from, to }: Range): Sql => sql`time >= ${from} AND time < ${to}`;

/** Entries from before `commandsBefore` must have lost their command text. They replace those that still have it. */
export function archive(connection: Connection, entries: readonly Entry[], commandsBefore: number): Promise<void> {
  const rows = entries.map(({ signal, name, time, fingerprint, origin, parts, source, bytes }) => ({
    signal,
    name,
    user: origin.user,
    time,
    fingerprint,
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

/** The `recordId` of each of these that a table has. */
export async function foundIn(
  connection: Connection,
  table: 'records' | 'retired',
  records: readonly RecordKey[],
): Promise<Set<string>> {
  const reads = slices(records).map((slice) => {
    const times = slice.map(({ time }) => time);
    return connection.rows<RecordKey>(sql`SELECT time, fingerprint FROM ${sql.id(table)}
      WHERE ${inRange({ from: Math.min(...times), to: Math.max(...times) + 1 })}
        AND intDiv(time, 60000) IN ${distinct(times.map((time) => Math.floor(time / MINUTE)))}
        AND fingerprint IN ${slice.map(({ fingerprint }) => fingerprint)}`);
  });
  return new Set((await Promise.all(reads)).flat().map(recordId));
}

/** The archived records of a range, each once, a window at a time from the newest on. */
export async function* archiveWindows(connection: Connection, range: Range, only = sql`1`): AsyncGenerator<Chunk[]> {
  const where = (each: Range) => sql`${inRange(each)} AND ${only}`;
  const survey = { table: 'records', where, most: WINDOW_BYTES, weight: sql`size`, descending: true };
  for await (const window of windows(connection, survey, range)) {
    const rows = await connection.rows<Row>(queryFile('clickhouse/records', { where: where(window) }), {
      blobs: ['resource', 'scope', 'bytes'],
    });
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
