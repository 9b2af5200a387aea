import Type, { type Static } from 'typebox';
import { ProposedRule } from '../../insights/advice/rule-rows.ts';
import { choice, each, Figure, nullable, PERIOD, Text, Time, Warnings } from '../../insights/asking/schemas.ts';
import { VersionGap } from '../../insights/comparing/versions.ts';
import { HOOKS } from '../../insights/hooks.ts';
import { MEASURES, Measures } from '../../insights/rows/call-measures.ts';
import { Finding as Gap } from '../../insights/status/finding.ts';
import { TEAM_ROW } from '../../insights/teams.ts';
import type { Filter } from '../../store/contract.ts';
import { INTERVALS } from '../../store/tallies/time-buckets.ts';

export const Filters = Type.Record(Type.String(), Type.Array(Text), {
  description: 'Values by dimension; null selects a missing value',
});

export function filtersOf(all: readonly Filter[]): Static<typeof Filters> {
  const filters: Static<typeof Filters> = {};
  for (const { dimension, values } of all) {
    filters[dimension] = values.filter((value) => filters[dimension]?.includes(value) ?? true);
  }
  return filters;
}

export const Finding = Type.Object({
  code: Type.String({ description: 'Stable, for programs' }),
  subject: nullable(Type.String(), 'The class, rule, version, hook or service that it is about'),
  text: Type.String({ description: 'What was found, with its figure and sample size' }),
  action: Type.String({ description: 'What to do about it' }),
  figure: Type.Number(),
  sample: Type.Integer(),
});
export type Finding = Static<typeof Finding>;

const COMPARED = { ...MEASURES, previous: Type.Optional(Measures) };
const ClassRow = Type.Object({ bash_command_class: Text, ...COMPARED });
export type ClassRow = Static<typeof ClassRow>;
export type Compared = Omit<ClassRow, 'bash_command_class'>;

const CLASS_CALLS = { bash_command_class: Text, calls: Type.Integer() };
const MIXUPS = { ...each(['calls', 'mixed_up_calls'], Type.Integer()), mixup_rate: Figure };

export const CHANGING_RATES = ['failure_rate', 'blocked_rate', 'prompt_rate'] as const;

/** Where a field does not say otherwise, it is about Claude Code's Bash calls, as in `/bash/classes`. None lists people. */
export const Report = Type.Object({
  title: Type.String(),
  ...PERIOD,
  tz: Type.String(),
  previous: nullable(Type.Object(PERIOD), 'The period of equal length before; null unless `is_comparable`'),
  is_comparable: Type.Boolean({ description: 'Without `from`, or data that covers the period before, it is false' }),
  filters: Filters,
  generated: Type.Boolean({ description: 'Whether the traffic is generated' }),
  findings: Type.Array(Finding, { description: 'At most five, the most pressing first' }),
  total: Type.Object(COMPARED),
  ...each(['other_share', 'unparsed_share', 'unknown_share'], Figure),
  classes: Type.Array(ClassRow, { description: 'Most calls first' }),
  classes_left_out: Type.Integer({ description: 'Classes past the limit. `total` covers them' }),
  changes: Type.Array(
    Type.Object({
      bash_command_class: Text,
      rate: choice(CHANGING_RATES, 'What changed'),
      trend: choice(['rose', 'fell'], 'Across sessions, and by more than chance'),
    }),
  ),
  all_tools: Type.Object(COMPARED, { description: 'Calls of every tool' }),
  tools: Type.Array(Type.Object({ tool_name: Text, ...MEASURES }), { description: 'Most time lost first' }),
  teams: Type.Array(Type.Object(TEAM_ROW), { description: 'As in `/teams`; empty where no call has a team' }),
  versions: Type.Array(VersionGap, { description: 'Client versions that do worse than the others' }),
  hooks: nullable(
    Type.Object({ ...HOOKS, is_cut: Type.Boolean({ description: 'Whether only the latest runs were read' }) }),
    'As in `/hooks`; null where the token or the filters do not reach events',
  ),
  interval: choice(INTERVALS, 'The buckets of `series`'),
  series: Type.Array(
    Type.Object({
      time: Time,
      ...each(['calls', 'prompts', 'blocked', 'failed'], Type.Integer()),
      prompt_wait_ms: Type.Number({ description: 'The total' }),
      lost_ms: Figure,
    }),
  ),
  blocks: Type.Array(Type.Object({ ...CLASS_CALLS, decided_by: Text }), { description: 'Blocked calls' }),
  errors: Type.Array(Type.Object({ ...CLASS_CALLS, error_class: Text }), { description: 'Failed calls' }),
  bypass_calls: nullable(Type.Integer(), 'Calls in bypassPermissions mode; null if none is known, and some may be'),
  mode_unknown_calls: Type.Integer({ description: 'Calls whose permission mode is unknown' }),
  new_classes: nullable(Type.Array(Type.Object(CLASS_CALLS)), 'Null where too little came before the period to tell'),
  agents: Type.Array(Type.Object({ agent: Text, ...MEASURES })),
  rules: nullable(
    Type.Array(
      Type.Pick(ProposedRule, [
        'rule',
        'fences',
        'prompts',
        'wait_ms',
        'lost_ms',
        'approval_rate',
        'sample_size',
        'notes',
      ]),
    ),
    'The first rows of `/advice`; null for a token that reads only aggregates',
  ),
  mixups: nullable(
    Type.Object({
      ...MIXUPS,
      previous: Type.Optional(Type.Object(MIXUPS)),
      kinds: Type.Record(Type.String(), Type.Integer()),
      series: Type.Array(Type.Object({ time: Time, ...MIXUPS })),
      services: Type.Array(Type.Object({ service: Text, ...MIXUPS, system_prompt: Type.String() })),
    }),
    'As in `/environments/mixups`; null without calls of the Claude SDK',
  ),
  gaps: Type.Array(Gap, { description: 'What the data lacks, and the setting that would fix it' }),
  warnings: Warnings,
});
export type Report = Static<typeof Report>;
export type Figures = Omit<Report, 'findings'>;
