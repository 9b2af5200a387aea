import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { readFilters } from '../insights/asking/selection.ts';
import { invalid, Problem } from '../runtime/problem.ts';
import { type Rule, readRule } from './alerts/rule.ts';
import { type Environment, readDestination } from './delivery/destination.ts';
import type { Send } from './delivery/letter.ts';
import { readSchedule, type Schedule } from './schedule.ts';
import type { ReportSettings, ScheduleSettings } from './settings.ts';

/** The config, checked and with its secrets read. */
export interface Plan {
  readonly destinations: ReadonlyMap<string, Send>;
  readonly schedules: readonly Schedule[];
  readonly rules: readonly Rule[];
  /** Where people reach the service, if that is known. */
  readonly url: string | undefined;
}

/** Reads each entry of a section, and puts its place before the key that a Problem starts with. */
function readEach<Settings, Read>(
  section: string,
  entries: Record<string, Settings> = {},
  read: (settings: Settings, name: string) => Read,
): Read[] {
  return Object.entries(entries).map(([name, settings]) => {
    if (!/^[a-z\d][\w-]{0,63}$/i.test(name)) {
      throw invalid(`${section} has the name "${name}"; use up to 64 letters, digits, - and _`);
    }
    try {
      return read(settings, name);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw invalid(`${section}.${name}${/^(has|needs) /.test(error.message) ? ' ' : '.'}${error.message}`);
    }
  });
}

/** Throws a Problem that names the key and the cause of the first mistake. */
export function readPlan(settings: ReportSettings & { url?: string }, environment: Environment): Plan {
  const destinations = new Map(
    readEach(
      'destinations',
      settings.destinations,
      (each, name) => [name, readDestination(each, environment)] as const,
    ),
  );
  const checked = <Entry extends Pick<ScheduleSettings, 'destinations' | 'filters' | 'teams'>>(entry: Entry) => {
    const choices = destinations.size > 0 ? `choose from ${[...destinations.keys()].join(', ')}` : 'none is defined';
    const ofTeams = Object.entries(entry.teams ?? {}).map(([team, names]) => [`teams.${team}`, names] as const);
    for (const [key, names] of [['destinations', entry.destinations] as const, ...ofTeams]) {
      const unknown = names.find((name) => !destinations.has(name));
      if (unknown !== undefined) throw invalid(`${key} names "${unknown}", which is no destination; ${choices}`);
    }
    const empty = Object.entries(entry.filters ?? {}).find(([, values]) => values.length === 0);
    if (empty) throw invalid(`filters.${empty[0]} is empty; give a value, or leave it out`);
    readFilters(entry.filters ?? {}, CALL_DIMENSIONS);
    return entry;
  };
  return {
    destinations,
    schedules: readEach('schedules', settings.schedules, (each, name) => readSchedule(checked(each), name)),
    rules: readEach('alerts', settings.alerts, (each, name) => readRule(checked(each), name)),
    url: settings.url?.replace(/\/+$/, ''),
  };
}
