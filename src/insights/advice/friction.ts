import Type, { type Static, type TObject } from 'typebox';
import { toMicrosecond } from '../../calls/limits.ts';
import { ratio } from '../../calls/measures.ts';
import type { Group, Selection, StoreReader } from '../../store/contract.ts';
import { Tally } from '../../store/tallies/tally.ts';
import { retentionWarnings } from '../asking/grouping.ts';
import { unlessForbidden } from '../asking/limits.ts';
import { each, Figure, nullable, Text, Warnings } from '../asking/schemas.ts';
import { where } from '../asking/selection.ts';
import { MEASURES, Measures, measuresOf, sumOf } from '../rows/call-measures.ts';
import { counted, formatDuration } from '../rows/in-words.ts';
import { whyTextIsDropped } from '../status/check-clients.ts';

const MOST_RANKED = 10;

const ranking = <Name extends string>(name: Name) =>
  Type.Object(each(['by_wait', 'by_blocks'], Type.Array(Type.Object({ ...each([name], Text), ...MEASURES }))));

const TeamWithout = Type.Object({
  team: Text,
  prompts: Type.Integer(),
  wait_ms: Type.Number(),
  lost_ms: Type.Number(),
  wait_share: Figure,
});

/** What can be said without command text. */
export const FRICTION = {
  total: Measures,
  classes: ranking('bash_command_class'),
  programs: ranking('bash_argv0'),
  command_text: Type.Object({
    prompt_share: nullable(Type.Number(), 'The share of prompts that have command text'),
    teams_without: Type.Array(TeamWithout, { description: 'Prompts that lack it, by team, most time lost first' }),
    next_step: nullable(Type.String(), 'What turning it on for one team would add'),
  }),
  warnings: Warnings,
};
type Friction = Static<TObject<typeof FRICTION>>;

export async function friction(store: StoreReader, selection: Selection): Promise<Friction> {
  const classes = await store.tallyCalls(selection, { by: ['bash_command_class'] });
  const programs = await unlessForbidden(() => store.tallyCalls(selection, { by: ['bash_argv0'] }));
  const total = measuresOf(sumOf(classes.groups));
  return {
    total,
    classes: ranked('bash_command_class', classes.groups, total),
    programs: ranked('bash_argv0', programs?.groups ?? [], total),
    command_text: await commandText(store, selection, total),
    warnings: await retentionWarnings(store, classes.isPartial || (programs?.isPartial ?? false)),
  };
}

function ranked<Name extends string>(name: Name, groups: readonly Group<Tally>[], total: Measures) {
  const rows = groups
    .toSorted((a, b) => (String(a.values[0]) < String(b.values[0]) ? -1 : 1))
    .map(({ values: [value = null], tally }) => ({
      ...({ [name]: value } as Record<Name, string | null>),
      ...measuresOf(tally, total.calls),
    }));
  const prompted = rows.filter((row) => row.prompts > 0);
  const blocked = rows.filter((row) => row.blocked > 0);
  prompted.sort((a, b) => (b.lost_ms ?? 0) - (a.lost_ms ?? 0) || b.prompts - a.prompts);
  blocked.sort((a, b) => b.blocked - a.blocked);
  return { by_wait: prompted.slice(0, MOST_RANKED), by_blocks: blocked.slice(0, MOST_RANKED) };
}

async function commandText(
  store: StoreReader,
  selection: Selection,
  total: Measures,
): Promise<Friction['command_text']> {
  const prompts = where(selection, 'decided_by', 'person');
  const all = await store.tallyCalls(prompts, { by: ['team'] });
  const withText = await store.tallyCalls({ ...prompts, search: '' }, { by: ['team'] });
  const known = new Map(withText.groups.map(({ values: [team], tally }) => [team, tally]));
  const teams = all.groups
    .map(({ values: [team = null], tally }) => {
      const seen = known.get(team) ?? new Tally();
      const wait_ms = Math.max(
        0,
        toMicrosecond(tally.figures().prompt_wait_ms.total - seen.figures().prompt_wait_ms.total),
      );
      const wait_share = ratio(wait_ms, total.prompt_wait_ms.total);
      const lost_ms = Math.max(0, toMicrosecond((tally.figures().lostMs() ?? 0) - (seen.figures().lostMs() ?? 0)));
      return { team, prompts: tally.counts().prompts - seen.counts().prompts, wait_ms, lost_ms, wait_share };
    })
    .filter(({ prompts }) => prompts > 0)
    .sort((a, b) => b.lost_ms - a.lost_ms);
  const first = teams.find(({ team }) => team !== null) ?? teams[0];
  return {
    prompt_share: ratio(sumOf(withText.groups).counts().prompts, total.prompts),
    teams_without: teams.slice(0, MOST_RANKED),
    next_step: first ? ((await whyTextIsDropped(store)) ?? nextStep(first)) : null,
  };
}

function nextStep({ team, prompts, lost_ms }: Static<typeof TeamWithout>): string {
  return (
    `Set OTEL_LOG_TOOL_DETAILS=1${team === null ? '' : ` for team ${team}`} (\`toolscope env --details\`). ` +
    `It would have shown the commands behind ${counted(prompts, 'prompt')}` +
    `${lost_ms > 0 ? ` and ${formatDuration(lost_ms)} lost` : ''}, so that rules could be proposed for them. ` +
    'A class alone cannot tell `npm test` from `npm publish`.'
  );
}
