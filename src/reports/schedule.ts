import { Cron } from 'croner';
import { DateTime } from 'luxon';
import { isoTime, readDuration, readZone } from '../insights/asking/time-range.ts';
import { invalid } from '../runtime/problem.ts';
import type { Range } from '../store/contract.ts';
import { bucketAt, DAY } from '../store/tallies/time-buckets.ts';
import { headlineOf } from './content/findings.ts';
import type { Report } from './content/report.ts';
import { newDeliveries } from './delivery/attempt.ts';
import { type Run, timedId } from './documents.ts';
import type { ScheduleSettings } from './settings.ts';

export interface Schedule extends ScheduleSettings {
  readonly name: string;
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

/** The parameters of `/report` for a run. */
export function queryAt(schedule: Schedule, due: number) {
  const { from, to } = periodAt(schedule, due);
  return { ...schedule.filters, from: isoTime(from), to: isoTime(to), tz: schedule.tz, title: schedule.title };
}

export function runOf(schedule: Schedule, report: Report, trigger: Run['trigger'], due: number, now: number): Run {
  return {
    id: timedId(due, trigger === 'manual' ? `${schedule.name}.manual` : schedule.name),
    schedule: schedule.name,
    trigger,
    due: isoTime(due),
    time: isoTime(now),
    from: report.from,
    to: report.to,
    filters: report.filters,
    formats: schedule.formats,
    headline: headlineOf(report),
    deliveries: newDeliveries(schedule.destinations, now),
  };
}
