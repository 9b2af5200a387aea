import { createHash } from 'node:crypto';
import { Cron } from 'croner';
import { DateTime } from 'luxon';
import type { Outcome } from '../insights/advice/outcome.ts';
import { listed } from '../insights/asking/selection.ts';
import { isoTime, readDuration, readZone } from '../insights/asking/time-range.ts';
import { shortened } from '../insights/rows/in-words.ts';
import { invalid } from '../runtime/problem.ts';
import type { Range } from '../store/contract.ts';
import { bucketAt, DAY } from '../store/tallies/time-buckets.ts';
import { headlineOf } from './content/findings.ts';
import { byTeam, readAdoption } from './content/outcome.ts';
import type { Report } from './content/report.ts';
import { newDeliveries } from './delivery/attempt.ts';
import { type Run, timedId } from './documents.ts';
import type { ScheduleSettings } from './settings.ts';

export interface Schedule extends ScheduleSettings {
  readonly name: string;
  readonly adoption: ReturnType<typeof readAdoption> | undefined;
  /** The first time after this one at which it is due. */
  next(after: number): number;
  /** The latest time up to this one at which it was due. */
  latest(until: number): number;
}

const CALENDAR = ['day', 'week', 'month'] as const;

export function readSchedule(settings: ScheduleSettings, name: string): Schedule {
  const { cron: pattern, tz, period } = settings;
  readZone(tz);
  if (!CALENDAR.some((unit) => unit === period) && !readDuration(period)) {
    throw invalid(`period "${period}" is not valid; use day, week, month, or a length such as 12h, 7d or 2w`);
  }
  const { team: only, missing } = settings.filters ?? {};
  const isLeftOut = (team: string) => (only ? !only.includes(team) : missing?.includes('team'));
  const leftOut = Object.keys(settings.teams ?? {}).find(isLeftOut);
  if (leftOut !== undefined) throw invalid(`teams names "${leftOut}", which its filters leave out`);
  const refuse = (cause: string) => invalid(`cron "${pattern}" ${cause}; Mondays at 8:00 are "0 8 * * mon"`);
  // Croner would take a text with a colon for a single date.
  if (pattern.includes(':')) throw refuse('is a time, not five fields');
  let cron: Cron;
  try {
    cron = new Cron(pattern, { timezone: tz, mode: '5-part' });
  } catch (error) {
    const cause = (error as Error).message.replace('CronPattern: ', '');
    throw refuse(/ parts/.test(cause) ? 'must have five fields' : `is not valid (${cause})`);
  }
  if (!cron.nextRun()) throw refuse('is never due');
  return {
    ...settings,
    name,
    adoption: settings.outcome && readAdoption(settings.outcome, tz),
    next: (after) => cron.nextRun(new Date(after))?.getTime() ?? Number.POSITIVE_INFINITY,
    latest: (until) => cron.previousRuns(1, new Date(until - (until % 1000) + 1000))[0]?.getTime() ?? 0,
  };
}

/** Days and weeks are whole local days, up to the midnight before the run. Hours and minutes end at the run. */
export function periodAt({ period, tz: zone }: Pick<Schedule, 'period' | 'tz'>, due: number): Range {
  const interval = CALENDAR.find((unit) => unit === period);
  if (interval) return bucketAt(bucketAt(due, { interval, zone }).from - 1, { interval, zone });
  const length = readDuration(period) as number;
  if (!/[dw]$/.test(period)) return { from: Math.max(0, due - length), to: due };
  const dayAt = (time: number) => bucketAt(Math.max(0, time), { interval: 'day', zone }).from;
  const first = DateTime.fromMillis(due, { zone })
    .set({ hour: 12 })
    .minus({ days: length / DAY });
  return { from: dayAt(first.toMillis()), to: dayAt(due) };
}

/** A team's name may be any text, and a run's id names a file. */
function teamInId(team: string): string {
  if (/^[a-z\d][a-z\d_-]{0,39}$/.test(team)) return team;
  const hash = createHash('sha256').update(team).digest('hex').slice(0, 8);
  return `${team
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, 40)}.${hash}`;
}

type Query = Record<string, string | string[] | number>;
const MOST_PEOPLE = 20_000;

/** The schedule's own run, and one for each of its teams. */
export async function makeRuns(
  schedule: Schedule,
  { trigger, due, now }: { trigger: Run['trigger']; due: number; now: number },
  ask: { report(query: Query): Promise<Report>; outcome(query: Query, settings: object): Promise<Outcome> },
): Promise<{ run: Run; report: Report }[]> {
  const { name, tz, title, filters, formats, destinations, adoption, teams = {} } = schedule;
  const { from, to } = periodAt(schedule, due);
  // With `missing: team`, a team's report would also have the calls of nobody's team.
  const missing = listed(filters?.missing).filter((dimension) => dimension !== 'team');
  const made = [];
  for (const [team, names] of [[undefined, destinations] as const, ...Object.entries(teams)]) {
    const own = team !== undefined && { team: [team], missing };
    const query = { ...filters, ...own, to: isoTime(to), tz };
    const report = await ask.report({
      ...query,
      from: isoTime(from),
      title: own ? shortened(`${title}: ${team}`, 100) : title,
    });
    if (adoption && adoption.time < to) {
      report.outcome = byTeam(
        await ask.outcome({ ...query, adopted: isoTime(adoption.time), limit: MOST_PEOPLE }, adoption.settings),
      );
    }
    const parts = [name, ...(own ? ['team', teamInId(team)] : []), ...(trigger === 'manual' ? ['manual'] : [])];
    const run: Run = {
      id: timedId(due, parts.join('.')),
      schedule: name,
      ...(own && { team }),
      trigger,
      due: isoTime(due),
      time: isoTime(now),
      from: report.from,
      to: report.to,
      filters: report.filters,
      formats,
      headline: headlineOf(report),
      deliveries: newDeliveries(names, now),
    };
    made.push({ run, report });
  }
  return made;
}
