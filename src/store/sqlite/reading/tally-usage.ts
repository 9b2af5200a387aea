import { USAGE_AMOUNTS } from '../../../calls/usage.ts';
import type { Grouping, Selection, Tallied } from '../../contract.ts';
import { Groups } from '../../tallies/groups.ts';
import { ABSENT } from '../../tallies/sums.ts';
import { UsageTally } from '../../tallies/usage-tally.ts';
import type { Connection } from '../connection.ts';
import { FIGURES } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { FactScan, type Selected } from './fact-scan.ts';

const [IS_REQUEST, PRICED, AMOUNTS] = [FIGURES, FIGURES + 1, FIGURES + 2];

function addUsage(tally: UsageTally, columns: Selected['columns'], row: number): void {
  if ((columns[IS_REQUEST] as Float64Array)[row] === 0) {
    tally.points++;
    tally.requestsWithoutCost -= Math.max(0, (columns[PRICED] as Float64Array)[row] as number);
  } else {
    tally.requests++;
    if ((columns[AMOUNTS] as Float64Array)[row] === ABSENT) tally.requestsWithoutCost++;
  }
  for (let index = 0; index < USAGE_AMOUNTS.length; index++) {
    const amount = (columns[AMOUNTS + index] as Float64Array)[row] as number;
    if (amount === ABSENT) continue;
    (tally.sums[index] as number) += amount;
    (tally.given[index] as number)++;
  }
}

export function tallyUsage(
  connection: Connection,
  lookups: Lookups,
  selection: Selection,
  grouping: Grouping,
): Tallied<UsageTally> {
  const groups = new Groups(grouping.buckets, () => new UsageTally());
  const watermark = connection.setting('watermark');
  const range = { from: Math.max(selection.from, watermark), to: selection.to };
  new FactScan(connection, lookups, 'usage', selection, grouping.by).tally(range, groups, addUsage);
  return { groups: groups.list(), isPartial: selection.from < watermark };
}
