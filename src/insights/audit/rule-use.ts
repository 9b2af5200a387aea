import Type, { type Static } from 'typebox';
import type { Use } from '../../permissions/audit/audit.ts';
import { allowing, DOUBTS, judge, refusing, type Verdict } from '../../permissions/judge.ts';
import type { Rule } from '../../permissions/rules/rule.ts';
import { type RuleSet, withRules } from '../../permissions/rules/rule-set.ts';
import { guessed } from '../../permissions/tools/files.ts';
import type { Reading } from '../../permissions/tools/tool.ts';
import { TOOLS, toolOf } from '../../permissions/tools/tools.ts';
import type { AlikeCalls } from '../../store/alike-calls.ts';
import { addExample, describe, isUnasking, perReading } from '../advice/history.ts';

const Change = (description: string) =>
  Type.Object({ calls: Type.Integer(), examples: Type.Array(Type.String()) }, { description });

export const Tidying = Type.Object(
  {
    calls: Type.Integer({ description: 'Those that were replayed' }),
    newly_prompted: Change('Calls that would ask a person'),
    newly_blocked: Change('Calls that a mended deny rule would stop'),
    newly_allowed: Change('Calls that would run unasked'),
    unjudged: Change('Calls that a dropped rule may have allowed'),
  },
  { description: 'The calls whose outcome differs between the given settings and the tidied ones' },
);

/** Visits the calls of a range. */
export type History = (visit: (calls: AlikeCalls, reading: Reading) => void) => Promise<void>;

/** Whose rules a call is tried on: `Edit` for `Write`, and one name for all of MCP. */
const familyOf = (tool: string) =>
  tool.startsWith('mcp__')
    ? 'mcp'
    : (/^(?:Write|\w*Edit)$/.test(tool) && 'Edit') || (/^G(?:rep|lob)$/.test(tool) && 'Read') || tool;

/** In one pass: what each rule matches, and what becomes of each call once `tidied` stands in for the rules. */
export async function weighRules(history: History, rules: RuleSet, tidied: ReadonlyMap<Rule, Rule | undefined>) {
  const after = withRules(
    [...tidied.values()].filter((rule) => rule !== undefined),
    rules,
  );
  const isMended = [...tidied].some(([rule, next]) => next && next !== rule);
  const weigh = perReading((reading, mode) => {
    const needs = [...reading.needs, ...(reading.free ?? [])];
    const matched = new Set([
      ...rules.allow.naming(reading.call),
      ...needs.flatMap((need) => allowing(need.place ? guessed(need) : need, rules)),
      ...(reading.line ? rules.allow.matching(reading.line) : []),
      ...refusing(reading, rules.ask, 'ask'),
      ...refusing(reading, rules.deny, 'deny'),
    ]);
    const isTouched = isMended || [...matched].some((rule) => !tidied.get(rule));
    return { matched, verdicts: isTouched && ([judge(reading, rules, mode), judge(reading, after, mode)] as const) };
  });

  const uses = new Map<Rule, { matches: number; last: number }>();
  const [withText, withoutText] = [new Map<string, number>(), new Map<string, number>()];
  const change = () => ({ calls: 0, examples: [] });
  const tidying: Static<typeof Tidying> = {
    calls: 0,
    newly_prompted: change(),
    newly_blocked: change(),
    newly_allowed: change(),
    unjudged: change(),
  };
  await history((alike, reading) => {
    const { call } = reading;
    const { matched, verdicts } = weigh(reading, alike.traits.permission_mode);
    const counts = toolOf(call.tool).input && !call.text ? withoutText : withText;
    counts.set(familyOf(call.tool), (counts.get(familyOf(call.tool)) ?? 0) + alike.calls);
    if (counts === withText) tidying.calls += alike.calls;
    for (const rule of matched) {
      const { matches = 0, last = 0 } = uses.get(rule) ?? {};
      uses.set(rule, { matches: matches + alike.calls, last: Math.max(last, alike.last) });
    }
    const kind = verdicts && changeOf(...verdicts, isUnasking(alike.traits));
    if (!kind) return;
    tidying[kind].calls += alike.calls;
    addExample(tidying[kind].examples, describe(call));
  });

  function useOf(rule: Rule): Use & { readonly last?: number } {
    const family = familyOf(rule.tool);
    const tried = rule.input ? 0 : (withText.get(family) ?? 0);
    // A stored call has no other inputs, and the pattern of an unfamiliar tool is not read.
    const isHidden = rule.input || (rule.pattern && tried === 0 && (withoutText.has(family) || !TOOLS.has(rule.tool)));
    return { matches: !rule.fault && (isHidden || rule.isException) ? null : 0, tried, ...uses.get(rule) };
  }
  return { useOf, tidying, withoutText: [...withoutText.values()].reduce((sum, each) => sum + each, 0) };
}

function changeOf(before: Verdict, after: Verdict, isUnasked: boolean) {
  const outcomeOf = ({ outcome, reason }: Verdict) =>
    isUnasked && outcome === 'prompt' && reason !== 'ask_rule' ? 'allow' : outcome;
  const [was, is] = [outcomeOf(before), outcomeOf(after)];
  if (is === 'deny') return was === 'deny' ? undefined : 'newly_blocked';
  if (is === 'allow') return was === 'allow' ? undefined : 'newly_allowed';
  if (was !== 'prompt') return DOUBTS.has(after.reason) ? 'unjudged' : 'newly_prompted';
  return DOUBTS.has(before.reason) && before.rules.length > 0 && after.rules.length === 0 ? 'unjudged' : undefined;
}
