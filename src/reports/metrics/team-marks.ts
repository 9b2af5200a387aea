import Type from 'typebox';
import { question } from '../../insights/asking/question.ts';
import { named } from '../../insights/rows/in-words.ts';
import { usageOf } from '../../insights/usage.ts';
import { ALL_TIME, type StoreReader } from '../../store/contract.ts';
import { readDocuments } from '../documents.ts';
import { advance, type Marks } from './marks.ts';

export const COUNTERS = {
  time_lost_seconds: 'The time that prompts of any tool held people up',
  away_prompts: 'Prompts that were left open',
  cost_usd: "The client's own estimate of cost",
};
type Name = keyof typeof COUNTERS;
const NAMES = Object.keys(COUNTERS) as Name[];

/** This many teams get a label of their own, in the order in which they appear. */
const MOST_TEAMS = 100;
const [NO_TEAM, OVERFLOW] = [named(null), '(more)'];
export const TEAM_MARKS_ID = 'teams';

export async function marksByTeam(store: StoreReader) {
  const selection = { ...ALL_TIME, filters: [] };
  const [kept = {}] = await readDocuments(store, 'counter_marks', { id: TEAM_MARKS_ID });
  const none = () => ({ time_lost_seconds: 0, away_prompts: 0, cost_usd: 0 });
  const totals = new Map(Object.keys(kept).map((label) => [label, none()]));
  const totalOf = (team: string | null = null) => {
    const own = totals.size - Number(totals.has(NO_TEAM)) - Number(totals.has(OVERFLOW));
    const label = team === null || own < MOST_TEAMS || totals.has(named(team)) ? named(team) : OVERFLOW;
    return totals.get(label) ?? (totals.set(label, none()).get(label) as Record<Name, number>);
  };
  for (const { values, tally } of (await store.tallyCalls(selection, { by: ['team'] })).groups) {
    totalOf(values[0]).time_lost_seconds += tally.figures().knownLostMs() / 1000;
    totalOf(values[0]).away_prompts += tally.counts().away_prompts;
  }
  for (const { values, tally } of (await store.tallyUsage(selection, { by: ['team'] })).groups) {
    totalOf(values[0]).cost_usd += usageOf(tally).cost_usd ?? 0;
  }
  const marks = advance(kept, totals, NAMES);
  return { marks, hasMoved: JSON.stringify(marks) !== JSON.stringify(kept) };
}

export const teamMarks = question({
  path: 'team-marks',
  summary: 'The counters by team, and whether they have moved',
  parameters: {},
  answer: Type.Unsafe<{ marks: Marks; hasMoved: boolean }>({}),
  ask: marksByTeam,
});
