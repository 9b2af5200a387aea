import { sql } from 'kysely';
import type { Summary } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Connection } from '../connection.ts';

/** What some days hold. Those of different days add up. */
export interface Census {
  readonly records: Summary['records'];
  /** Parts that only a parent span can place, less those that calls have. A call may have some of another day. */
  readonly unjoined: number;
}

export async function countRecords(connection: Connection, generation: number, days: number[]): Promise<Census> {
  const rows = await connection.rows<Summary['records'][number] & { orphanable: number }>(
    queryFile('clickhouse/archived-records', { days }),
  );
  const joined = await connection.value(
    sql`SELECT sum(children) FROM calls FINAL WHERE generation = ${generation} AND day IN ${days} AND NOT is_gone`,
  );
  return {
    records: rows.map(({ orphanable, ...counted }) => counted),
    unjoined: rows.reduce((sum, { orphanable }) => sum + orphanable, 0) - joined,
  };
}
