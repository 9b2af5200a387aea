import type { Step } from '../../permissions/bash/step.ts';
import { type PossibleRule, rulesFor } from '../../permissions/proposals/rules-for.ts';

const MOST_COUNTED = 40_000;
const MOST_KEPT = 3000;
/** So that a refusal, which has no wait, and a prompt whose wait is unknown, weigh something. */
const WEIGHT_OF_A_CALL_MS = 10_000;

interface Count {
  readonly rule: PossibleRule;
  calls: number;
  weight: number;
}

export const possibleRules = (needs: readonly Step[]): PossibleRule[] => [
  ...new Map(needs.flatMap(rulesFor).map((rule) => [rule.rule, rule])).values(),
];

/** Finds the rules that are worth gathering evidence on, in bounded memory. Its counts only rank them. */
export class Candidates {
  #counts = new Map<string, Count>();

  add(rules: readonly PossibleRule[], waitMs: number): void {
    for (const rule of rules) {
      const count = this.#counts.get(rule.rule) ?? { rule, calls: 0, weight: 0 };
      if (count.calls++ === 0) this.#counts.set(rule.rule, count);
      count.weight += WEIGHT_OF_A_CALL_MS + waitMs;
    }
    if (this.#counts.size <= MOST_COUNTED) return;
    const commonest = [...this.#counts].sort(([, a], [, b]) => b.calls - a.calls);
    this.#counts = new Map(commonest.slice(0, MOST_COUNTED / 2));
  }

  /** The weightiest of those that matched `least` calls, and of the families. */
  kept(least: number): PossibleRule[] {
    return [...this.#counts.values()]
      .filter(({ rule, calls }) => calls >= least || rule.isFamily)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, MOST_KEPT)
      .map(({ rule }) => rule);
  }
}
