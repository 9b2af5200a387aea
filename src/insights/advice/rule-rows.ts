import Type, { type Static } from 'typebox';
import { ratio } from '../../calls/measures.ts';
import { includes, type PossibleRule, WITHHELD, type Withheld } from '../../permissions/proposals/possible-rule.ts';
import { choice, Figure, nullable, Text, Time } from '../asking/schemas.ts';
import { isoTime } from '../asking/time-range.ts';
import { counted, formatRate } from '../rows/in-words.ts';
import type { Chosen } from './choose-rules.ts';
import { countsOf, type Group, groupsByRule, refusalsIn, rejectionBound } from './evidence.ts';
import { addExample, MOST_EXAMPLES } from './history.ts';
import type { DenyCandidate } from './side-effects.ts';
import {
  dangerOf,
  mostPromptsFirst,
  SHORTFALLS,
  type Shortfall,
  type Thresholds,
  type Weighed,
} from './weigh-rules.ts';

const WHY_NOT = { ...WITHHELD, ...SHORTFALLS };
const MOST_REPOSITORY_NAMES = 10;
const count = (description: string) => Type.Integer({ description });

const Texts = Type.Array(Type.String());
/** Fewer answers than this leave a rejection rate of 10% possible. */
const THIN = 25;

export const Settings = Type.Object({
  permissions: Type.Object({
    allow: Texts,
    ask: Type.Optional(Texts),
    additionalDirectories: Type.Optional(Texts),
    defaultMode: Type.Optional(Type.String()),
  }),
});

const EVIDENCE = {
  rule: Type.String({
    description: 'As in a settings file; or `additionalDirectories: FOLDER`, or `defaultMode: MODE`',
  }),
  fences: Type.Array(Type.String(), { description: 'Ask rules that must be added with it, as an allow rule' }),
  prompts: Type.Integer(),
  wait_ms: Type.Number(),
  lost_ms: Type.Number(),
  approvals: count('Not counting those within 250 ms, which a program may have given'),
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
  wait_ms: Type.Number({ description: 'Their wait' }),
  lost_ms: Type.Number({ description: 'Their time lost, by which rules are ranked. None is under two rules' }),
  added_prompts: count('Calls that ran unasked, and that its fences would stop and those above it would not'),
  sample_size: count('The approvals and rejections that its rates come from'),
  scope: nullable(choice(['project', 'company'], 'Whose settings it belongs in'), 'Null where no repository is known'),
  repository_names: Type.Array(Type.String(), { maxItems: MOST_REPOSITORY_NAMES }),
  runs_repository_code: Type.Boolean(),
  exposes: Type.String({ description: 'What it lets Claude do unasked' }),
  notes: Type.Array(Type.String(), { description: 'What to know before adding it' }),
});

export const UnproposedRule = Type.Object({
  ...EVIDENCE,
  reason: choice(Object.keys(WHY_NOT) as (Withheld | Shortfall)[], 'Why it is not proposed'),
  explanation: Type.String(),
});

type Unproposed = Static<typeof UnproposedRule>;

export const DenyRule = Type.Object({
  ...EVIDENCE,
  refusals: count('By people, the classifier and hooks'),
  ran: count('Calls that it matches and that ran, which it would have blocked'),
});

function evidenceOf({ rule, fences }: PossibleRule, groups: readonly Group[]) {
  const counts = countsOf(groups);
  const { prompts, wait_ms, lost_ms, approvals, rejections, classifier_blocks, hook_blocks } = counts;
  const largest = groups.toSorted((a, b) => b.counts.prompts - a.counts.prompts);
  const examples: string[] = [];
  for (let at = 0; at < MOST_EXAMPLES; at++) {
    for (const group of largest) if (group.examples[at]) addExample(examples, group.examples[at] as string);
  }
  const refusals = groups.flatMap((group) => group.refusals).sort((a, b) => b.time - a.time);
  return {
    rule,
    fences: [...fences],
    prompts,
    wait_ms,
    lost_ms,
    approvals,
    approval_rate: ratio(approvals, approvals + rejections),
    rejections,
    rejection_rate_bound: rejectionBound(counts),
    classifier_blocks,
    hook_blocks,
    people: distinct(groups, 'user').size,
    repositories: distinct(groups, 'repository').size,
    examples,
    refused_examples: refusals.slice(0, MOST_EXAMPLES).map((each) => ({ ...each, time: isoTime(each.time) })),
  };
}

