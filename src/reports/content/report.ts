import Type, { type Static } from 'typebox';
import { Outcome } from '../../insights/advice/outcome.ts';
import { choice, each, Figure, nullable, PERIOD, Text, Time, Warnings } from '../../insights/asking/schemas.ts';
import { EVIDENCE } from '../../insights/priorities/evidence.ts';
import { Finding } from '../../insights/priorities/priorities.ts';
import { MEASURES, Measures } from '../../insights/rows/call-measures.ts';
import { Finding as Gap } from '../../insights/status/finding.ts';
import { TEAM_ROW } from '../../insights/teams.ts';
import { USAGE } from '../../insights/usage.ts';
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
  priorities: Type.Integer({ description: 'This many of the first findings are the rows of `/priorities`' }),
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
  ...EVIDENCE,
  cost: nullable(
    Type.Object({
      ...USAGE,
      previous: Type.Optional(Type.Object(USAGE)),
      models: Type.Array(Type.Object({ model: Text, ...USAGE })),
    }),
    'As in `/usage`; null where the filters do not apply to usage',
  ),
  outcome: Type.Optional(
    Type.Object(
      {
        ...Type.Omit(Outcome, ['rows']).properties,
        teams: Type.Array(Type.Object({ team: Text, ...Outcome.properties.still_prompted.properties })),
      },
      { description: 'For a schedule with `outcome`: `/advice/outcome` up to the end of the period, by team' },
    ),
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
  new_classes: nullable(Type.Array(Type.Object(CLASS_CALLS)), 'Null where too little came before the period to tell'),
  agents: Type.Array(Type.Object({ agent: Text, ...MEASURES })),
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
export type Figures = Omit<Report, 'findings' | 'priorities'>;
