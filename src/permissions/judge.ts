import { DOUBTS, type Reason } from './reasons.ts';
import type { Rule } from './rules/rule.ts';
import type { RuleList } from './rules/rule-list.ts';
import type { RuleSet } from './rules/rule-set.ts';
import { guessed } from './tools/files.ts';
import { below, isKnown, resolvePath } from './tools/place.ts';
import type { Need, Reading, ToolCall } from './tools/tool.ts';
import { toolOf } from './tools/tools.ts';

export { DOUBTS, REASONS, type Reason } from './reasons.ts';

export interface Verdict {
  readonly outcome: 'allow' | 'prompt' | 'deny';
  readonly reason: Reason;
  /** The rules that decided. With a doubt, those that would allow the call. */
  readonly rules: readonly string[];
  /** What further allow rules must cover, each with its own reason. */
  readonly unmet: readonly Need[];
  /** What would still stop the call then. */
  readonly barrier: Reason | undefined;
}

/** A call as the model made it. */
export function callOf(tool: string, input: Readonly<Record<string, unknown>>): ToolCall {
  const text = input[toolOf(tool).input ?? ''];
  return { tool, input, text: typeof text === 'string' ? text : undefined };
}

/** The costly half of judging, which needs no rules: keep it to judge a call several times. */
export const readCall = (call: ToolCall): Reading => toolOf(call.tool).read(call);

/** What Claude Code does with a call, in the default mode or `acceptEdits`. In doubt it is `prompt`, never `allow`. */
export function judge(reading: Reading, rules: RuleSet, mode: string | null = 'default'): Verdict {
  const { allow, ask, deny } = rules;
  const [denying] = refusing(reading, deny, 'deny');
  if (denying) return { outcome: 'deny', reason: 'deny_rule', rules: [denying.text], unmet: [], barrier: 'deny_rule' };

  const used = new Set<string>();
  const unmet: Need[] = [];
  let isByMode = false;
  for (const need of reading.needs) {
    const isFree = need.isFreeIn === 'default' || (need.isFreeIn !== undefined && need.isFreeIn === mode);
    if (isFree && isInside(need, rules)) {
      isByMode ||= need.isFreeIn !== 'default';
      continue;
    }
    const [rule] = allowing(need, rules);
    const isUnplaced = !rule && need.place && !(isKnown(need.place.cwd) && isKnown(need.place.home));
    const [perhaps] = isUnplaced ? allowing(guessed(need), rules) : [];
    if (rule ?? perhaps) used.add((rule ?? perhaps)?.text ?? '');
    if (rule) continue;
    const isInDoubt = perhaps || (isFree && need.place && !(isKnown(need.place.cwd) && isKnown(need.text)));
    unmet.push(isInDoubt ? { ...need, reason: isClimbing(need) ? 'outside_directory' : 'absolute_path' } : need);
  }
  const prompt = (reason: Reason, barrier: Reason | undefined, by: readonly string[] = []): Verdict => ({
    outcome: 'prompt',
    reason,
    rules: by,
    unmet,
    barrier,
  });
  const allowed = (reason: Reason, by: readonly string[]): Verdict => ({
    outcome: 'allow',
    reason,
    rules: by,
    unmet: [],
    barrier: undefined,
  });

  const [asking] = refusing(reading, ask, 'ask');
  if (asking) return prompt('ask_rule', 'ask_rule', [asking.text]);
  const whole = allow
    .naming(reading.call)
    .find(({ isConfined }) => !isConfined || reading.needs.every((need) => isInside(need, rules)));
  const obstacle = reading.obstacle ?? (reading.readsUnseen && deny.hasPatternFor('Read') ? 'unseen_files' : undefined);
  // What is missing of a call, or unreadable, may be what a deny or ask rule is for.
  const isUnseen = obstacle === 'incomplete' || obstacle === 'unparsed';
  const mayBeRefused = () =>
    [deny, ask].some((list) => [reading.call.tool, 'Read', 'Edit'].some((tool) => list.hasPatternFor(tool)));
  if (whole && reading.refusable().isGuarded) {
    const reason = obstacle === 'question' ? obstacle : 'protected_path';
    return prompt(reason, reason);
  }
  if (whole && reading.hasBackgroundJob) return prompt('background', 'background', [whole.text]);
  if (whole && !(isUnseen && (mayBeRefused() || (obstacle === 'incomplete' && reading.call.text)))) {
    return allowed('allow_rule', [whole.text]);
  }
  if (obstacle === 'incomplete') {
    return prompt(obstacle, obstacle, whole ? [whole.text] : unmet.length > 0 ? [] : [...used]);
  }
  const [exact] = reading.line && !unmet.some((need) => need.place) ? allow.matching(reading.line) : [];
  if (exact && obstacle !== 'unseen_files') return allowed('allow_rule', [exact.text]);

  const reasons = [obstacle ?? [], ...unmet.map((need) => need.reason)].flat();
  const reason = reasons.find((each) => !DOUBTS.has(each)) ?? reasons.at(1) ?? reasons.at(0);
  if (!reason) return allowed(used.size > 0 ? 'allow_rule' : isByMode ? 'accept_edits' : 'read_only', [...used]);
  const isOfPlace = reasons.every((each) => each === 'absolute_path' || each === 'outside_directory');
  return prompt(reason, obstacle, isOfPlace ? [...used] : []);
}

/** The rules of a deny or ask list that match a call. */
export function refusing(reading: Reading, list: RuleList, name: 'deny' | 'ask'): Rule[] {
  if (list.rules.length === 0) return [];
  const { call, needs } = reading;
  // No tool changes a file where reading is denied.
  const isEditing = name === 'deny' && needs[0]?.tool === 'Edit' && needs[0].reason === 'no_rule';
  return [
    ...list.naming(call),
    ...(isEditing ? list.naming({ tool: 'Read' }) : []),
    ...reading.refusable()[name].flatMap((need) => list.matching(need)),
  ];
}

/** The allow rules that cover a need. */
export function allowing(need: Need, rules: RuleSet): Rule[] {
  const own = rules.allow.matching(need);
  const editing = need.asEdit ? rules.allow.matching({ ...need, tool: 'Edit' }) : [];
  const edit = editing.length > 0 ? need.asEdit?.() : undefined;
  if (!edit || edit.obstacle) return own;
  const isRefused = [rules.deny, rules.ask].some((list) =>
    edit.refusable().ask.some((each) => list.matching(each).length > 0),
  );
  return isRefused ? own : [...own, ...editing];
}

function isInside({ text, place }: Need, { directories }: RuleSet): boolean {
  if (!place || below(place.cwd, text) !== undefined) return true;
  return directories.some((folder) => below(resolvePath(folder, place), text) !== undefined);
}

const isClimbing = ({ text, place }: Need) => !isKnown(text) && below(place?.home ?? '', text) === undefined;
