import Type from 'typebox';
import { CALL_DIMENSIONS, type Dimension, RECORD_DIMENSIONS } from '../../calls/dimensions.ts';
import { type Asked, type Dimensions, question } from '../../insights/asking/question.ts';
import { valueAt } from '../../insights/asking/row-order.ts';
import { environmentMixups } from '../../insights/environment-mixups.ts';
import { MEASURE_COLUMNS, type Measures } from '../../insights/rows/call-measures.ts';
import { formatCount, formatDuration, formatRate } from '../../insights/rows/in-words.ts';
import { callStats } from '../../insights/stats.ts';
import { usageOf } from '../../insights/usage.ts';
import type { Range, StoreReader } from '../../store/contract.ts';
import { USAGE_MEASURES } from '../choices.ts';
import { newClasses } from '../new-classes.ts';
import { RATE_SAMPLES, type RateName, type Sampled } from '../samples.ts';

type Subject = string | null;
type Of = Omit<Asked, 'query' | 'body'>;

/** What an alert can watch. */
export interface Measure {
  /** An amount is 0 where nothing happened. A rate or a statistic is then unknown. */
  readonly kind: 'amount' | 'rate' | 'statistic';
  /** What its sample counts. */
  readonly noun: string;
  /** What it can be filtered and grouped by. */
  readonly dimensions: Dimensions;
  format(value: number | null): string;
  /** By the value of the dimension in `by`, or under null. */
  read(store: StoreReader, of: Of, by: Dimension[]): Promise<(readonly [Subject, Sampled])[]>;
}

async function callRows(store: StoreReader, of: Of, by: Dimension[]) {
  const { rows, total } = (await callStats(store, { ...of, query: {} }, { by })).answer;
  return { total, rows: rows.map((row) => [(by[0] ? row[by[0]] : null) as Subject, row] as const) };
}

function callMeasure(column: string): Measure {
  const [name = '', part] = column.split('.');
  const isRate = name === 'share' || name in RATE_SAMPLES;
  const sampleOf = (row: Measures, total: Measures) =>
    part
      ? (valueAt(row, `${name}.count`) as number)
      : (RATE_SAMPLES[name as RateName]?.(row) ?? (isRate ? total : row).calls);
  return {
    kind: isRate ? 'rate' : !part || part === 'count' || part === 'total' ? 'amount' : 'statistic',
    noun:
      name === 'approval_rate' || name === 'prompt_wait_ms' ? 'prompt' : name.endsWith('_share') ? 'Bash call' : 'call',
    dimensions: CALL_DIMENSIONS,
    format: isRate ? formatRate : part && part !== 'count' ? formatDuration : formatCount,
    async read(store, of, by) {
      const { rows, total } = await callRows(store, of, by);
      return rows.map(([subject, row]) => [
        subject,
        { value: valueAt(row, column) as number | null, sample: sampleOf(row, total) },
      ]);
    },
  };
}

const usageMeasure = (name: (typeof USAGE_MEASURES)[number]): Measure => ({
  kind: 'amount',
  noun: 'request',
  dimensions: RECORD_DIMENSIONS,
  format: formatCount,
  read: async (store, { selection }, by) =>
    (await store.tallyUsage(selection, { by })).groups.map(({ values, tally }) => [
      values[0] ?? null,
      { value: usageOf(tally)[name], sample: tally.requests },
    ]),
});

const mixupRate: Measure = {
  kind: 'rate',
  noun: 'Claude SDK call',
  dimensions: CALL_DIMENSIONS,
  format: formatRate,
  async read(store, of, by) {
    const { total, services } = await environmentMixups.ask(store, { ...of, query: { limit: 1 }, body: undefined });
    const rows = by.length > 0 ? services : [{ ...total, service: null }];
    return rows.map(({ service, mixup_rate, calls }) => [service, { value: mixup_rate, sample: calls }]);
  },
};

const CHOSEN: Record<string, Measure> = Object.fromEntries([
  ...MEASURE_COLUMNS.map((column) => [column, callMeasure(column)]),
  ['mixup_rate', mixupRate],
  ...USAGE_MEASURES.map((name) => [name, usageMeasure(name)]),
]);

/** Only presets use these. Their sample is the calls before the window, so that a new store raises no alarm. */
const OF_PRESETS: Record<string, Measure> = {
  new_class: {
    ...callMeasure('calls'),
    async read(store, { selection }) {
      const { rows, earlierCalls } = await newClasses(store, selection);
      return rows.map(({ bash_command_class, calls }) => [bash_command_class, { value: calls, sample: earlierCalls }]);
    },
  },
  silence: {
    ...callMeasure('calls'),
    async read(store, of, by) {
      const recent = new Map((await callRows(store, of, by)).rows);
      const { rows } = await callRows(store, { ...of, selection: { ...of.selection, from: 0 } }, by);
      return rows.map(([subject, { calls }]) => [subject, { value: recent.get(subject)?.calls ?? 0, sample: calls }]);
    },
  },
};

export const measureNamed = (name: string) => (CHOSEN[name] ?? OF_PRESETS[name]) as Measure;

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
