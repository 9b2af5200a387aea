import { Problem } from '../../runtime/problem.ts';
import type { Grouping, Selection, StoreReader } from '../../store/contract.ts';
import { DAY, HOUR } from '../../store/tallies/time-buckets.ts';

/** As `tallyCalls`, for more groups than one answer holds: the range is halved until they fit, so a group may repeat. */
export async function tallyInParts(
  store: StoreReader,
  selection: Selection,
  grouping: Grouping,
): ReturnType<StoreReader['tallyCalls']> {
  const { from, to } = selection;
  try {
    return await store.tallyCalls(selection, grouping);
  } catch (error) {
    if (!(error instanceof Problem && error.kind === 'too_large') || to - from <= HOUR) throw error;
  }
  // A pruned day can only be read whole.
  const step = to - from > 2 * DAY ? DAY : 1;
  const middle = Math.floor((from + to) / 2 / step) * step;
  const first = await tallyInParts(store, { ...selection, to: middle }, grouping);
  const second = await tallyInParts(store, { ...selection, from: middle }, grouping);
  return { groups: [...first.groups, ...second.groups], isPartial: first.isPartial || second.isPartial };
}
