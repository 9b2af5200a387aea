import type { Static } from 'typebox';
import type { access } from '../../insights/access.ts';
import type { advice } from '../../insights/advice/advice.ts';
import type { outcome } from '../../insights/advice/outcome.ts';
import type { bashPrograms } from '../../insights/advice/programs.ts';
import type { simulate } from '../../insights/advice/simulate.ts';
import type { audit } from '../../insights/audit/audit.ts';
import type { bashClasses } from '../../insights/bash-classes.ts';
import type { calls } from '../../insights/calls.ts';
import type { contents } from '../../insights/contents.ts';
import type { environmentMixups } from '../../insights/environment-mixups.ts';
import type { events } from '../../insights/events.ts';
import type { failures } from '../../insights/failures/failures.ts';
import type { hooks } from '../../insights/hooks.ts';
import type { priorities } from '../../insights/priorities/priorities.ts';
import type { risks } from '../../insights/risks.ts';
import type { session } from '../../insights/session.ts';
import type { sessions } from '../../insights/sessions.ts';
import type { stats } from '../../insights/stats.ts';
import type { status } from '../../insights/status/status.ts';
import type { teams } from '../../insights/teams.ts';
import type { usage } from '../../insights/usage.ts';
import type { alerts, run, runs } from '../../reports/questions.ts';

interface Questions {
  '/access': typeof access;
  '/advice': typeof advice;
  '/advice/audit': typeof audit;
  '/advice/outcome': typeof outcome;
  '/advice/simulate': typeof simulate;
  '/alerts': typeof alerts;
  '/bash/classes': typeof bashClasses;
  '/bash/programs': typeof bashPrograms;
  '/calls': typeof calls;
  '/contents': typeof contents;
  '/environments/mixups': typeof environmentMixups;
  '/events': typeof events;
  '/failures': typeof failures;
  '/hooks': typeof hooks;
  '/priorities': typeof priorities;
  '/reports': typeof runs;
  '/reports/:id': typeof run;
  '/risks': typeof risks;
  '/sessions': typeof sessions;
  '/sessions/:id': typeof session;
  '/stats': typeof stats;
  '/status': typeof status;
  '/teams': typeof teams;
  '/usage': typeof usage;
}

export type Route = keyof Questions;

/** What a route answers, from the schema that the service itself uses. */
export type Answer<R extends Route> = Static<Questions[R]['answer']>;
export type RowOf<R extends Route> = Answer<R> extends { rows: (infer Row)[] } ? Row : never;

/** A grouped row's value for one of its dimensions. */
export function textAt(row: Readonly<Record<string, unknown>>, dimension: string): string | null {
  const value = row[dimension];
  return typeof value === 'string' ? value : null;
}
