import { toMicrosecond } from '../../calls/limits.ts';
import type { PossibleRule } from '../../permissions/proposals/possible-rule.ts';
import { BASH } from '../../shell/shell-tools.ts';
import type { AlikeCalls, Sender } from '../../store/alike-calls.ts';
import { addExample, MOST_EXAMPLES, type Refuser } from './history.ts';

/** Whether allow rules can end such a prompt: they can, they may, or they cannot. */
export type Reach = 'sure' | 'doubtful' | 'none';

const NO_COUNTS = {
  prompts: 0,
  wait_ms: 0,
  lost_ms: 0,
  bash_wait_ms: 0,
  bash_lost_ms: 0,
  /** Approvals that took long enough to be a person's. */
  approvals: 0,
  quick_approvals: 0,
  rejections: 0,
  classifier_blocks: 0,
  hook_blocks: 0,
};
export type Counts = typeof NO_COUNTS;
const COUNT_NAMES = Object.keys(NO_COUNTS) as (keyof Counts)[];
const REFUSALS = { person: 'rejections', classifier: 'classifier_blocks', hook: 'hook_blocks' } as const;

export interface Refusal {
  readonly time: number;
  readonly command: string;
  readonly refused_by: Exclude<Refuser, 'config'>;
  readonly session_id: string | null;
}

export type Steps = readonly (readonly PossibleRule[])[];

/** Prompts and refusals that the same candidates match, so that any set of rules treats them alike. */
export class Group {
  /** For each need of the calls, the candidates that match it. */
  steps: Steps;
  readonly reach: Reach;
  /** The calls do not say what they acted on, so each candidate only may match. */
  readonly isBlind: boolean;
  readonly counts: Counts = { ...NO_COUNTS };
  readonly origins = new Set<Sender>();
  readonly examples: string[] = [];
  readonly refusals: Refusal[] = [];

  constructor(steps: Steps, reach: Reach, isBlind = false) {
    this.steps = steps;
    this.reach = reach;
    this.isBlind = isBlind;
  }

  addPrompts({ traits, calls, quick, wait_ms, lost_ms, origins }: AlikeCalls, example: string): void {
    const { counts } = this;
    counts.prompts += calls;
    counts.wait_ms += wait_ms;
    counts.lost_ms += lost_ms;
    if (traits.tool_name === BASH) {
      counts.bash_wait_ms += wait_ms;
      counts.bash_lost_ms += lost_ms;
    }
    for (const origin of origins) this.origins.add(origin);
    if (traits.decision !== 'accept') return;
    counts.approvals += calls - quick;
    counts.quick_approvals += quick;
    addExample(this.examples, example);
  }

  addRefusal(refusal: Refusal, origin: Sender): void {
    this.counts[REFUSALS[refusal.refused_by]]++;
    if (!this.isBlind) this.origins.add(origin);
    if (this.refusals.length < MOST_EXAMPLES) this.refusals.push(refusal);
  }

  merge(other: Group): void {
    for (const name of COUNT_NAMES) this.counts[name] += other.counts[name];
    for (const origin of other.origins) this.origins.add(origin);
    for (const example of other.examples) addExample(this.examples, example);
    this.refusals.push(...other.refusals.slice(0, MOST_EXAMPLES - this.refusals.length));
  }

  /** Whether every step has a rule that passes the test. */
  isCoveredBy(test: (rule: PossibleRule) => boolean): boolean {
    return this.steps.every((rules) => rules.some(test));
  }
}

export function countsOf(groups: Iterable<Group>): Counts {
  const sum = { ...NO_COUNTS };
  for (const { counts } of groups) for (const name of COUNT_NAMES) sum[name] += counts[name];
  return { ...sum, wait_ms: toMicrosecond(sum.wait_ms), lost_ms: toMicrosecond(sum.lost_ms) };
}

export const refusalsIn = (counts: Counts) => counts.rejections + counts.classifier_blocks + counts.hook_blocks;

/** The groups in which each rule matches a step. */
export function groupsByRule(groups: Iterable<Group>): Map<PossibleRule, Group[]> {
  const byRule = new Map<PossibleRule, Group[]>();
  for (const group of groups) {
    for (const rule of new Set(group.steps.flat())) {
      if (!byRule.get(rule)?.push(group)) byRule.set(rule, [group]);
    }
  }
  return byRule;
}

const Z = 1.645;

/** The rejection rate is under this with 95% confidence: the one-sided Wilson score bound. */
export function rejectionBound({ approvals, rejections }: Counts): number {
  const answers = approvals + rejections;
  if (answers === 0) return 1;
  const spread = Z * Math.sqrt((rejections * approvals) / answers + (Z * Z) / 4);
  return Math.min(1, (rejections + (Z * Z) / 2 + spread) / (answers + Z * Z));
}
