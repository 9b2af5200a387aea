import Type from 'typebox';
import { CLOCK_SKEW_MS } from '../../calls/limits.ts';
import { question } from '../../insights/asking/question.ts';
import { ofBash } from '../../insights/asking/selection.ts';
import { measuresOf } from '../../insights/rows/call-measures.ts';
import { PROGRAM_CLASSES } from '../../shell/program-classes.ts';
import { ALL_TIME, type StoreReader, type Summary } from '../../store/contract.ts';
import { Tally } from '../../store/tallies/tally.ts';
import { readDocuments } from '../documents.ts';
import { NON_CLASSES } from '../new-classes.ts';
import { advance, type Marks } from './marks.ts';

export const MARKS_ID = 'classes';

/** Beside the classes that we know, this many get a label of their own, in the order in which they appear. */
const MOST_NEW_LABELS = 32;
const OVERFLOW = '(more)';
const KNOWN = new Set([...PROGRAM_CLASSES.values(), ...NON_CLASSES, OVERFLOW]);

export interface MetricFigures extends Pick<Summary, 'counters' | 'bytes' | 'unjoinedParts'> {
  readonly marks: Marks;
  readonly hasMoved: boolean;
  readonly deliveries: Readonly<Record<'pending' | 'partial' | 'failed', number>>;
  readonly alerts: readonly { name: string; firing: number }[];
}

/** Until its tool span comes, a call has no class or wait. One from a client that sends no spans waits this long. */
const SPAN_WAIT_MS = 5 * 60_000;

function countersOf(tally: Tally) {
  const { calls, prompts, blocked, succeeded, failed, prompt_unknown, prompt_wait_ms } = measuresOf(tally);
  const waits = { waits: prompt_wait_ms.count, wait_seconds: prompt_wait_ms.total / 1000 };
  return { calls, prompts, blocked, succeeded, failed, prompt_unknown, ...waits };
}

export async function classMarks(store: StoreReader, now: number): Promise<Pick<MetricFigures, 'marks' | 'hasMoved'>> {
  const [kept = {}] = await readDocuments(store, 'counter_marks', { id: MARKS_ID });
  const labels = new Set(Object.keys(kept).filter((name) => !KNOWN.has(name)));
  const tallies = new Map<string, Tally>();
  const tallyOf = (given: string | null | undefined) => {
    const name = given ?? 'unknown';
    if (!KNOWN.has(name) && labels.size < MOST_NEW_LABELS && /^[a-z][\w-]{0,47}$/i.test(name)) labels.add(name);
    const label = KNOWN.has(name) || labels.has(name) ? name : OVERFLOW;
    return tallies.get(label) ?? (tallies.set(label, new Tally()).get(label) as Tally);
  };
  const lately = ofBash({ from: now - SPAN_WAIT_MS, to: now + CLOCK_SKEW_MS, filters: [] });
  const earlier = await store.tallyCalls(
    { ...lately, from: ALL_TIME.from, to: lately.from },
    { by: ['bash_command_class'] },
  );
  for (const { values, tally } of earlier.groups) tallyOf(values[0]).merge(tally);
  for await (const calls of store.scanCalls(lately)) {
    for (const call of calls) if (call.duration_ms !== null) tallyOf(call.traits.bash_command_class).addCall(call);
  }
  const totals = new Map([...tallies].map(([label, tally]) => [label, countersOf(tally)]));
  const marks = advance(kept, totals, Object.keys(countersOf(new Tally())));
  return { marks, hasMoved: JSON.stringify(marks) !== JSON.stringify(kept) };
}

export const metricFigures = question({
  path: 'metric-figures',
  summary: 'What /metrics takes from the store',
  parameters: {},
  answer: Type.Unsafe<MetricFigures>({}),
  async ask(store, { now }) {
    const messages = [...(await readDocuments(store, 'report_run')), ...(await readDocuments(store, 'alert_notice'))];
    const count = (wanted: string) =>
      messages.flatMap(({ deliveries }) => deliveries).filter(({ state }) => state === wanted).length;
    const { counters, bytes, unjoinedParts } = await store.summary();
    return {
      counters,
      bytes,
      unjoinedParts,
      ...(await classMarks(store, now)),
      deliveries: { pending: count('pending'), partial: count('partial'), failed: count('failed') },
      alerts: (await readDocuments(store, 'alert_state')).map(({ name, firing }) => ({ name, firing: firing.length })),
    };
  },
});
