import Type, { type Static } from 'typebox';
import { ratio } from '../../calls/measures.ts';
import { includes, type PossibleRule } from '../../permissions/proposals/rules-for.ts';
import { DANGERS, type Danger } from '../../shell/programs/entry.ts';
import { choice, Figure, nullable, Text, Time } from '../asking/schemas.ts';
import { isoTime } from '../asking/time-range.ts';
import { counted } from '../rows/in-words.ts';
import type { Chosen } from './choose-rules.ts';
import type { DenyCandidate } from './deny-candidates.ts';
import { countsOf, type Group, groupsByRule, refusalsIn, rejectionBound } from './evidence.ts';
import { addExample, MOST_EXAMPLES, type Refuser, refuserOf } from './history.ts';
import { mostPromptsFirst, SHORTFALLS, type Shortfall, type Weighed } from './weigh-rules.ts';

const WHY_NOT = { ...DANGERS, ...SHORTFALLS };
const MOST_REPOSITORY_NAMES = 10;
const count = (description: string) => Type.Integer({ description });

const EVIDENCE = {
  rule: Type.String({ description: 'As in a settings file' }),
  fences: Type.Array(Type.String(), { description: 'Ask rules that must be added with it, as an allow rule' }),
  prompts: Type.Integer(),
  wait_ms: Type.Number(),
  approval_rate: Figure,
  rejections: count('Prompts that a person rejected or escaped from'),
  rejection_rate_bound: Type.Number({ description: 'The rejection rate is under this, with 95% confidence' }),
  classifier_blocks: Type.Integer(),
  hook_blocks: Type.Integer(),
  people: Type.Integer(),
  repositories: Type.Integer(),
  examples: Type.Array(Type.String()),
  refused_examples: Type.Array(
    Type.Object({ time: Time, command: Type.String(), refused_by: Type.String(), session_id: Text }),
  ),
};

export const ProposedRule = Type.Object({
  ...EVIDENCE,
  prompts: count('The prompts that end once it is added to the rules above it'),
  wait_ms: Type.Number({ description: 'Their wait. No wait is under two rules' }),
  sample_size: count('All the prompts that its rates and examples come from'),
  scope: nullable(choice(['project', 'company'], 'Whose settings it belongs in'), 'Null where no repository is known'),
  repository_names: Type.Array(Type.String(), { maxItems: MOST_REPOSITORY_NAMES }),
  runs_repository_code: Type.Boolean(),
  notes: Type.Array(Type.String(), { description: 'What to know before adding it' }),
});

export const UnproposedRule = Type.Object({
  ...EVIDENCE,
  reason: choice(Object.keys(WHY_NOT) as (Danger | Shortfall)[], 'Why it is not proposed'),
  explanation: Type.String(),
});

type Unproposed = Static<typeof UnproposedRule>;

export const DenyRule = Type.Object({
  ...EVIDENCE,
  refusals: count('By people, the classifier and hooks'),
  ran: count('Calls that it matches and that ran, which it would have blocked'),
});

function evidenceOf({ rule, fences }: PossibleRule, groups: readonly Group[]) {
  const { accepted, ...counts } = countsOf(groups);
  const largest = groups.toSorted((a, b) => b.counts.prompts - a.counts.prompts);
  const examples: string[] = [];
  for (let at = 0; at < MOST_EXAMPLES; at++) {
    for (const group of largest) if (group.examples[at]) addExample(examples, group.examples[at] as string);
  }
  const refusals = groups.flatMap((group) => group.refusals).sort((a, b) => b.time - a.time);
  return {
    rule,
    fences: [...fences],
    ...counts,
    approval_rate: ratio(accepted, accepted + counts.rejections),
    rejection_rate_bound: rejectionBound({ ...counts, accepted }),
    people: unionOf(groups, 'people').size,
    repositories: unionOf(groups, 'repositories').size,
    examples,
    refused_examples: refusals.slice(0, MOST_EXAMPLES).map((call) => ({
      time: isoTime(call.time),
      command: call.command,
      refused_by: refuserOf(call) as Refuser,
      session_id: call.session_id,
    })),
  };
}

function unionOf(groups: readonly Group[], names: 'people' | 'repositories'): Set<string> {
  const union = new Set<string>();
  for (const group of groups) for (const name of group[names]) union.add(name);
  return union;
}

export function proposedRow({ rule, groups, counts, removes }: Chosen): Static<typeof ProposedRule> {
  const names = [...unionOf(groups, 'repositories')].sort();
  const isOwn = names.length === 1 || /^[\w.][^ =]*\//.test(rule.command);
  const { prompts, wait_ms } = countsOf(removes);
  const notes = [
    rule.runsRepositoryCode && 'It runs code from the repository, which Claude can edit.',
    counts.rejections > 0 && `It would have let ${counted(counts.rejections, 'rejected call')} run.`,
    rule.fences.length > 0 &&
      'Add it only with its ask rules, which `toolscope advice --format settings` prints: some options destroy work or run other code.',
    prompts === 0 && 'It ends prompts only together with a rule below it.',
    'In auto mode, it skips the classifier.',
  ];
  return {
    ...evidenceOf(rule, groups),
    prompts,
    wait_ms,
    sample_size: counts.prompts,
    scope: isOwn ? 'project' : names.length > 1 ? 'company' : null,
    repository_names: names.slice(0, MOST_REPOSITORY_NAMES),
    runs_repository_code: rule.runsRepositoryCode,
    notes: notes.filter((note) => note !== false),
  };
}

/** The wildcards that people would be tempted by, with the prompts that the proposed rules leave. These may overlap. */
export function withheldRows(all: readonly Group[], chosen: readonly Chosen[], limit: number): Unproposed[] {
  const removed = new Set(chosen.flatMap(({ removes }) => removes));
  return [...groupsByRule(all.filter((group) => !removed.has(group)))]
    .map(([rule, groups]) => ({ rule, groups, counts: countsOf(groups) }))
    .filter(({ rule, counts }) => rule.isFamily && rule.danger && counts.prompts > 0)
    .sort((a, b) => b.counts.wait_ms - a.counts.wait_ms || mostPromptsFirst(a, b))
    .slice(0, limit)
    .map(({ rule, groups }) => unproposedRow(rule, groups, rule.danger as Danger));
}

/** Harmless rules whose evidence fell short: the best of each line of ever narrower ones. */
export function unprovenRows(weighed: readonly Weighed[], chosen: readonly Chosen[], limit: number): Unproposed[] {
  const short = weighed.filter(({ shortfall, counts }) => shortfall && counts.prompts > 0).sort(mostPromptsFirst);
  const listed: Weighed[] = [];
  for (const each of short) {
    if (listed.length === limit) break;
    const isCovered = [...chosen, ...listed].some(({ rule }) => includes(rule, each.rule));
    const addsNothing = listed.some(({ rule }) => includes(each.rule, rule));
    if (!isCovered && !addsNothing) listed.push(each);
  }
  return listed.map(({ rule, groups, shortfall }) => unproposedRow(rule, groups, shortfall as Shortfall));
}

function unproposedRow(rule: PossibleRule, groups: readonly Group[], reason: Danger | Shortfall): Unproposed {
  return { ...evidenceOf(rule, groups), reason, explanation: WHY_NOT[reason] };
}

export function denyRow({ rule, groups, counts, ran }: DenyCandidate): Static<typeof DenyRule> {
  return { ...evidenceOf(rule, groups), refusals: refusalsIn(counts), ran };
}
