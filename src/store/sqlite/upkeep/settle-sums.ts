import { sql } from 'kysely';
import { SLACK_MS } from '../../../calls/unmatched-usage.ts';
import { type Entry, entryOf } from '../../../sources/entry.ts';
import { ALL_TIME } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { settler } from '../../settle-sums.ts';
import type { Connection } from '../connection.ts';
import { chunksIn, editChunk } from './edit-archive.ts';

type Row = Parameters<typeof settler>[1][number];

/** Has the archive keep what the sums that the watermark cuts have counted. Returns their new entries. */
export function settleSums(connection: Connection): Entry[] {
  const watermark = connection.setting('watermark');
  if (watermark === 0) return [];
  const isUpgrading = connection.setting('is_upgrading');
  const cut = connection.all<Row>(queryFile('sqlite/cut-sums', { watermark, slack: SLACK_MS, isUpgrading }));
  const times = [...new Set(cut.map(({ time }) => time))];
  const settle = settler(cut, connection.all<Row>(queryFile('sqlite/counted-sums', { times: JSON.stringify(times) })));
  const settled: Entry[] = [];
  for (const chunk of cut.length > 0
    ? chunksIn(connection, { ...ALL_TIME, from: watermark }, sql`signal != 'traces'`)
    : []) {
    if (!times.some((time) => time >= chunk.first && time <= chunk.last)) continue;
    editChunk(connection, chunk, (record, entry) => {
      const edited = settle(record, entry);
      if (edited !== record) settled.push(entryOf(edited, entry.name));
      return edited;
    });
  }
  return settled;
}
