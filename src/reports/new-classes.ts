import { ofBash } from '../insights/asking/selection.ts';
import { sumOf } from '../insights/rows/call-measures.ts';
import type { Selection, StoreReader } from '../store/contract.ts';

/** These stand for the lack of a class. */
export const NON_CLASSES: readonly (string | null)[] = ['other', 'unparsed', 'unknown', null];

/** The selection's classes that had no call before it under the same filters, and how many calls came before. */
export async function newClasses(store: StoreReader, selection: Selection) {
  const classesOf = async (range: Selection) =>
    (await store.tallyCalls(ofBash(range), { by: ['bash_command_class'] })).groups;
  const earlier = selection.from > 0 ? await classesOf({ ...selection, from: 0, to: selection.from }) : [];
  const known = new Set([...NON_CLASSES, ...earlier.map(({ values }) => values[0])]);
  const rows = (await classesOf(selection))
    .filter(({ values }) => !known.has(values[0]))
    .map(({ values, tally }) => ({ bash_command_class: values[0] ?? null, calls: tally.counts().calls }))
    .sort((a, b) => b.calls - a.calls || (`${a.bash_command_class}` < `${b.bash_command_class}` ? -1 : 1));
  return { rows, earlierCalls: sumOf(earlier).counts().calls };
}
