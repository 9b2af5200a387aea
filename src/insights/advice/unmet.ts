import { readLine } from '../../permissions/bash/read-line.ts';
import type { Step } from '../../permissions/bash/step.ts';
import { judge, REASONS } from '../../permissions/judge.ts';
import { isFenced } from '../../permissions/proposals/rules-for.ts';
import type { RuleSet } from '../../permissions/rules/rule-set.ts';

/** Why a further allow rule is not known to end a prompt. */
export const BARRIERS = {
  ...REASONS,
  allow_rule: 'The given settings already allow it',
  read_only: 'It is read-only, so an ask rule or a hook made it prompt',
  fenced_option: 'It has an option that can destroy work or run other code',
  unasking_mode: 'The mode does not ask, so an ask rule or a hook made it prompt',
} as const;

export type Barrier = keyof typeof BARRIERS;

/** The client prompts for these whatever is allowed, so a refusal of one is no evidence against a rule. */
export const CERTAIN_BARRIERS: ReadonlySet<Barrier | undefined> = new Set<Barrier>([
  'structure',
  'writes_file',
  'protected_path',
  'ask_rule',
  'fenced_option',
  'deny_rule',
]);

/** The steps that the current rules leave uncovered, and what would keep the command prompting if they were covered. */
export function unmet(command: string, current: RuleSet): { needs: readonly Step[]; barrier: Barrier | undefined } {
  const verdict = judge(readLine(command), current);
  if (verdict.outcome !== 'prompt') return { needs: [], barrier: verdict.reason };
  const needs = verdict.unmet.filter((need): need is Step => !need.place);
  if (needs.some(isFenced)) return { needs, barrier: 'fenced_option' };
  return { needs, barrier: verdict.barrier ?? verdict.unmet.find((need) => need.place)?.reason };
}
