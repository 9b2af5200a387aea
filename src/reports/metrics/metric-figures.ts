import Type from 'typebox';
import { question } from '../../insights/asking/question.ts';
import { ofBash } from '../../insights/asking/selection.ts';
import { measuresOf } from '../../insights/rows/call-measures.ts';
import { PROGRAM_CLASSES } from '../../shell/program-classes.ts';
import type { Summary } from '../../store/contract.ts';
import { type Documents, readDocuments } from '../documents.ts';
import { NON_CLASSES } from '../new-classes.ts';

/** Counters by class. */
export type Marks = Documents['counter_marks'];
export const MARKS_ID = 'classes';

/** Beside the classes that we know, this many get a label of their own, in the order in which they appear. */
const MOST_NEW_LABELS = 32;
const OVERFLOW = '(more)';
const KNOWN = new Set([...PROGRAM_CLASSES.values(), ...NON_CLASSES, OVERFLOW]);

export interface MetricFigures extends Pick<Summary, 'counters' | 'bytes' | 'unjoinedParts'> {
  /** As the store has them now, which may be less than before. */
  readonly classes: Marks;
  /** The highest that were ever shown. */
  readonly marks: Marks;
  readonly deliveries: Readonly<Record<'pending' | 'partial' | 'failed', number>>;
  readonly alerts: readonly { name: string; firing: number }[];
}

export const metricFigures = question({
  path: 'metric-figures',
  summary: 'What /metrics takes from the store',
  parameters: {},
  answer: Type.Unsafe<MetricFigures>({}),
  async ask(store, { selection }) {
    const [marks = {}] = await readDocuments(store, 'counter_marks', { id: MARKS_ID });
    const labels = new Set(Object.keys(marks).filter((name) => !KNOWN.has(name)));
    const labelOf = (name: string) => {
      if (!KNOWN.has(name) && labels.size < MOST_NEW_LABELS && /^[a-z][\w-]{0,47}$/i.test(name)) labels.add(name);
      return KNOWN.has(name) || labels.has(name) ? name : OVERFLOW;
    };
    const classes = new Map<string, Record<string, number>>();
    for (const { values, tally } of (await store.tallyCalls(ofBash(selection), { by: ['bash_command_class'] }))
      .groups) {
      const { calls, prompts, blocked, succeeded, failed, prompt_unknown, prompt_wait_ms } = measuresOf(tally);
      const waits = { waits: prompt_wait_ms.count, wait_seconds: prompt_wait_ms.total / 1000 };
      const label = labelOf(values[0] ?? 'unknown');
      const sums = classes.get(label) ?? {};
      for (const [name, count] of Object.entries({
        calls,
        prompts,
        blocked,
        succeeded,
        failed,
        prompt_unknown,
        ...waits,
      })) {
        sums[name] = (sums[name] ?? 0) + count;
      }
      classes.set(label, sums);
    }
    const messages = [...(await readDocuments(store, 'report_run')), ...(await readDocuments(store, 'alert_notice'))];
    const count = (wanted: string) =>
      messages.flatMap(({ deliveries }) => deliveries).filter(({ state }) => state === wanted).length;
    const { counters, bytes, unjoinedParts } = await store.summary();
    return {
      counters,
      bytes,
      unjoinedParts,
      classes: Object.fromEntries(classes),
      marks,
      deliveries: { pending: count('pending'), partial: count('partial'), failed: count('failed') },
      alerts: (await readDocuments(store, 'alert_state')).map(({ name, firing }) => ({ name, firing: firing.length })),
    };
  },
});