function distinct(groups: readonly Group[], name: 'user' | 'repository'): Set<string> {
  const names = new Set<string | null>();
  for (const { origins } of groups) for (const origin of origins) names.add(origin[name]);
  names.delete(null);
  return names as Set<string>;
}

export function proposedRow({ rule, groups, counts, removes, addedPrompts }: Chosen): Static<typeof ProposedRule> {
  const names = [...distinct(groups, 'repository')].sort();
  const isRelative = /^[\w.][^ =]*\//.test(rule.start);
  const isOwn = names.length === 1 || (isRelative && (rule.tool !== 'Edit' || names.length === 0));
  const { prompts, wait_ms, lost_ms } = countsOf(removes);
  const unseen = countsOf(groups.filter(({ isBlind }) => isBlind)).rejections;
  const notes = [
    counts.approvals < THIN &&
      `The evidence is thin: after ${counted(counts.approvals, 'approval')}, up to ${formatRate(rejectionBound(counts))} of such calls could be ones to reject.`,
    rule.runsRepositoryCode && 'It runs code from the repository, which Claude can edit.',
    counts.rejections > unseen && `It would have let ${counted(counts.rejections - unseen, 'rejected call')} run.`,
    unseen > 0 &&
      `It may have let ${counted(unseen, 'rejected call')} run: the client does not say which host was refused.`,
    rule.fences.length > 0 && 'Add it only with its ask rules, which `toolscope advice --format settings` prints.',
    addedPrompts > 0 && `Its ask rules would have stopped ${counted(addedPrompts, 'call')} that ran unasked.`,
    prompts === 0 && 'It ends prompts only together with a rule below it.',
    'In auto mode, it skips the classifier.',
  ];
  return {
    ...evidenceOf(rule, groups),
    prompts,
    wait_ms,
    lost_ms,
    added_prompts: addedPrompts,
    sample_size: counts.approvals + counts.rejections,
    scope: isOwn ? 'project' : names.length > 1 ? 'company' : null,
    repository_names: names.slice(0, MOST_REPOSITORY_NAMES),
    runs_repository_code: rule.runsRepositoryCode,
    exposes: rule.exposes,
    notes: notes.filter((note) => note !== false),
  };
}

/** The rules that people would be tempted by, with the prompts that the proposed rules leave. These may overlap. */
export function withheldRows(all: readonly Group[], chosen: readonly Chosen[], thresholds: Thresholds, limit: number) {
  const removed = new Set(chosen.flatMap(({ removes }) => removes));
  return [...groupsByRule(all.filter((group) => !removed.has(group)))]
    .filter(([rule]) => rule.isFamily && dangerOf(rule, thresholds))
    .map(([rule, groups]) => ({ rule, groups, counts: countsOf(groups) }))
    .filter(({ counts }) => counts.prompts > 0)
    .sort((a, b) => b.counts.lost_ms - a.counts.lost_ms || mostPromptsFirst(a, b))
    .slice(0, limit)
    .map(({ rule, groups }) => unproposedRow(rule, groups, dangerOf(rule, thresholds) as Withheld));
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

function unproposedRow(rule: PossibleRule, groups: readonly Group[], reason: Withheld | Shortfall): Unproposed {
  const isBlind = reason in SHORTFALLS && groups.some((group) => group.isBlind);
  const explanation = WHY_NOT[reason] + (isBlind ? ', counting refused fetches, which name no host' : '');
  return { ...evidenceOf(rule, groups), reason, explanation };
}

export function denyRow({ rule, groups, counts, ran }: DenyCandidate): Static<typeof DenyRule> {
  return { ...evidenceOf(rule, groups), refusals: refusalsIn(counts), ran };
}
