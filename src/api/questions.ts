import { access } from '../insights/access.ts';
import { advice, adviceBesideSettings } from '../insights/advice/advice.ts';
import { outcome } from '../insights/advice/outcome.ts';
import { bashPrograms } from '../insights/advice/programs.ts';
import { simulate } from '../insights/advice/simulate.ts';
import type { Question } from '../insights/asking/question.ts';
import { audit } from '../insights/audit/audit.ts';
import { bashClasses } from '../insights/bash-classes.ts';
import { calls } from '../insights/calls.ts';
import { contents } from '../insights/contents.ts';
import { environmentMixups } from '../insights/environment-mixups.ts';
import { environments } from '../insights/environments.ts';
import { events } from '../insights/events.ts';
import { failures } from '../insights/failures/failures.ts';
import { hooks } from '../insights/hooks.ts';
import { priorities } from '../insights/priorities/priorities.ts';
import { risks } from '../insights/risks.ts';
import { session } from '../insights/session.ts';
import { sessions } from '../insights/sessions.ts';
import { stats } from '../insights/stats.ts';
import { status } from '../insights/status/status.ts';
import { teams } from '../insights/teams.ts';
import { usage } from '../insights/usage.ts';
import { alertFigures } from '../reports/alerts/measures.ts';
import { storedDocuments } from '../reports/host.ts';
import { metricFigures } from '../reports/metrics/metric-figures.ts';
import { teamMarks } from '../reports/metrics/team-marks.ts';
import { alerts, report, run, runs } from '../reports/questions.ts';

export const API_PREFIX = '/api/v1';

/** Every route under `API_PREFIX`, in the order of the OpenAPI document. */
export const QUESTIONS: readonly Question[] = [
  // Calls
  bashClasses,
  stats,
  teams,
  calls,
  // Commands and permission rules
  bashPrograms,
  advice,
  adviceBesideSettings,
  simulate,
  outcome,
  audit,
  // Sessions, usage and events
  sessions,
  session,
  usage,
  hooks,
  risks,
  failures,
  events,
  // The Claude SDK's two computers
  environments,
  environmentMixups,
  // Reports and alerts
  priorities,
  report,
  runs,
  run,
  alerts,
  // The service
  status,
  contents,
  access,
];

/** Those that read tallies, one page, or documents. The others go through every call or record in their range. */
export const QUICK_PATHS = new Set(
  [
    bashClasses,
    stats,
    teams,
    calls,
    sessions,
    session,
    usage,
    environments,
    runs,
    run,
    alerts,
    status,
    contents,
    access,
    storedDocuments,
  ].map(({ path }) => path),
);

/** Those that judge every distinct command and path in their range, which takes by far the most time and memory. */
export const JUDGING_PATHS = new Set(
  [advice, adviceBesideSettings, simulate, outcome, audit, priorities, report].map(({ path }) => path),
);

/** What the service asks its reader threads for itself. These have no route. */
export const INNER_QUESTIONS: readonly Question[] = [storedDocuments, alertFigures, metricFigures, teamMarks];
