import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import type { Grouping, Selection, StoreReader } from '../store/contract.ts';
import { INTERVAL } from './asking/grouping.ts';
import { unlessForbidden } from './asking/limits.ts';
import { question } from './asking/question.ts';
import { groupRow, nullable, Text } from './asking/schemas.ts';
import { where } from './asking/selection.ts';
import { tallyInParts } from './comparing/tally-in-parts.ts';
import { MEASURE_COLUMNS, MEASURES, type Measures, sumOf } from './rows/call-measures.ts';
import { callStats, IS_COMPARABLE, STATS, STATS_PARAMETERS } from './stats.ts';

const PEOPLE = {
  people: nullable(Type.Integer(), 'Those with a call. Null for pruned days, and for a token that may not see people'),
  lost_ms_per_person: nullable(Type.Number(), 'Leaves out the calls that name nobody'),
};
const FIGURES = { ...MEASURES, ...PEOPLE };
const COMPARED = { ...FIGURES, previous: Type.Optional(Type.Object(FIGURES)) };
export const TEAM_ROW = { team: Text, ...COMPARED, ...IS_COMPARABLE };
const Teams = Type.Object({ ...STATS, total: Type.Object(COMPARED), rows: Type.Array(groupRow(TEAM_ROW)) });
export type Teams = Static<typeof Teams>;

export const teams = question({
  path: '/teams',
  summary: "Claude Code's calls by team, with the people who were active and the time that each lost",
  dimensions: CALL_DIMENSIONS,
  parameters: { ...INTERVAL, ...STATS_PARAMETERS },
  answer: Teams,
  columns: () => ['team', ...MEASURE_COLUMNS, ...Object.keys(PEOPLE)],
  async ask(store, asked) {
    const { interval } = asked.query;
    const buckets = interval && { interval, zone: asked.zone };
    const selection = where(asked.selection, 'environment', 'local');
    const read = (of: Selection) => peopleIn(store, of, buckets);
    const more = { columns: Object.keys(PEOPLE), first: 'lost_ms', read };
    return (await callStats(store, { ...asked, selection }, { by: ['team'], buckets }, more)).answer as Teams;
  },
});

async function peopleIn(store: StoreReader, selection: Selection, buckets: Grouping['buckets']) {
  const tallied = await unlessForbidden(() => tallyInParts(store, selection, { by: ['team', 'user'], buckets }));
  const all = tallied?.groups ?? [];
  const keyOf = ({ time, values }: (typeof all)[0]) => JSON.stringify([time, values[0]]);
  const byRow = new Map(all.map((group) => [keyOf(group), [] as typeof all]));
  for (const group of all) byRow.get(keyOf(group))?.push(group);

  return (measures: Measures, row?: (typeof all)[0]) => {
    if (measures.calls === 0) return { people: 0, lost_ms_per_person: null };
    const groups = row ? (byRow.get(keyOf(row)) ?? []) : all;
    const people = new Set(groups.flatMap(({ values }) => values[1]?.toLowerCase() ?? [])).size;
    // Pruned days name nobody, and those who were active then cannot be counted.
    const isWhole = groups.reduce((sum, { tally }) => sum + tally.counts().calls, 0) >= measures.calls;
    if (!isWhole || people === 0) return { people: null, lost_ms_per_person: null };
    const lost = measures.lost_ms;
    const ofNobody =
      sumOf(groups.filter(({ values }) => values[1] === null))
        .figures()
        .lostMs() ?? 0;
    return { people, lost_ms_per_person: lost === null ? null : (lost - ofNobody) / people };
  };
}
