import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { toMicrosecond } from '../../calls/limits.ts';
import { settingsOf } from '../../permissions/proposals/settings-of.ts';
import { type RuleSet, ruleSetOf } from '../../permissions/rules/rule-set.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { unlessForbidden } from '../asking/limits.ts';
import { type Asked, question } from '../asking/question.ts';
import { limit, PERIOD } from '../asking/schemas.ts';
import { periodOf } from '../asking/time-range.ts';
import { Measures } from '../rows/call-measures.ts';
import { chooseRules } from './choose-rules.ts';
import { countsOf } from './evidence.ts';
import { FRICTION, friction } from './friction.ts';
import { gather } from './gather.ts';
import { bashCalls, localCalls } from './history.ts';
import {
  DenyRule,
  denyRow,
  ProposedRule,
  proposedRow,
  Settings,
  UnproposedRule,
  unprovenRows,
  withheldRows,
} from './rule-rows.ts';
import { Saving, savingOf, totalsOf } from './saving.ts';
import { malformedWarnings, readSettingsBody, rulesIn, SETTINGS } from './settings-body.ts';
import { sideEffects } from './side-effects.ts';
import { NONE_UNATTENDED, Unattended, unattended } from './unattended.ts';
import { BARRIERS } from './unmet.ts';
import { weighRules } from './weigh-rules.ts';

const DEFAULTS = { min_prompts: 25, max_rejection_rate: 0.1, min_refusals: 3, personal: false, modes: false };
const PERSONAL_DEFAULTS = { ...DEFAULTS, min_prompts: 3, max_rejection_rate: 1 };
const MOST_RULES = 50;

const Thresholds = Type.Object({
  min_prompts: Type.Integer({
    minimum: 1,
    description: 'The fewest answers that a rule is proposed on: 25, or 3 if personal',
  }),
  max_rejection_rate: Type.Number({
    minimum: 0,
    maximum: 1,
    description: "The most that the 95% upper bound on a rule's rejection rate may be: 0.1, or any if personal",
  }),
  min_refusals: Type.Integer({
    minimum: 1,
    description: 'The fewest refusals that make a candidate for a deny rule: 3',
  }),
  personal: Type.Boolean({
    description: 'Asks for the evidence that one person can have: a few approvals, and no refusal',
  }),
  modes: Type.Boolean({ description: 'May propose the permission mode acceptEdits' }),
});
type Thresholds = Static<typeof Thresholds>;
const PARAMETERS = { ...Type.Partial(Thresholds).properties, limit: limit(MOST_RULES, 200) };

const Advice = Type.Object({
  ...PERIOD,
  thresholds: Thresholds,
  removed: Saving,
  rows: Type.Array(ProposedRule, { description: 'Allow rules, in the order to adopt them' }),
  settings: Settings,
  withheld: Type.Array(UnproposedRule, { description: 'Wildcards that are never proposed, whatever their evidence' }),
  unproven: Type.Array(UnproposedRule, { description: 'Rules whose evidence fell short' }),
  deny_candidates: Type.Array(DenyRule),
  out_of_reach: Type.Array(
    Type.Object({
      reason: Type.String(),
      explanation: Type.String(),
      prompts: Type.Integer(),
      wait_ms: Type.Number(),
      lost_ms: Type.Number(),
      examples: Type.Array(Type.String()),
    }),
    { description: 'Prompts that no further allow rule is known to end' },
  ),
  unattended: Unattended,
  all_tools: Measures,
  ...FRICTION,
});
export type Advice = Static<typeof Advice>;
type AdviceAsked = Pick<Asked<Partial<Thresholds> & { limit?: number }>, 'query' | 'selection' | 'zone'>;

export const advice = question({
  path: '/advice',
  summary: 'The permission rules that would remove the most time lost, with their evidence',
  dimensions: CALL_DIMENSIONS,
  parameters: PARAMETERS,
  answer: Advice,
  ask: (store, asked) => advise(store, asked),
});

export const adviceBesideSettings = question({
  path: '/advice/propose',
  summary: 'The same advice, as additions to the settings that are in force',
  dimensions: CALL_DIMENSIONS,
  parameters: PARAMETERS,
  body: Type.Object(SETTINGS),
  readBody: readSettingsBody,
  answer: Advice,
  ask: (store, asked) => advise(store, asked, rulesIn(asked.body)),
});

/** Without `current`, the settings in force are unknown. */
export async function advise(
  store: StoreReader,
  { query, zone, ...asked }: AdviceAsked,
  current?: RuleSet,
): Promise<Advice> {
  const { limit = MOST_RULES } = query;
  const defaults = Object.entries(query.personal ? PERSONAL_DEFAULTS : DEFAULTS);
  const thresholds = Object.fromEntries(
    defaults.map(([name, value]) => [name, query[name as keyof Thresholds] ?? value]),
  ) as Thresholds;
  const selection = localCalls(asked.selection);
  const rules = current ?? ruleSetOf([]);
  const totals = await totalsOf(store, selection);
  const evidence = await unlessForbidden(() => weigh(store, selection, rules, thresholds));
  const { groups = [], outOfReach = [], refused = [], weighed = [] } = evidence ?? {};
  const chosen = chooseRules(groups, weighed, limit);
  const rows = chosen.map(proposedRow);
  // A selection of unattended runs alone has no person's answer, so then everyone's count.
  const weighPeople = async () =>
    totals.all_tools.prompts > 0
      ? weighed
      : (await weigh(store, localCalls({ ...selection, filters: [] }), rules, thresholds)).weighed;

  const { warnings, ...rest } = await friction(store, bashCalls(selection));
  if (!evidence) warnings.push('This token reads only aggregates, so it sees no rules and no programs.');
  if (thresholds.personal && rows.some(({ people }) => people > 1)) {
    warnings.push('Personal advice is drawn here from several people. Select one with the filter user.');
  }
  return {
    ...periodOf(selection, zone),
    thresholds,
    removed: savingOf(countsOf(chosen.flatMap(({ removes }) => removes)), totals, !current),
    rows,
    settings: settingsOf(rows),
    withheld: withheldRows(groups, chosen, thresholds, limit),
    unproven: unprovenRows(weighed, chosen, limit),
    deny_candidates: refused.slice(0, limit).map(denyRow),
    out_of_reach: [...outOfReach]
      .map(([reason, sum]) => ({
        reason,
        explanation: BARRIERS[reason],
        ...sum,
        wait_ms: toMicrosecond(sum.wait_ms),
        lost_ms: toMicrosecond(sum.lost_ms),
      }))
      .sort((a, b) => b.lost_ms - a.lost_ms),
    unattended: evidence ? await unattended(store, selection, rules, weighPeople, limit) : NONE_UNATTENDED,
    all_tools: totals.all_tools,
    ...rest,
    warnings: [...warnings, ...malformedWarnings(rules)],
  };
}

async function weigh(store: StoreReader, selection: Selection, current: RuleSet, thresholds: Thresholds) {
  const { min_prompts, min_refusals } = thresholds;
  const { groups, outOfReach, coversRisk } = await gather(
    store,
    selection,
    current,
    Math.min(min_prompts, min_refusals, 2),
  );
  const hopeful = weighRules(groups, { refused: [], fenced: [], coversRisk }, thresholds).filter(
    (each) => !each.shortfall,
  );
  const fences = [...new Set(hopeful.flatMap(({ rule }) => rule.fences))];
  const effects = await sideEffects(store, selection, groups, fences, min_refusals);
  return {
    groups,
    outOfReach,
    refused: effects.refused,
    weighed: weighRules(groups, { ...effects, coversRisk }, thresholds),
  };
}
