import { narrowestFirst, type PossibleRule } from '../../permissions/proposals/possible-rule.ts';
import type { Group } from './evidence.ts';
import { callsIn } from './side-effects.ts';
import type { Weighed } from './weigh-rules.ts';

export interface Chosen extends Weighed {
  /** The prompts that end once it is added to the rules before it. No group is under two rules. */
  readonly removes: readonly Group[];
  /** Likewise, those that its fences add. */
  readonly addedPrompts: number;
}

/** A prompt whose wait is unknown is still worth removing. */
const worthOf = ({ counts }: Group) => counts.lost_ms + counts.prompts;

/**
 * Greedy set cover: takes the rule that removes the most of the remaining time lost, and the narrowest among equals. Rules
 * that only help together, as for `git add -A && git commit`, are taken together and judged by their mean.
 */
export function chooseRules(groups: readonly Group[], weighed: readonly Weighed[], limit: number): Chosen[] {
  const passed = new Map(weighed.filter((each) => !each.shortfall).map((each) => [each.rule, each]));
  const promptsOf = (rule: PossibleRule) => passed.get(rule)?.counts.prompts ?? 0;
  const bestFirst = (a: PossibleRule, b: PossibleRule) => promptsOf(b) - promptsOf(a) || narrowestFirst(a, b);
  let open = groups
    .filter(
      (group) => group.reach === 'sure' && group.counts.prompts > 0 && group.isCoveredBy((rule) => passed.has(rule)),
    )
    .map((group) => ({
      group,
      steps: group.steps.map((rules) => rules.filter((rule) => passed.has(rule)).sort(bestFirst)),
    }));

  const chosen: Chosen[] = [];
  for (let move = bestMove(open, limit); move; move = bestMove(open, limit - chosen.length)) {
    for (const rule of move) {
      open = open.map(({ group, steps }) => ({ group, steps: steps.filter((rules) => !rules.includes(rule)) }));
      const removes = open.filter(({ steps }) => steps.length === 0).map(({ group }) => group);
      open = open.filter(({ steps }) => steps.length > 0);
      const weighed = passed.get(rule) as Weighed;
      const added = weighed.stopped.filter((each) => !chosen.some(({ stopped }) => stopped.includes(each)));
      chosen.push({ ...weighed, removes, addedPrompts: callsIn(added) });
    }
  }
  return chosen;
}

function bestMove(
  open: readonly { group: Group; steps: PossibleRule[][] }[],
  room: number,
): PossibleRule[] | undefined {
  const singles = new Map<PossibleRule, number>();
  const sets = new Map<string, { rules: PossibleRule[]; worth: number }>();
  for (const { group, steps } of open) {
    const enough = (steps[0] ?? []).filter((rule) => steps.every((rules) => rules.includes(rule)));
    for (const rule of enough) singles.set(rule, (singles.get(rule) ?? 0) + worthOf(group));
    if (enough.length > 0) continue;
    const rules = [...new Set(steps.map(([best]) => best as PossibleRule))].sort(narrowestFirst);
    const key = rules.map(({ rule }) => rule).join('\n');
    sets.set(key, { rules, worth: (sets.get(key)?.worth ?? 0) + worthOf(group) });
  }
  const alone = (rule: PossibleRule) => singles.get(rule) ?? 0;
  const moves = [
    ...[...singles].sort(([a], [b]) => narrowestFirst(a, b)).map(([rule, worth]) => ({ rules: [rule], worth })),
    ...[...sets.values()].map(({ rules, worth }) => ({
      rules: rules.sort((a, b) => alone(b) - alone(a)),
      worth: rules.reduce((sum, rule) => sum + alone(rule), worth) / rules.length,
    })),
  ];
  return moves.filter(({ rules }) => rules.length <= room).sort((a, b) => b.worth - a.worth)[0]?.rules;
}
