import { toldCount, toldRate } from '../../insights/rows/as-told.ts';
import type { Measures } from '../../insights/rows/call-measures.ts';
import { BLOCKED, FAILED, PROMPTED, UNASKED, type Where } from '../place/scope.ts';
import { type Format, formatCount, formatDuration, formatRate } from './formats.ts';

/** How a measure reads, and which calls lie behind it. */
export interface Measure {
  readonly label: string;
  readonly meaning: string;
  readonly format: Format;
  readonly where?: Where;
  /** The order in which to list its calls. */
  readonly sort?: string;
  of(measures: Omit<Measures, 'share'>): number | null;
}

const WAIT = { format: formatDuration, where: PROMPTED, sort: '-wait_ms' };

export const MEASURES = {
  calls: { label: 'Calls', meaning: 'Tool calls, whether or not they ran', format: formatCount, of: (m) => m.calls },
  wait: {
    label: 'Time lost',
    meaning: 'The time that prompts held people up. Prompts at once count once, and one left open counts only at first',
    ...WAIT,
    // A stored report of release 0.1 has none.
    of: (m) => m.lost_ms ?? null,
  },
  median_wait: { label: 'Median wait', meaning: 'Of one prompt', ...WAIT, of: (m) => m.prompt_wait_ms.p50 },
  p95_wait: { label: 'p95 wait', meaning: 'One prompt in 20 takes longer', ...WAIT, of: (m) => m.prompt_wait_ms.p95 },
  prompts: {
    label: 'Prompts',
    meaning: 'Calls about which a person was asked',
    format: formatCount,
    where: PROMPTED,
    of: (m) => toldCount(m.prompts, m),
  },
  prompt_rate: {
    label: 'Prompt rate',
    meaning: 'Of the calls whose decider is known, those about which a person was asked',
    format: formatRate,
    where: PROMPTED,
    of: (m) => toldRate(m.prompt_rate, m),
  },
  approval_rate: {
    label: 'Approved',
    meaning: 'Of the prompts that were answered, those that were accepted',
    format: formatRate,
    where: { ...PROMPTED, decision: 'accept' },
    of: (m) => toldRate(m.approval_rate, m),
  },
  blocked_rate: {
    label: 'Block rate',
    meaning: 'Of the calls whose decider is known, those that the classifier, a hook or config rejected',
    format: formatRate,
    where: BLOCKED,
    of: (m) => toldRate(m.blocked_rate, m),
  },
  failure_rate: {
    label: 'Failure rate',
    meaning: 'Of the calls that ran, those that failed',
    format: formatRate,
    where: FAILED,
    of: (m) => m.failure_rate,
  },
  ran_unasked: {
    label: 'Ran unasked',
    meaning: 'Calls that the classifier, a hook or config accepted',
    format: formatCount,
    where: UNASKED,
    of: (m) => toldCount(m.ran_unasked, m),
  },
  rejected: {
    label: 'Refused',
    meaning: 'By a person, the classifier, a hook or config',
    format: formatCount,
    where: { decision: 'reject' },
    of: (m) => m.rejected,
  },
  unparsed_share: {
    label: 'Unparsed',
    meaning: 'Of the Bash calls, those that the client could not parse',
    format: formatRate,
    where: { bash_command_class: 'unparsed' },
    of: (m) => m.unparsed_share,
  },
  other_share: {
    label: 'Other',
    meaning: 'Of the Bash calls, those of the class other',
    format: formatRate,
    where: { bash_command_class: 'other' },
    of: (m) => m.other_share,
  },
  median_run: {
    label: 'Median run',
    meaning: 'The execution time of one call',
    format: formatDuration,
    sort: '-execution_ms',
    of: (m) => m.execution_ms.p50,
  },
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;
