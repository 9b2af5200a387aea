import Type, { type Static } from 'typebox';
import { choice, Figure, nullable, PERIOD, Time } from '../insights/asking/schemas.ts';
import type { DocumentChange, StoreReader } from '../store/contract.ts';
import { FORMATS } from './choices.ts';
import { Filters, type Report } from './content/report.ts';

export const Delivery = Type.Object({
  id: Type.String({ description: 'The same in every attempt, so that a receiver can drop repeats' }),
  destination: Type.String(),
  state: choice(
    ['pending', 'delivered', 'partial', 'failed'],
    'A pending delivery is tried again, and is failing if it has an `error`. A partial one is mail that some recipients refused',
  ),
  attempts: Type.Integer(),
  last_attempt: nullable(Time),
  next_attempt: nullable(Time),
  error: nullable(Type.String(), 'Why the last attempt failed'),
});
export type Delivery = Static<typeof Delivery>;

export const Run = Type.Object({
  id: Type.String(),
  schedule: Type.String(),
  team: Type.Optional(Type.String({ description: "For a run that one of the schedule's `teams` got" })),
  trigger: choice(['schedule', 'manual'], 'A manual run was made by `toolscope report --send`'),
  due: Time,
  time: Type.String({ format: 'date-time', description: 'When it was made' }),
  ...PERIOD,
  filters: Filters,
  formats: Type.Array(choice(FORMATS, 'What is delivered')),
  headline: Type.String({ description: 'The first finding, or why there is none' }),
  deliveries: Type.Array(Delivery),
});
export type Run = Static<typeof Run>;

export const Reading = Type.Object({
  subject: nullable(Type.String(), 'The value of `group_by`; null for an alert without it, and for a missing value'),
  value: Figure,
  baseline: nullable(Type.Number(), 'The earlier value that it is compared with'),
  sample: Type.Integer({ description: 'How many calls, prompts or requests the value rests on' }),
  message: Type.String(),
});
export type Reading = Static<typeof Reading>;

/** One message of an alert: what began, or what ended, at one check. */
export const Notice = Type.Object({
  id: Type.String(),
  alert: Type.String(),
  state: choice(['firing', 'resolved'], 'What its readings changed to'),
  time: Time,
  condition: Type.String(),
  readings: Type.Array(Reading),
  calls_path: Type.Optional(
    Type.String({ description: "After the service's address, the dashboard's list of the calls" }),
  ),
  deliveries: Type.Array(Delivery),
});
export type Notice = Static<typeof Notice>;

export const Firing = Type.Object({
  ...Reading.properties,
  baseline_sample: Type.Optional(Type.Integer({ description: 'What `baseline` rests on' })),
  since: Time,
  clear_since: nullable(Time, 'Since when the condition has not held; it resolves `resolve_after` later'),
});
export type Firing = Static<typeof Firing>;

export const Alert = Type.Object({
  name: Type.String(),
  condition: Type.String({ description: 'The rule, in words' }),
  filters: Filters,
  state: choice(['firing', 'ok', 'unknown'], 'Unknown where the sample is too small, or the check failed'),
  is_clearing: Type.Boolean({ description: 'It still fires, but the condition is over: it resolves if that lasts' }),
  reason: nullable(Type.String(), 'In words: why it is unknown, or fires though its figure does not show it'),
  since: Time,
  checked: Time,
  error: nullable(Type.String(), 'Why the last check failed'),
  reading: nullable(Reading, 'The latest, for an alert without `group_by`'),
  firing: Type.Array(Firing),
});
export type Alert = Static<typeof Alert>;

/** What is kept in the store, by kind. */
export interface Documents {
  report_run: Run;
  /** Under the id of its run. */
  report_content: Report;
  /** Every run up to this time is done. */
  report_schedule: { readonly name: string; readonly done_until: number };
  /** `rule` is a hash of what is measured: when that changes, the state starts afresh. */
  alert_state: Alert & { readonly rule: string };
  alert_notice: Notice;
  counter_marks: Readonly<Record<string, Readonly<Record<string, number>>>>;
}
export type Kind = keyof Documents;

export const saved = <K extends Kind>(kind: K, id: string, body: Documents[K]): DocumentChange => ({
  kind,
  id,
  body: JSON.stringify(body),
});
export const removed = (kind: Kind, id: string): DocumentChange => ({ kind, id, body: null });

/** By falling id. */
export async function readDocuments<K extends Kind>(
  store: StoreReader,
  kind: K,
  page?: Parameters<StoreReader['documents']>[1],
): Promise<Documents[K][]> {
  return (await store.documents(kind, page)).map(({ body }) => JSON.parse(body));
}

/** Ids of runs and notices sort by time, and are safe as file names. */
export const timedId = (time: number, name: string): string =>
  `${new Date(time).toISOString().replace(/[-:]|\.\d+/g, '')}-${name}`;
