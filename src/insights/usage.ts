import Type, { type Static } from 'typebox';
import { USAGE_DIMENSIONS } from '../calls/dimensions.ts';
import { type Amounts, USAGE_AMOUNTS } from '../calls/usage.ts';
import { UsageTally } from '../store/tallies/usage-tally.ts';
import { GROUPING, ORDER, readGrouping, retentionWarnings, rowHeads } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { rowOrder } from './asking/row-order.ts';
import { each, Figure, groupRow, nullable, PERIOD, Warnings } from './asking/schemas.ts';
import { periodOf } from './asking/time-range.ts';
import { counted } from './rows/in-words.ts';

export const USAGE = {
  requests: nullable(Type.Integer(), 'Null where only metrics came, which do not count requests'),
  ...each(USAGE_AMOUNTS, Figure),
  cost_unknown: Type.Integer({ description: 'Requests whose cost no source gave, which `cost_usd` therefore lacks' }),
};
const Usage = Type.Object(USAGE);

/** An amount that nothing gave is unknown, unless there was no usage at all. */
export function usageOf({ requests, points, requestsWithoutCost, sums, given }: UsageTally): Static<typeof Usage> {
  const amounts = {} as Amounts;
  for (const [index, name] of USAGE_AMOUNTS.entries()) {
    // Rounding takes off what the order of adding would leave on a sum of fractions.
    amounts[name] = given[index] === 0 && requests + points > 0 ? null : Number((sums[index] as number).toFixed(8));
  }
  return {
    requests: requests === 0 && points > 0 ? null : requests,
    ...amounts,
    cost_unknown: Math.max(0, requestsWithoutCost),
  };
}

export const usage = question({
  path: '/usage',
  summary: 'Model requests, cost and tokens, each counted once',
  dimensions: USAGE_DIMENSIONS,
  parameters: { ...GROUPING, ...ORDER },
  answer: Type.Object({ ...PERIOD, total: Usage, rows: Type.Array(groupRow(USAGE)), warnings: Warnings }),
  async ask(store, { query, selection, zone }) {
    const grouping = readGrouping(query, USAGE_DIMENSIONS, zone);
    const order = rowOrder(query, grouping, Object.keys(USAGE), 'cost_usd');
    const { groups, isPartial } = await store.tallyUsage(selection, grouping);
    const total = new UsageTally();
    for (const { tally } of groups) total.merge(tally);

    const warnings = await retentionWarnings(store, isPartial);
    if (total.points > 0)
      warnings.push('Some usage is known only from metrics or session totals, which count no requests.');
    if (total.requestsWithoutCost > 0)
      warnings.push(`The cost of ${counted(total.requestsWithoutCost, 'request')} is unknown.`);
    const headOf = rowHeads(grouping);
    const rows = order(groups.map((group) => Object.assign(headOf(group), usageOf(group.tally))));
    return { ...periodOf(selection, zone), total: usageOf(total), rows, warnings };
  },
});
