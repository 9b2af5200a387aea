import { sql } from 'kysely';
import { USAGE_AMOUNTS } from '../../../calls/usage.ts';
import { type Grouping, QUERY_LIMITS, type Selection, type StoredRequest, type Tallied } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { Groups } from '../../tallies/groups.ts';
import { UsageTally } from '../../tallies/usage-tally.ts';
import { slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import type { ReadState } from '../state.ts';
import { factsWhere } from './conditions.ts';
import { DAYS_AT_ONCE, scanGroups } from './scan-groups.ts';

const ofAmounts = (aggregate: string) =>
  sql.join(USAGE_AMOUNTS.map((amount) => sql.raw(aggregate.replace('?', amount))));

export async function tallyUsage(
  connection: Connection,
  { generation: { id: generation }, watermark }: ReadState,
  selection: Selection,
  grouping: Grouping,
): Promise<Tallied<UsageTally>> {
  const groups = new Groups(grouping.buckets, () => new UsageTally());
  const kept = { ...selection, from: Math.max(selection.from, watermark), search: undefined };
  const days = await connection.rows<{ day: number }>(
    sql`SELECT DISTINCT day FROM usage WHERE ${factsWhere(generation, { ...kept, filters: [] })} ORDER BY day`,
  );
  const slots = {
    sums: ofAmounts('ifNull(sumKahan(?), 0)'),
    given: ofAmounts('count(?)'),
  };
  const scan = { generation, selection: kept, by: grouping.by, groups, most: QUERY_LIMITS.groups };
  const query = { file: 'clickhouse/usage-tallies', slots };
  for (const slice of slices(days, DAYS_AT_ONCE)) {
    await scanGroups(
      connection,
      scan,
      slice.map(({ day }) => day),
      query,
      (tally, row: UsageTally) => tally.merge(row),
    );
  }
  return { groups: groups.list(), isPartial: selection.from < watermark };
}

export function listRequests(connection: Connection, generation: number, selection: Selection, limit: number) {
  const where = factsWhere(generation, { ...selection, search: undefined });
  return connection.rows<StoredRequest>(queryFile('clickhouse/requests', { where, limit }));
}
