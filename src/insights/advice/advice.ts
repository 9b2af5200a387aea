import Type, { type Static, type TObject } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { ratio } from '../../calls/measures.ts';
import { settingsOf } from '../../permissions/proposals/settings-of.ts';
import { type RuleSet, ruleSetOf } from '../../permissions/rules/rule-set.ts';
import { toMicrosecond } from '../../sources/coerce.ts';
import type { StoreReader } from '../../store/contract.ts';
import { unlessForbidden } from '../asking/limits.ts';
import { type Asked, question } from '../asking/question.ts';
import { limit, nullable, PERIOD } from '../asking/schemas.ts';
import { periodOf } from '../asking/time-range.ts';
import { counted } from '../rows/in-words.ts';
import { chooseRules } from './choose-rules.ts';
import { denyCandidates } from './deny-candidates.ts';
import { countsOf } from './evidence.ts';
import { FRICTION, friction } from './friction.ts';
import { Gathered, gather } from './gather.ts';
import { bashCalls } from './history.ts';
import {
  DenyRule,
  denyRow,
  ProposedRule,
  proposedRow,
  UnproposedRule,
  unprovenRows,
  withheldRows,
} from './rule-rows.ts';
import { malformedWarnings, readSettingsBody, rulesIn, SETTINGS } from './settings-body.ts';
import { BARRIERS } from './unmet.ts';
import { weighRules } from './weigh-rules.ts';

export const ADVICE_DEFAULTS = { min_prompts: 25, max_rejection_rate: 0.1, min_refusals: 3, limit: 25 };

const THRESHOLDS = {
  min_prompts: Type.Integer({
    minimum: 1,
    default: ADVICE_DEFAULTS.min_prompts,
    description: 'The fewest prompts that a rule is proposed on',
  }),
  max_rejection_rate: Type.Number({
    minimum: 0,
    maximum: 1,
    default: ADVICE_DEFAULTS.max_rejection_rate,
    description: "The most that the 95% upper bound on a rule's rejection rate may be",
  }),
  min_refusals: Type.Integer({
    minimum: 1,
    default: ADVICE_DEFAULTS.min_refusals,
    description: 'The fewest refusals that make a candidate for a deny rule',
  }),
};
const PARAMETERS = { ...THRESHOLDS, limit: limit(ADVICE_DEFAULTS.limit, 200) };

const Advice = Type.Object({
  ...PERIOD,
  thresholds: Type.Object(THRESHOLDS),
  removed: Type.Object({
    prompts: Type.Integer(),
    wait_ms: Type.Number(),
    wait_share: nullable(Type.Number(), 'Of all the wait at Bash prompts, with command text or without'),
  }),
  rows: Type.Array(ProposedRule, { description: 'Allow rules, in the order to adopt them' }),
  settings: Type.Object({
    permissions: Type.Object({ allow: Type.Array(Type.String()), ask: Type.Optional(Type.Array(Type.String())) }),
  }),
  withheld: Type.Array(UnproposedRule, { description: 'Wildcards that are never proposed, whatever their evidence' }),
  unproven: Type.Array(UnproposedRule, { description: 'Rules whose evidence fell short' }),
  deny_candidates: Type.Array(DenyRule),
  out_of_reach: Type.Array(
    Type.Object({
      reason: Type.String(),
      explanation: Type.String(),
      prompts: Type.Integer(),
      wait_ms: Type.Number(),
      examples: Type.Array(Type.String()),
    }),
    { description: 'Prompts that no further allow rule is known to end' },
  ),
  ...FRICTION,
});
export type Advice = Static<typeof Advice>;
type AdviceAsked = Pick<Asked<Static<TObject<typeof PARAMETERS>>>, 'query' | 'selection' | 'zone'>;

export const advice = question({
  path: '/advice',
  summary: 'The permission rules that would remove the most waiting, with their evidence',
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

export async function advise(
  store: StoreReader,
  asked: AdviceAsked,
  current: RuleSet = ruleSetOf([]),
): Promise<Advice> {
  const { min_prompts, max_rejection_rate, min_refusals, limit } = asked.query;
  const thresholds = { min_prompts, max_rejection_rate, min_refusals };
  const selection = bashCalls(asked.selection);
  const least = Math.min(min_prompts, min_refusals, 2);
  const gathered = await unlessForbidden(() => gather(store, selection, current, least));
  const { groups, outOfReach, leftOut } = gathered ?? new Gathered([], current);
  const refused = await denyCandidates(store, selection, groups, min_refusals);
  const weighed = weighRules(
    groups,
    refused.map(({ rule }) => rule),
    thresholds,
  );
  const chosen = chooseRules(groups, weighed, limit);
  const rows = chosen.map(proposedRow);
  const { prompts, wait_ms } = countsOf(chosen.flatMap(({ removes }) => removes));
  const { warnings, ...rest } = await friction(store, selection);
  if (!gathered) warnings.push('This token reads only aggregates, so it sees no rules and no programs.');
  if (leftOut > 0)
    warnings.push(`${counted(leftOut, 'approved prompt')} of rare kinds were left out, so savings may be understated.`);
  return {
    ...periodOf(selection, asked.zone),
    thresholds,
    removed: { prompts, wait_ms, wait_share: ratio(wait_ms, rest.total.prompt_wait_ms.total) },
    rows,
    settings: settingsOf(rows),
    withheld: withheldRows(groups, chosen, limit),
    unproven: unprovenRows(weighed, chosen, limit),
    deny_candidates: refused.slice(0, limit).map(denyRow),
    out_of_reach: [...outOfReach]
      .map(([reason, sum]) => ({ reason, explanation: BARRIERS[reason], ...sum, wait_ms: toMicrosecond(sum.wait_ms) }))
      .sort((a, b) => b.wait_ms - a.wait_ms),
    ...rest,
    warnings: [...warnings, ...malformedWarnings(current)],
  };
}
