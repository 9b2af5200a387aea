import type { Traits } from '../../calls/call.ts';
import { DOUBTS, judge, REASONS } from '../../permissions/judge.ts';
import { rulesFor } from '../../permissions/proposals/rules-for.ts';
import type { RuleSet } from '../../permissions/rules/rule-set.ts';
import type { Need, Reading } from '../../permissions/tools/tool.ts';
import { BASH, POWERSHELL } from '../../shell/shell-tools.ts';
import type { Reach } from './evidence.ts';
import { isUnasking } from './history.ts';

/** Why a further allow rule is not known to end a prompt. */
export const BARRIERS = {
  ...REASONS,
  allow_rule: 'The given settings already allow it',
  read_only: 'It needs no rule, so an ask rule or a hook made it prompt',
  accept_edits: 'The mode accepts it, so an ask rule or a hook made it prompt',
  hook_asked: 'A hook made it prompt',
  fenced_option: 'It names a secret or another host, or has an option that can destroy work or run other code',
  unasking_mode: 'The mode does not ask, so an ask rule or a hook made it prompt',
} as const;

export type Barrier = keyof typeof BARRIERS;

/** The client prompts for these whatever is allowed, so a refusal of one is no evidence against a rule. */
const CERTAIN: readonly Barrier[] = ['structure', 'protected_path', 'ask_rule', 'deny_rule', 'fenced_option'];

export const reachOf = (barrier: Barrier | undefined): Reach =>
  barrier === undefined ? 'sure' : CERTAIN.includes(barrier) ? 'none' : 'doubtful';

/** What a call's record says made it prompt, whatever was allowed. */
export function askedBy(traits: Traits): Barrier | undefined {
  if (traits.prompt_reason === 'ask_rule') return 'ask_rule';
  if (traits.prompt_reason === 'hook') return 'hook_asked';
  return isUnasking(traits) ? 'unasking_mode' : undefined;
}

/** What the current rules leave uncovered, the rules that would cover each, and what would keep the call prompting then. */
export function unmet(reading: Reading, current: RuleSet, mode: string) {
  const verdict = judge(reading, current, mode);
  // A command's path that may lie in the working directory needs no rule if it does.
  const isOfCommand = (need: Need) => need.place !== undefined && isShell(reading);
  const needs = verdict.unmet.filter((need) => !(isOfCommand(need) && DOUBTS.has(need.reason)));
  const possible = needs.map((need) => rulesFor(need, mode));
  const aside = verdict.unmet.find((need) => isOfCommand(need) && need.reason !== 'other_directory');
  let barrier: Barrier | undefined = verdict.outcome === 'prompt' ? (verdict.barrier ?? aside?.reason) : verdict.reason;
  if (possible.some(({ isFenced }) => isFenced)) barrier = 'fenced_option';
  return {
    needs,
    steps: possible.map(({ rules }) => rules),
    barrier,
    risky: possible.flatMap(({ rules, isRisky, isFenced }) => (isRisky && !isFenced ? rules : [])),
  };
}

const isShell = ({ call }: Reading) => call.tool === BASH || call.tool === POWERSHELL;
