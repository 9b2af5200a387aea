import { includes, narrowestFirst, type PossibleRule } from '../../permissions/proposals/possible-rule.ts';
import { ACCEPT_EDITS } from '../../permissions/proposals/rules-for.ts';
import { type Counts, countsOf, type Group, groupsByRule, rejectionBound } from './evidence.ts';
import { callsIn, type Fenced, stops } from './side-effects.ts';

/** Why a harmless rule is not proposed. */
export const SHORTFALLS = {
  classifier_block: 'It covers a call that the classifier blocked',
  hook_block: 'It covers a call that a hook refused',
  repeated_refusal: 'It covers a command that is refused again and again',
  rejected: 'It covers a call that was rejected',
  covers_risk: 'It covers a file of secrets or a risky command, which no fence names',
  adds_prompts: 'Its fences would add more prompts than it ends',
  too_few_prompts: 'People have answered too few such prompts (min_prompts)',
  rejection_rate: 'Its rejection rate may be too high (max_rejection_rate)',
  narrower_rule: 'A narrower rule leaves out what was rejected',
} as const;

export type Shortfall = keyof typeof SHORTFALLS;

export interface Thresholds {
  readonly min_prompts: number;
  readonly max_rejection_rate: number;
  /** One rejection is a veto. */
  readonly personal: boolean;
  /** A permission mode may be proposed. */
  readonly modes: boolean;
}

export interface Weighed {
  readonly rule: PossibleRule;
  /** Those that it could let through, alone or with other rules that may be proposed. */
  readonly groups: readonly Group[];
  readonly counts: Counts;
  /** Calls that ran unasked, and that its fences would stop. */
  readonly stopped: readonly Fenced[];
  readonly shortfall: Shortfall | undefined;
}

/** What speaks against rules, beside their counts. */
export interface Objections {
  readonly coversRisk: ReadonlySet<string>;
  readonly refused: readonly { readonly rule: PossibleRule }[];
  readonly fenced: readonly Fenced[];
}

export const dangerOf = (rule: PossibleRule, { modes }: Thresholds) =>
  rule === ACCEPT_EDITS && !modes ? 'mode' : rule.danger;

const MOST_NARROWER = 5;

type Counted = Pick<Weighed, 'rule' | 'counts'>;
export const mostPromptsFirst = (a: Counted, b: Counted) =>
  b.counts.prompts - a.counts.prompts || narrowestFirst(a.rule, b.rule);

/** The evidence on every rule that is harmless in kind, and whether it is enough. */
export function weighRules(
  all: readonly Group[],
  { refused, fenced, coversRisk }: Objections,
  thresholds: Thresholds,
): Weighed[] {
  const weigh = (rule: PossibleRule, groups: readonly Group[]): Weighed => {
    const counts = countsOf(groups);
    const isRefused = refused.some((each) => includes(rule, each.rule) || includes(each.rule, rule));
    const stopped = fenced.filter((each) => stops(rule, each));
    const shortfall = coversRisk.has(rule.rule) ? 'covers_risk' : shortfallOf(counts, isRefused, thresholds);
    return {
      rule,
      groups,
      counts,
      stopped,
      shortfall: shortfall ?? (callsIn(stopped) >= counts.prompts ? 'adds_prompts' : undefined),
    };
  };
  const relevant = all.filter(({ reach }) => reach !== 'none');
  const harmless = [...groupsByRule(relevant)].filter(([rule]) => !dangerOf(rule, thresholds));

  // A refused `npm test && ./deploy.sh` counts against `npm test` only if `./deploy.sh` may get a rule too.
  const alone = harmless.map(([rule, groups]) => {
    const own = groups.filter((group) => group.isCoveredBy((each) => each === rule));
    const counts = { ...countsOf(own), approvals: countsOf(groups).approvals };
    return { rule, groups, isPossible: !shortfallOf(counts, false, thresholds) };
  });
  const possible = new Set(alone.filter((each) => each.isPossible).map(({ rule }) => rule));
  const weighed = alone.map(({ rule, groups, isPossible }) => {
    const each = weigh(
      rule,
      groups.filter((group) => group.isCoveredBy((other) => other === rule || possible.has(other))),
    );
    return isPossible || each.shortfall ? each : { ...each, shortfall: 'rejection_rate' as const };
  });

  const passed = weighed.filter((each) => !each.shortfall).sort(mostPromptsFirst);
  return weighed.map((each) =>
    !each.shortfall && reachesTooFar(each, passed, thresholds) ? { ...each, shortfall: 'narrower_rule' } : each,
  );
}

function shortfallOf(counts: Counts, isRefused: boolean, thresholds: Thresholds): Shortfall | undefined {
  if (counts.classifier_blocks > 0) return 'classifier_block';
  if (counts.hook_blocks > 0) return 'hook_block';
  if (isRefused) return 'repeated_refusal';
  if (thresholds.personal && counts.rejections > 0) return 'rejected';
  if (counts.approvals + counts.rejections < thresholds.min_prompts) return 'too_few_prompts';
  return rejectionBound(counts) > thresholds.max_rejection_rate ? 'rejection_rate' : undefined;
}

/** What a wildcard adds to the best narrower rules must pass on its own evidence, if any of it was rejected. */
function reachesTooFar(wide: Weighed, passed: readonly Weighed[], thresholds: Thresholds): boolean {
  if (wide.rule.isExact || wide.counts.rejections === 0) return false;
  let rest = wide.groups;
  let taken = 0;
  for (const { rule, counts, groups } of passed) {
    if (counts.rejections >= wide.counts.rejections || !includes(wide.rule, rule)) continue;
    const covered = new Set(groups);
    const smaller = rest.filter((group) => !covered.has(group));
    if (smaller.length === rest.length) continue;
    rest = smaller;
    const added = countsOf(rest);
    if (added.rejections > 0 && rejectionBound(added) > thresholds.max_rejection_rate) return true;
    if (++taken === MOST_NARROWER) break;
  }
  return false;
}
