import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { toMicrosecond } from '../../calls/limits.ts';
import { ratio } from '../../calls/measures.ts';
import { invalid } from '../../runtime/problem.ts';
import { ALL_TIME, type Selection, type StoreReader } from '../../store/contract.ts';
import { DAY } from '../../store/tallies/time-buckets.ts';
import { type Asked, question } from '../asking/question.ts';
import { Figure, limit, PERIOD, Text, Time, Warnings } from '../asking/schemas.ts';
import { where } from '../asking/selection.ts';
import { isoTime, localTime, periodOf, readTime } from '../asking/time-range.ts';
import type { Measures } from '../rows/call-measures.ts';
import { counted } from '../rows/in-words.ts';
import { changesUnder } from './change-of.ts';
import { addExample, describe, eachCall, localCalls } from './history.ts';
import { replayChanges } from './replay.ts';
import { totalsOf } from './saving.ts';
import { malformedWarnings, type RulesAndMode, readSettingsBody, rulesIn, SETTINGS } from './settings-body.ts';

const DAYS_BEFORE = 30;

const RATES = { prompts_per_100_calls: Figure, lost_ms_per_100_calls: Figure };
const Period = Type.Object({ ...PERIOD, calls: Type.Integer(), prompts: Type.Integer(), lost_ms: Figure, ...RATES });
const Row = Type.Object({
  user: Text,
  team: Text,
  prompts: Type.Integer(),
  lost_ms: Type.Number(),
  last: Time,
  rules: Type.Array(Type.String(), { description: 'A few of those that should have ended them' }),
  examples: Type.Array(Type.String()),
});

export const Outcome = Type.Object({
  adopted: Time,
  before: Period,
  predicted: Type.Object(RATES, { description: 'The period before, replayed with the settings added' }),
  after: Period,
  still_prompted: Type.Object(
    { prompts: Type.Integer(), lost_ms: Type.Number(), people: Type.Integer() },
    { description: 'Prompts after adoption that the settings would have ended' },
  ),
  rows: Type.Array(Row, { description: 'Who got those prompts, most time lost first' }),
  warnings: Warnings,
});
export type Outcome = Static<typeof Outcome>;

export const outcome = question({
  path: '/advice/outcome',
  summary: 'Whether adopted settings worked: predicted against actual prompts, and who still gets them',
  dimensions: CALL_DIMENSIONS,
  parameters: {
    adopted: Type.String({
      maxLength: 64,
      description: `When the settings took effect, as a time or an age. Without from, the ${DAYS_BEFORE} days before it count`,
    }),
    limit: limit(100, 20_000),
  },
  body: Type.Object(SETTINGS),
  readBody: readSettingsBody,
  answer: Outcome,
  ask: (store, asked) => outcomeOf(store, asked, rulesIn(asked.body)),
});

export async function outcomeOf(
  store: StoreReader,
  { query, selection, zone, now }: Omit<Asked<{ adopted: string; limit: number }>, 'body'>,
  rules: RulesAndMode,
): Promise<Outcome> {
  const adopted = readTime('adopted', query.adopted, zone, now);
  if (adopted <= selection.from || adopted >= selection.to) throw invalid('adopted must lie between from and to');
  const from = selection.from === ALL_TIME.from ? Math.max(0, adopted - DAYS_BEFORE * DAY) : selection.from;
  const [before, after] = [
    localCalls({ ...selection, from, to: adopted }),
    localCalls({ ...selection, from: adopted }),
  ];
  const { all_tools: was, removed, added, warnings } = await replayChanges(store, before, rules, true);
  const { all_tools: is } = await totalsOf(store, after);
  const rows = await stillPrompted(store, after, rules);
  const period = (range: Selection, measures: Measures) => {
    const { calls, prompts, lost_ms } = measures;
    return { ...periodOf(range, zone), calls, prompts, lost_ms, ...ratesOf(measures, prompts, lost_ms) };
  };
  if (was.calls === 0) warnings.push('No calls came before the adoption, so nothing is predicted.');
  if (is.calls === 0) warnings.push('No calls have come since the adoption.');
  const untold = was.prompt_unknown + is.prompt_unknown;
  if (untold > 0) warnings.push(`The rates leave out ${counted(untold, 'call')} for which nothing says who decided.`);
  const lost = was.lost_ms === null ? null : was.lost_ms - removed.lost_ms + (added.estimated_lost_ms ?? 0);
  return {
    adopted: localTime(adopted, zone),
    before: period(before, was),
    predicted: ratesOf(was, was.prompts - removed.prompts + added.prompts, lost),
    after: period(after, is),
    still_prompted: {
      prompts: rows.reduce((sum, row) => sum + row.prompts, 0),
      lost_ms: toMicrosecond(rows.reduce((sum, row) => sum + row.lost_ms, 0)),
      people: rows.filter(({ user }) => user !== null).length,
    },
    rows: rows.slice(0, query.limit),
    warnings: [...warnings, ...malformedWarnings(rules)],
  };
}

/** A call that may or may not have prompted is left out, so that losing telemetry is no success either. */
function ratesOf({ calls, prompt_unknown }: Measures, prompts: number, lostMs: number | null) {
  const decided = calls - prompt_unknown;
  return {
    prompts_per_100_calls: ratio(100 * prompts, decided),
    lost_ms_per_100_calls: lostMs === null ? null : ratio(100 * toMicrosecond(lostMs), decided),
  };
}

async function stillPrompted(store: StoreReader, selection: Selection, rules: RulesAndMode) {
  const changeOf = changesUnder(rules, true);
  const rows = new Map<string | null, Static<typeof Row>>();
  await eachCall(
    store,
    where(selection, 'decided_by', 'person'),
    ({ traits, origin: { user }, team, time, lost_ms }, reading) => {
      const { change, verdict } = changeOf(traits, reading);
      if (change.kind !== 'allowed') return;
      const row = rows.get(user) ?? { user, team, prompts: 0, lost_ms: 0, last: '', rules: [], examples: [] };
      rows.set(user, row);
      row.prompts++;
      row.lost_ms = toMicrosecond(row.lost_ms + (lost_ms ?? 0));
      row.last = isoTime(time);
      for (const rule of verdict.rules) addExample(row.rules, rule);
      addExample(row.examples, describe(reading.call));
    },
  );
  return [...rows.values()].sort((a, b) => b.lost_ms - a.lost_ms || b.prompts - a.prompts);
}
