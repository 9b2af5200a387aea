import { isOfOrigin } from '../../calls/dimensions.ts';
import type { Grouping, Selection, Tallied } from '../../store/contract.ts';
import { DAY } from '../../store/tallies/time-buckets.ts';

/** A silence this long is no weekend or holiday: nothing was being collected. */
const SILENCE_MS = 14 * DAY;

/**
 * Whether data was collected throughout a period, so that another may be compared with it: in all, or for one team if
 * `byTeam`. Only filters on who and where count, since a class that is absent was still being looked for.
 */
export async function coverageOf(
  tally: (selection: Selection, grouping: Grouping) => Promise<Tallied<unknown>>,
  { from, to, filters }: Selection,
  byTeam = false,
): Promise<(team?: string | null) => boolean> {
  const daysOf = async (range: Pick<Selection, 'from' | 'to'>) => {
    const selection = { ...range, filters: filters.filter(({ dimension }) => isOfOrigin(dimension)) };
    return (await tally(selection, { by: byTeam ? ['team'] : [], buckets: { interval: 'day', zone: 'UTC' } })).groups;
  };
  // The first call of a period seldom comes at its first moment.
  const begun = from + Math.floor(Math.min((to - from) / 10, DAY));
  const early = await daysOf({ from: Math.max(0, from - SILENCE_MS), to: begun });
  const rest = early.length > 0 && to - begun > 0 ? await daysOf({ from: begun, to }) : [];
  return (team) => {
    const own = (days: typeof early) =>
      days.filter(({ values }) => team === undefined || values[0] === team).map(({ time }) => time ?? 0);
    const days = [...own(early), ...own(rest), to].sort((a, b) => a - b);
    return own(early).length > 0 && days.every((day, index) => day - (days[index - 1] ?? day) <= SILENCE_MS);
  };
}
