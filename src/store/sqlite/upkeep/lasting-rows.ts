import { brotliDecompressSync } from 'node:zlib';
import { sql } from 'kysely';
import { invalid } from '../../../runtime/problem.ts';
import { ALL_TIME, type StoredDocument } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Rollup } from '../../tallies/rollup.ts';
import { openForReading } from '../open-database.ts';

/** What a database holds that cannot be made again from its archive, and that its reader does not list. */
export function lastingRows(file: string): { sealedDays: (Rollup & { day: number })[]; documents: StoredDocument[] } {
  const connection = openForReading(file);
  try {
    // Until a sealed day is removed, the archive holds later records of its calls, which a copy would count again.
    if (connection.row('SELECT 1 FROM seen WHERE time < ?', connection.setting('watermark'))) {
      throw invalid(`retention was stopped midway in ${file}: run \`toolscope rebuild\` on it first`);
    }
    const sealed = connection.arrays<[number, Buffer, Buffer]>(
      queryFile('sqlite/sealed-days', { first: 0, last: ALL_TIME.to }),
    );
    return {
      sealedDays: sealed.map(([day, groups, tallies]) => ({
        day,
        groups: brotliDecompressSync(groups).toString(),
        tallies: brotliDecompressSync(tallies),
      })),
      documents: connection.all(sql`SELECT kind, id, body FROM documents`),
    };
  } finally {
    connection.db.close();
  }
}
