import Type, { type Static } from 'typebox';
import { RECORD_DIMENSIONS } from '../calls/dimensions.ts';
import { HOOK_RUN_EVENT, hookRunOf } from '../sources/claude-code/hook-run.ts';
import type { Grouping, Selection, StoreReader } from '../store/contract.ts';
import { Distribution } from '../store/tallies/distribution.ts';
import { Groups } from '../store/tallies/groups.ts';
import { archivedEvents } from './archived-events.ts';
import { GROUPING, ORDER, readGrouping, retentionWarnings, rowHeads } from './asking/grouping.ts';
import { question } from './asking/question.ts';
import { columnsOf, rowOrder } from './asking/row-order.ts';
import { groupRow, PERIOD, Text, Warnings } from './asking/schemas.ts';
import { periodOf } from './asking/time-range.ts';
import { MEASURES } from './rows/call-measures.ts';

const runsIn = (description: string) => Type.Integer({ description });
const FIGURES = {
  runs: runsIn('The hooks that match one event run side by side, and are one run'),
  blocked: runsIn('Runs in which a hook blocked'),
  failed: runsIn('Runs in which a hook ended with an error that did not block'),
  cancelled: runsIn('Runs in which a hook was cancelled'),
  duration_ms: MEASURES.duration_ms,
};
const Figures = Type.Object(FIGURES);
export const HOOKS = { total: Figures, rows: Type.Array(groupRow({ hook_name: Text, ...FIGURES })) };

export const hooks = question({
  path: '/hooks',
  summary: 'Runs of hooks by name, those that took longest in all first',
  dimensions: RECORD_DIMENSIONS,
  parameters: { ...GROUPING, ...ORDER },
  answer: Type.Object({ ...PERIOD, ...HOOKS, warnings: Warnings }),
  async ask(store, { query, selection, zone }) {
    const { total, rows } = await hookRuns(store, selection, readGrouping(query, RECORD_DIMENSIONS, zone), query);
    const warnings = await retentionWarnings(store, selection.from < (await store.watermark()));
    return { ...periodOf(selection, zone), total, rows, warnings };
  },
});

/** Each run is read from the archive, newest first. After about `most` it stops, and `is_cut` says so. */
export async function hookRuns(
  store: StoreReader,
  selection: Selection,
  { by, buckets }: Grouping,
  query: Parameters<typeof rowOrder>[0],
  most = Number.POSITIVE_INFINITY,
) {
  const grouping = { by: ['hook_name', ...by], buckets };
  const order = rowOrder(query, grouping, columnsOf(Figures), 'duration_ms.total');
  const none = () => ({ runs: 0, blocked: 0, failed: 0, cancelled: 0, durations: new Distribution() });
  const [groups, total] = [new Groups(buckets, none), none()];
  let is_cut = false;
  for await (const { events } of archivedEvents(store, selection, [HOOK_RUN_EVENT])) {
    is_cut = total.runs >= most;
    if (is_cut) break;
    for (const { record, time, valueFor } of events) {
      const run = hookRunOf(record);
      for (const sums of [total, groups.tally([run.name, ...by.map(valueFor)], time)]) {
        sums.runs++;
        for (const outcome of ['blocked', 'failed', 'cancelled'] as const) sums[outcome] += Number(run[outcome]);
        if (run.durationMs !== null) sums.durations.add(run.durationMs);
      }
    }
  }
  const figuresOf = ({ durations, ...counts }: typeof total) => ({ ...counts, duration_ms: durations.spread() });
  const headOf = rowHeads(grouping);
  const rows = order(groups.list().map((group) => Object.assign(headOf(group), figuresOf(group.tally))));
  return { total: figuresOf(total), rows: rows as Static<typeof HOOKS.rows>, is_cut };
}
