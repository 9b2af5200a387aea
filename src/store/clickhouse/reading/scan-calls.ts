import { sql } from 'kysely';
import { COUNT_NAMES, type CountName, DISTRIBUTION_NAMES, type DistributionName } from '../../../calls/measures.ts';
import type { Grouping } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { MOST_EXACT } from '../../tallies/distribution.ts';
import { Groups } from '../../tallies/groups.ts';
import { Tally } from '../../tallies/tally.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { type Scan, scanGroups } from './scan-groups.ts';

/** In microseconds. A small group has `values`, and a large one `buckets` with their `counts`. */
type Counted = [total: number, max: number, values: number[], buckets: number[], counts: number[]];
type Row = { counts: number[]; lost: number } & Record<DistributionName, Counted>;

const countsIn = (name: CountName) => sql`bitTest(counts_in, ${sql.lit(COUNT_NAMES.indexOf(name))})`;

function distributionSql(name: DistributionName) {
  const measure = name.replace(/^prompt_|_ms$/g, '');
  const value = sql.id(`${measure}_us`);
  const has = name === 'prompt_wait_ms' ? sql`${value} >= 0 AND ${countsIn('prompts')}` : sql`${value} >= 0`;
  const slots = { value, bucket: sql.id(`${measure}_bucket`), has, most: sql.lit(MOST_EXACT), name: sql.id(name) };
  return queryFile('clickhouse/distribution', slots);
}

/** Adds the selected calls of some days to their groups, from their rows. */
export function scanCalls(connection: Connection, scan: Scan<Tally>, days: readonly number[]): Promise<void> {
  const slots = {
    counts: sql.join(COUNT_NAMES.map((name) => sql`sum(${countsIn(name)})`)),
    distributions: sql.join(DISTRIBUTION_NAMES.map(distributionSql)),
  };
  return scanGroups(connection, scan, days, { file: 'clickhouse/call-tallies', slots }, (tally, row: Row) => {
    tally.sums().addTotals([...row.counts, row.lost / 1000]);
    for (const name of DISTRIBUTION_NAMES) {
      const [total, max, values, buckets, counts] = row[name];
      for (const value of values) tally.sums()[name].add(value / 1000);
      if (buckets.length > 0) tally.sums()[name].addCounted(total / 1000, max / 1000, buckets, counts);
    }
  });
}

/** The groups of one UTC day. With `most`, more than that many are a `too_large` Problem. */
export async function tallyDay(connection: Connection, generation: number, day: number, by: Grouping['by'], most = 0) {
  const selection = { from: day * DAY, to: (day + 1) * DAY, filters: [] };
  const groups = new Groups(undefined, () => new Tally(), most || Number.POSITIVE_INFINITY);
  await scanCalls(connection, { generation, selection, by, groups, most }, [day]);
  return groups.list();
}
