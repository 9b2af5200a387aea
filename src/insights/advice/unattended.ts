import Type, { type Static } from 'typebox';
import { narrowestFirst, type PossibleRule, WITHHELD } from '../../permissions/proposals/possible-rule.ts';
import { ACCEPT_EDITS, matcherOf } from '../../permissions/proposals/rules-for.ts';
import { settingsOf } from '../../permissions/proposals/settings-of.ts';
import type { RuleSet } from '../../permissions/rules/rule-set.ts';
import type { AlikeCalls } from '../../store/alike-calls.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { nullable } from '../asking/schemas.ts';
import { where } from '../asking/selection.ts';
import { addExample, describe, eachAlike, isUnasking, perReading } from './history.ts';
import { Settings } from './rule-rows.ts';
import { BARRIERS, unmet } from './unmet.ts';
import { SHORTFALLS, type Weighed } from './weigh-rules.ts';

const Row = Type.Object({
  rule: Type.String({ description: 'What would cover them' }),
  fences: Type.Array(Type.String()),
  blocked: Type.Integer({ description: 'A call that needs several rules is under each' }),
  examples: Type.Array(Type.String()),
  approvals: nullable(
    Type.Integer(),
    'By people, of the calls that the rule covers; null for one that is never proposed',
  ),
  explanation: nullable(Type.String(), 'Why the rule is not proposed; null if it is'),
});

export const Unattended = Type.Object(
  {
    blocked: Type.Integer({ description: 'Calls that were refused for want of a person to ask' }),
    unblocked: Type.Integer({ description: 'The most of them that `settings` would let run' }),
    rows: Type.Array(Row),
    settings: Settings,
  },
  { description: 'What runs with nobody to answer, as in CI, keep being refused' },
);
export type Unattended = Static<typeof Unattended>;

export const NONE_UNATTENDED: Unattended = { blocked: 0, unblocked: 0, rows: [], settings: settingsOf([]) };

const HEADLESS = ['sdk-cli', 'sdk-ts', 'sdk-py', 'claude-code-github-action'];
const MOST_KINDS = 50_000;

/** Telemetry gives these refusals to config, as it does those of a deny rule. `weigh` gives the evidence of people. */
export async function unattended(
  store: StoreReader,
  selection: Selection,
  current: RuleSet,
  weigh: () => Promise<readonly Weighed[]>,
  limit: number,
): Promise<Unattended> {
  const refused = where(where(selection, 'decided_by', 'config'), 'decision', 'reject');
  const unmetIn = perReading((reading, mode) => unmet(reading, current, mode));
  const kinds: (ReturnType<typeof unmet> & { calls: number; example: string; isCertain: boolean })[] = [];
  let blocked = 0;
  const collect = (entrypoints: (string | null)[], isCertain: (calls: AlikeCalls) => boolean) =>
    eachAlike(store, where(refused, 'entrypoint', ...entrypoints), (calls, reading) => {
      const wanted = unmetIn(reading, calls.traits.permission_mode);
      if (wanted.barrier === 'deny_rule' || isUnasking(calls.traits)) return;
      if (isCertain(calls)) blocked += calls.calls;
      if (kinds.length === MOST_KINDS || wanted.needs.length === 0) return;
      kinds.push({ ...wanted, calls: calls.calls, example: describe(reading.call), isCertain: isCertain(calls) });
    });
  await collect(HEADLESS, () => true);
  // Where the client does not say how it was started, people's approvals show that no deny rule was at work.
  await collect([null], ({ traits }) => traits.permission_mode === 'dontAsk');
  if (kinds.length === 0) return { ...NONE_UNATTENDED, blocked };

  const weighed = new Map((await weigh()).map((each) => [each.rule.rule, each]));
  const approvalsOf = ({ rule }: PossibleRule) => weighed.get(rule)?.counts.approvals ?? 0;
  const passed = [...weighed.values()].filter(({ shortfall, rule }) => !shortfall && rule !== ACCEPT_EDITS);
  const matching = matcherOf(passed.map(({ rule }) => rule));
  const options = kinds.map(({ needs, barrier }) => (barrier ? [] : needs.map((need) => matching(need, true))));
  const reach = new Map<PossibleRule, number>();
  for (const [at, { calls }] of kinds.entries()) {
    for (const rule of new Set(options[at]?.flat())) reach.set(rule, (reach.get(rule) ?? 0) + calls);
  }
  const bestFirst = (a: PossibleRule, b: PossibleRule) =>
    (reach.get(b) ?? 0) - (reach.get(a) ?? 0) || narrowestFirst(a, b);

  const rows = new Map<string, Static<typeof Row>>();
  const covered = new Map<string, number>();
  for (const [at, { steps, barrier, calls, example, isCertain }] of kinds.entries()) {
    const best = steps.map((_, step) => options[at]?.[step]?.sort(bestFirst)[0]);
    const isCovered = best.every((rule) => rule !== undefined);
    if (!isCovered && !isCertain) continue;
    if (!isCertain) blocked += calls;
    const lacking = steps.flatMap((rules, step) =>
      best[step] ? [] : (rules.find((each) => each.isFamily) ?? rules[0] ?? []),
    );
    for (const rule of new Set(isCovered ? best : lacking)) {
      const shortfall = weighed.get(rule.rule)?.shortfall ?? 'too_few_prompts';
      const danger = rule === ACCEPT_EDITS ? 'mode' : rule.danger;
      const why = danger ? WITHHELD[danger] : barrier ? BARRIERS[barrier] : SHORTFALLS[shortfall];
      const key = `${isCovered} ${rule.rule}`;
      const row = rows.get(key) ?? {
        rule: rule.rule,
        fences: [...rule.fences],
        blocked: 0,
        examples: [],
        approvals: danger ? null : approvalsOf(rule),
        explanation: isCovered ? null : why,
      };
      rows.set(key, row);
      row.blocked += calls;
      addExample(row.examples, example);
    }
    const together = isCovered && JSON.stringify(best.map(({ rule }) => rule));
    if (together) covered.set(together, (covered.get(together) ?? 0) + calls);
  }

  const shown = [...rows.values()].sort((a, b) => b.blocked - a.blocked || (a.rule < b.rule ? -1 : 1)).slice(0, limit);
  const proposed = shown.filter(({ explanation }) => explanation === null);
  const isProposed = (text: string) => proposed.some(({ rule }) => rule === text);
  const unblocked = [...covered].reduce(
    (sum, [rules, calls]) => sum + (JSON.parse(rules).every(isProposed) ? calls : 0),
    0,
  );
  return { blocked, unblocked, rows: shown, settings: settingsOf(proposed) };
}
