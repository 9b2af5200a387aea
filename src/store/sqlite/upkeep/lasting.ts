import { sql } from 'kysely';
import { ALL_TIME, type Lasting } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { holdsEarlierRecords, retentionMidway } from '../../refused-entries.ts';
import type { Connection } from '../connection.ts';
import { compress, decompress } from '../format/chunk-packing.ts';

export function readLasting(connection: Connection): Lasting {
  const watermark = connection.setting('watermark');
  if (connection.row('SELECT 1 FROM seen WHERE time < ?', watermark)) throw retentionMidway();
  const sealed = connection.arrays<[number, Buffer, Buffer]>(
    queryFile('sqlite/sealed-days', { first: 0, last: ALL_TIME.to }),
  );
  return {
    watermark,
    sealedDays: sealed.map(([day, groups, tallies]) => ({
      day,
      groups: decompress(groups).toString(),
      tallies: decompress(tallies),
    })),
    documents: connection.all(sql`SELECT kind, id, body FROM documents`),
  };
}

export function restore(connection: Connection, { watermark, sealedDays, documents }: Lasting): void {
  const own = connection.setting('watermark');
  if (watermark > own) {
    if (connection.row('SELECT 1 FROM seen WHERE time >= ? AND time < ?', own, watermark)) throw holdsEarlierRecords();
    connection.set('watermark', watermark);
  }
  for (const { day, groups, tallies } of sealedDays) {
    connection
      .prepare('INSERT OR IGNORE INTO sealed_days (day, groups, tallies) VALUES (?, ?, ?)')
      .run(day, compress(Buffer.from(groups)), compress(tallies));
  }
  for (const { kind, id, body } of documents)
    connection.prepare('INSERT OR IGNORE INTO documents VALUES (?, ?, ?)').run(kind, id, body);
}
