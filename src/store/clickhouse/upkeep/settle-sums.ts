import { sql } from 'kysely';
import { SLACK_MS } from '../../../calls/unmatched-usage.ts';
import { type Entry, entryOf } from '../../../sources/entry.ts';
import { eachRecord } from '../../chunk-entries.ts';
import { queryFile } from '../../query-file.ts';
import { settler } from '../../settle-sums.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { archive, archiveWindows } from '../archive.ts';
import { distinct, slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { factsWhere } from '../reading/conditions.ts';
import type { State } from '../state.ts';

type Row = Parameters<typeof settler>[1][number];

/** Has the archive keep what the sums that the watermark cuts have counted. Resolves with their new entries. */
export async function settleSums(connection: Connection, state: State): Promise<Entry[]> {
  const { generation, watermark, commandsBefore, upgradedShare } = state;
  const slots = { generation: generation.id, watermark, slack: SLACK_MS, isUpgrading: Number(upgradedShare !== null) };
  const cut = watermark > 0 ? await connection.rows<Row>(queryFile('clickhouse/cut-sums', slots)) : [];
  const settled: Entry[] = [];
  for (const times of slices(distinct(cut.map(({ time }) => time)))) {
    const range = { from: Math.min(...times), to: Math.max(...times) + 1 };
    const counted = await connection.rows<Row>(sql`SELECT * FROM usage FINAL
      WHERE ${factsWhere(generation.id, { ...range, filters: [] })} AND NOT is_request AND time IN ${times}`);
    const settle = settler(cut, counted);
    for await (const chunks of archiveWindows(connection, range, sql`signal != 'traces' AND time IN ${times}`)) {
      for (const { signal, request } of chunks) {
        eachRecord(signal, request, (record, name) => {
          const edited = settle(record, entryOf(record, name));
          if (edited !== record) settled.push(entryOf(edited, name));
        });
      }
    }
  }
  await archive(connection, settled, commandsBefore);
  for (const day of distinct(settled.map(({ time }) => Math.floor(time / DAY)))) await connection.merge('records', day);
  return settled;
}
