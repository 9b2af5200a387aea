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
    documents: connection.select((db) => db.selectFrom('documents').selectAll()),
  };
}

export function restore(connection: Connection, { watermark, sealedDays, documents }: Lasting): void {
  const own = connection.setting('watermark');
  if (watermark > own) {
    if (connection.row('SELECT 1 FROM seen WHERE time >= ? AND time < ?', own, watermark)) throw holdsEarlierRecords();
    connection.set('watermark', watermark);
  }
  for (const { day, groups, tallies } of sealedDays) {
    const packed = { day, groups: compress(Buffer.from(groups)), tallies: compress(tallies) };
    connection.change((db) => db.insertInto('sealed_days').orIgnore().values(packed));
  }
  for (const document of documents) connection.change((db) => db.insertInto('documents').orIgnore().values(document));
}
