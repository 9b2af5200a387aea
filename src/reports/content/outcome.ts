import type { Outcome } from '../../insights/advice/outcome.ts';
import { readSettingsBody, rulesIn } from '../../insights/advice/settings-body.ts';
import { readTime } from '../../insights/asking/time-range.ts';
import { invalid, Problem } from '../../runtime/problem.ts';
import { readFile } from '../delivery/destination.ts';
import type { ScheduleSettings } from '../settings.ts';
import type { Report } from './report.ts';

/** A schedule's `outcome`, checked and with its file read. */
export function readAdoption({ settings: file, adopted }: NonNullable<ScheduleSettings['outcome']>, zone: string) {
  // An age would move with each run.
  if (!/^\d{4}-/.test(adopted)) throw invalid(`outcome.adopted "${adopted}" is not a date such as 2026-11-02`);
  const time = readTime('outcome.adopted', adopted, zone, 0);
  const text = readFile('outcome.settings', file);
  try {
    const settings = readSettingsBody(text) as object;
    rulesIn(settings);
    return { time, settings };
  } catch (error) {
    throw error instanceof Problem
      ? invalid(`outcome.settings: ${error.message.replace('the body', 'the file')}`)
      : error;
  }
}

/** A report lists no people and no commands, so those who still get prompts are summed by team. */
export function byTeam({ rows, ...outcome }: Outcome): NonNullable<Report['outcome']> {
  const teams = new Map(rows.map(({ team }) => [team, { team, people: 0, prompts: 0, lost_ms: 0 }]));
  for (const { team, user, prompts, lost_ms } of rows) {
    const sum = teams.get(team) as NonNullable<Report['outcome']>['teams'][0];
    sum.people += Number(user !== null);
    sum.prompts += prompts;
    sum.lost_ms += lost_ms;
  }
  return { ...outcome, teams: [...teams.values()].sort((a, b) => b.lost_ms - a.lost_ms) };
}
