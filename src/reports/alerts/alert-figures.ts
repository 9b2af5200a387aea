import Type from 'typebox';
import { CALL_DIMENSIONS, type Dimension } from '../../calls/dimensions.ts';
import { question } from '../../insights/asking/question.ts';
import type { Range } from '../../store/contract.ts';
import type { Sampled } from '../samples.ts';
import { measureNamed } from './measures.ts';

/** Both by subject. */
export type AlertFigures = Record<'current' | 'previous', (readonly [string | null, Sampled])[]>;

export const alertFigures = question({
  path: 'alert-figures',
  summary: 'A measure in a window, and in the window before',
  dimensions: CALL_DIMENSIONS,
  parameters: { measure: Type.String(), by: Type.Unsafe<Dimension[]>({}), compare: Type.Boolean() },
  answer: Type.Unsafe<AlertFigures>({}),
  async ask(store, { query: { measure, by, compare }, selection, zone, now }) {
    const read = (range: Range) =>
      measureNamed(measure).read(store, { selection: { ...selection, ...range }, zone, now }, by);
    const { from, to } = selection;
    return {
      current: await read(selection),
      previous: compare ? await read({ from: Math.max(0, 2 * from - to), to: from }) : [],
    };
  },
});
