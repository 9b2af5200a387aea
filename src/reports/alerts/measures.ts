import Type from 'typebox';
import { CALL_DIMENSIONS, type Dimension, RECORD_DIMENSIONS } from '../../calls/dimensions.ts';
import { type Asked, type Dimensions, question } from '../../insights/asking/question.ts';
import { valueAt } from '../../insights/asking/row-order.ts';
import { where } from '../../insights/asking/selection.ts';
import {
  type BySession,
  beyondChance,
  MIN_SAMPLE,
  RATE_SAMPLES,
  type RateName,
  rateBySession,
  type Sampled,
  shareBySession,
} from '../../insights/comparing/chance.ts';
import { coverageOf } from '../../insights/comparing/coverage.ts';
import { compareVersions, gapInWords } from '../../insights/comparing/versions.ts';
import { environmentMixups } from '../../insights/environment-mixups.ts';
import { mixupsByConversation } from '../../insights/mixups/read-mixups.ts';
import { MEASURE_COLUMNS, type Measures } from '../../insights/rows/call-measures.ts';
import { formatCount, formatDuration, formatRate } from '../../insights/rows/in-words.ts';
import { callStats } from '../../insights/stats.ts';
import { usageOf } from '../../insights/usage.ts';
import type { Grouping, Selection, StoreReader } from '../../store/contract.ts';
import { USAGE_MEASURES } from '../choices.ts';
import { newClasses } from '../new-classes.ts';

type Subject = string | null;

export interface Measured extends Sampled {
  /** False where the measure has a test of chance, and this value does not pass it. */
  readonly isBeyondChance?: boolean;
  /** The reading in words, where the value alone says too little. */
  readonly text?: string;
}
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
  /** Why its value can be null though there were calls. */
  readonly whyUnknown?: string;
  /** By the value of the dimension in `by`, or under null. */
  read(store: StoreReader, of: Of, by: Dimension[]): Promise<(readonly [Subject, Measured])[]>;
  /** For a rate: what one subject's is made of. `own` is that subject's part of `all`. */
  bySession?(store: StoreReader, own: Selection, all: Selection): Promise<BySession>;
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
    format: isRate ? formatRate : name === 'lost_ms' || (part && part !== 'count') ? formatDuration : formatCount,
    bySession: (store, own, all) =>
      name === 'share' ? shareBySession(store, own, all) : rateBySession(store, own, name as RateName),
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
  bySession: mixupsByConversation,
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

/** Only presets use these. */
const OF_PRESETS: Record<string, Measure> = {
  bypass_calls: {
    ...callMeasure('calls'),
    whyUnknown: 'no call says its permission mode',
    async read(store, { selection }, by) {
      const { groups } = await store.tallyCalls(where(selection, 'environment', 'local'), {
        by: ['permission_mode', ...by],
      });
      const read = new Map<Subject, Sampled>();
      for (const { values, tally } of groups) {
        const [mode, subject = null] = values;
        const { value, sample } = read.get(subject) ?? { value: null, sample: 0 };
        const { calls } = tally.counts();
        const bypassed = (value ?? 0) + (mode === 'bypassPermissions' ? calls : 0);
        read.set(subject, mode === null ? { value, sample } : { value: bypassed, sample: sample + calls });
      }
      return [...read];
    },
  },
  /** How many times the others' rate a version has, at its worst. One that went out of use has recovered. */
  bad_version: {
    ...callMeasure('calls'),
    whyUnknown: `it takes two versions with ${MIN_SAMPLE} Bash calls each`,
    async read(store, { selection, limits }) {
      const { versions, gaps } = await compareVersions(store, selection, limits);
      return versions.map((version) => {
        const own = gaps.filter(({ gap }) => gap.version === version);
        const faults = own.filter(({ isFault }) => isFault);
        const told = faults.length > 0 ? faults : own.sort((a, b) => b.factor - a.factor).slice(0, 1);
        if (!told[0]) return [version, { value: null, sample: 0 }];
        const value = Math.max(...told.map(({ factor }) => factor));
        const text = told.map(({ gap }) => gapInWords(gap)).join(' ');
        return [version, { value, sample: told[0].gap.sample, isBeyondChance: faults.length > 0, text }];
      });
    },
  },
  // The sample of these two is the calls before the window, so that a new store raises no alarm.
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

/** Sessions are read only for a rate that moved by the factor; this keeps one that is exactly at it. */
const ROUNDING = 0.999;

/** Both by subject. */
export type AlertFigures = Record<'current' | 'previous', (readonly [Subject, Measured])[]>;

export const alertFigures = question({
  path: 'alert-figures',
  summary: 'A measure in a window, and with a `factor` (under 1 for a fall) in the window before',
  dimensions: CALL_DIMENSIONS,
  parameters: { measure: Type.String(), by: Type.Unsafe<Dimension[]>({}), factor: Type.Optional(Type.Number()) },
  answer: Type.Unsafe<AlertFigures>({}),
  async ask(store, { query: { measure, by, factor }, selection, zone, now }) {
    const { kind, noun, read, bySession } = measureNamed(measure);
    const current = await read(store, { selection, zone, now }, by);
    if (!factor) return { current, previous: [] };
    const before = { ...selection, from: Math.max(0, 2 * selection.from - selection.to), to: selection.from };
    const previous = await read(store, { selection: before, zone, now }, by);
    if (kind === 'amount') {
      // An amount rises merely because collection began in the window before.
      const tally = (...of: [Selection, Grouping]) =>
        noun === 'request' ? store.tallyUsage(...of) : store.tallyCalls(...of);
      const covers = await coverageOf(tally, before, by[0] === 'team');
      const isCovered = (subject: Subject) => factor < 1 || covers(by[0] === 'team' ? subject : undefined);
      return {
        current,
        previous: previous.map(
          ([subject, each]) => [subject, isCovered(subject) ? each : { value: null, sample: 0 }] as const,
        ),
      };
    }
    if (kind !== 'rate' || !bySession) return { current, previous };

    const earlier = new Map(previous);
    const judged: AlertFigures['current'] = [];
    for (const [subject, rate] of current) {
      const was = earlier.get(subject) ?? { value: null, sample: 0 };
      const [value, limit] = [rate.value ?? 0, (was.value ?? 0) * factor];
      const sessions = (of: Selection) => bySession(store, by[0] ? where(of, by[0], subject) : of, of);
      const isBeyondChance =
        (factor > 1 ? value >= limit * ROUNDING : value * ROUNDING <= limit) &&
        beyondChance(rate, was) &&
        (await sessions(selection)).differsFrom(await sessions(before));
      judged.push([subject, { ...rate, isBeyondChance }]);
    }
    return { current: judged, previous };
  },
});
