import type { PossibleRule } from '../../permissions/proposals/rules-for.ts';
import { toMicrosecond } from '../../sources/coerce.ts';
import { addExample, type CommandCall, MOST_EXAMPLES, refuserOf } from './history.ts';

/** Whether allow rules can end such a prompt: they can, they may, or they cannot. */
export type Reach = 'sure' | 'doubtful' | 'none';

const NO_COUNTS = { prompts: 0, wait_ms: 0, accepted: 0, rejections: 0, classifier_blocks: 0, hook_blocks: 0 };
export type Counts = typeof NO_COUNTS;
const COUNT_NAMES = Object.keys(NO_COUNTS) as (keyof Counts)[];

/** Prompts and refusals that the same candidates match, so that any set of rules treats them alike. */
export class Group {
  /** For each step that needs a rule, the candidates that match it. */
  readonly steps: readonly (readonly PossibleRule[])[];
  readonly reach: Reach;
  readonly counts: Counts = { ...NO_COUNTS };
  readonly people = new Set<string>();
  readonly repositories = new Set<string>();
  readonly examples: string[] = [];
  readonly refusals: CommandCall[] = [];

  constructor(steps: readonly (readonly PossibleRule[])[], reach: Reach) {
    this.steps = steps;
    this.reach = reach;
  }

  add(call: CommandCall): this {
    const { counts } = this;
    const refuser = refuserOf(call);
    if (call.traits.decided_by === 'person') {
      counts.prompts++;
      counts.wait_ms += call.wait_ms ?? 0;
      if (call.traits.decision === 'accept') counts.accepted++;
    }
    if (refuser === 'person') counts.rejections++;
    if (refuser === 'classifier') counts.classifier_blocks++;
    if (refuser === 'hook') counts.hook_blocks++;
    if (call.origin.user !== null) this.people.add(call.origin.user);
    if (call.origin.repository !== null) this.repositories.add(call.origin.repository);
    if (!refuser) addExample(this.examples, call.command);
    else if (this.refusals.length < MOST_EXAMPLES) this.refusals.push(call);
    return this;
  }

  /** Whether every step has a rule that passes the test. */
  isCoveredBy(test: (rule: PossibleRule) => boolean): boolean {
    return this.steps.every((rules) => rules.some(test));
  }
}

export function countsOf(groups: Iterable<Group>): Counts {
  const sum = { ...NO_COUNTS };
  for (const { counts } of groups) for (const name of COUNT_NAMES) sum[name] += counts[name];
  return { ...sum, wait_ms: toMicrosecond(sum.wait_ms) };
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
export function rejectionBound({ accepted, rejections }: Counts): number {
  const answers = accepted + rejections;
  if (answers === 0) return 1;
  const spread = Z * Math.sqrt((rejections * accepted) / answers + (Z * Z) / 4);
  return Math.min(1, (rejections + (Z * Z) / 2 + spread) / (answers + Z * Z));
}
