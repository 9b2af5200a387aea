import { readCall, refusing } from '../judge.ts';
import type { Rule } from '../rules/rule.ts';
import { names, type RuleList } from '../rules/rule-list.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import { below, NOWHERE } from '../tools/place.ts';
import { ANYTHING, type Need } from '../tools/tool.ts';

/** A rule that decides nothing, and the rules that see to it. */
export interface Cover {
  readonly code: 'shadowed' | 'redundant';
  readonly by: readonly Rule[];
}

/**
 * The rules that can all go without changing any outcome. Of two that cover each other, the later goes. `counts` says
 * whether one rule may stand in for another.
 */
export function coveredIn(rules: RuleSet, counts: (wide: Rule, narrow: Rule) => boolean = () => true) {
  const covered = new Map<Rule, Cover>();
  // What an exception takes out of a rule depends on the order, so no rule beside one is judged.
  const excepting = new Set(rules.all.filter((rule) => rule.isException).map(({ list, tool }) => list + tool));
  const isPlain = (rule: Rule) => !rule.fault && !excepting.has(rule.list + rule.tool);
  for (const rule of rules.all.filter(isPlain).toReversed()) {
    const stays = (other: Rule) => other !== rule && isPlain(other) && !covered.has(other) && counts(other, rule);
    const stronger = ({ allow: ['deny', 'ask'], ask: ['deny'], deny: [] } as const)[rule.list];
    const shadow = stronger.flatMap((name) => shadowing(rule, rules[name], name)).find(stays);
    const by = shadow ? [shadow] : replacing(rule, rules[rule.list], stays);
    if (by.length > 0) covered.set(rule, { code: shadow ? 'shadowed' : 'redundant', by });
  }
  return covered;
}

const isOfPaths = ({ tool, pattern }: Rule) => pattern !== undefined && (tool === 'Read' || tool === 'Edit');

const isOfLayer = (rule: Rule) => isOfPaths(rule) && /^\w+\(\/[^/]/.test(rule.text);

/** The rules of a list that match every call that this one does. */
function including(rule: Rule, list: RuleList): Rule[] {
  const same = list.withText(rule.text).filter((other) => other.layer === rule.layer || !isOfLayer(rule));
  // A rule for a path also governs commands and other tools, which a rule for its tool's name does not.
  const named = isOfPaths(rule) ? [] : list.naming({ tool: rule.tool }).filter((other) => isWider(other, rule));
  const [first, ...rest] = rule.input ? [] : (rule.pattern?.examples() ?? []).map((need) => list.matching(need));
  // A relative deny or ask rule also holds in the additional directories, and one that starts with / does not.
  const reachesAsFar = (other: Rule) => rule.list === 'allow' || isOfLayer(rule) || !isOfLayer(other);
  return [
    ...named,
    ...same,
    ...(first ?? []).filter((other) => reachesAsFar(other) && rest.every((each) => each.includes(other))),
  ];
}

/** `mcp__db` is a server, so a name must also cover its tools. */
const isWider = ({ tool, isConfined }: Rule, rule: Rule) =>
  !isConfined && (!/^mcp__(?!.*__)/.test(rule.tool) || names(tool, `${rule.tool}__${ANYTHING}`));

function shadowing(rule: Rule, list: RuleList, name: 'deny' | 'ask'): Rule[] {
  if (isOfPaths(rule) && rule.list === 'allow') {
    // Ask rules are not consulted for the files of a command, and what may be edited may still be read.
    const isAtHand = (need: Need) => below(NOWHERE.cwd, need.text) !== undefined;
    if (name === 'ask' || (rule.tool === 'Edit' && !rule.pattern?.examples().every(isAtHand))) return [];
  }
  const text = rule.pattern?.exact;
  return text === undefined || rule.list !== 'allow'
    ? including(rule, list)
    : refusing(readCall({ tool: rule.tool, text }), list, name);
}

function replacing(rule: Rule, list: RuleList, stays: (other: Rule) => boolean): Rule[] {
  const wider = including(rule, list).filter(stays);
  const text = rule.pattern?.exact;
  if (text === undefined || rule.list !== 'allow') return wider.slice(0, 1);
  const alike = wider.find(({ pattern }) => !pattern || pattern.exact === text);
  if (alike) return [alike];
  // An exact rule allows some lines that no wildcard does, and a line of several commands needs a rule for each.
  const { needs, free = [], obstacle } = readCall({ tool: rule.tool, text });
  if ([...needs, ...free].filter((need) => !need.place).length <= 1)
    return obstacle === 'uncheckable' ? [] : wider.slice(0, 1);
  const each = needs.filter((need) => !need.place).map((need) => list.matching(need).find(stays));
  return obstacle || each.includes(undefined) ? [] : [...new Set(each as Rule[])];
}
