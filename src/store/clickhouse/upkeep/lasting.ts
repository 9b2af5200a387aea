import { sql } from 'kysely';
import type { Lasting, SealedDay, StoredDocument } from '../../contract.ts';
import { holdsEarlierRecords, retentionMidway } from '../../refused-entries.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { inRange } from '../archive.ts';
import { slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { changeState, readState } from '../state.ts';

const hasRecords = async (connection: Connection, from: number, to: number) =>
  (await connection.value(sql`SELECT count() FROM records WHERE ${inRange({ from, to })}`)) > 0;

export async function readLasting(connection: Connection): Promise<Lasting> {
  const { watermark } = await readState(connection);
  if (await hasRecords(connection, 0, watermark)) throw retentionMidway();
  return {
    watermark,
    sealedDays: await connection.rows<SealedDay>(
      sql`SELECT day, groups, tallies FROM sealed_days FINAL WHERE day < ${watermark / DAY} ORDER BY day`,
      { blobs: ['tallies'] },
    ),
    documents: await connection.rows<StoredDocument>(
      sql`SELECT kind, id, body FROM documents FINAL WHERE body IS NOT NULL`,
    ),
  };
}

export async function restore(connection: Connection, { watermark, sealedDays, documents }: Lasting): Promise<void> {
  const state = await readState(connection);
  if (watermark > state.watermark) {
    if (await hasRecords(connection, state.watermark, watermark)) throw holdsEarlierRecords();
    await changeState(connection, { closed: Math.max(watermark, state.closed), watermark });
  }
  const held = await connection.rows<{ key: string }>(
    sql`SELECT toString(day) AS key FROM sealed_days UNION ALL SELECT concat(kind, ' ', id) FROM documents`,
  );
  const taken = new Set(held.map(({ key }) => key));
  const days = sealedDays.filter(({ day }) => !taken.has(`${day}`));
  for (const slice of slices(days, 32)) await connection.insert('sealed_days', slice);
  const missing = documents.filter(({ kind, id }) => !taken.has(`${kind} ${id}`));
  for (const slice of slices(missing, 500)) await connection.insert('documents', slice);
}
