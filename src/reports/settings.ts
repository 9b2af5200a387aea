// The sections of the config file. `plan.ts` checks what a schema cannot.
import Type, { type Static, type TProperties } from 'typebox';
import { CALL_DIMENSIONS } from '../calls/dimensions.ts';
import { choice, several } from '../insights/asking/schemas.ts';
import { selectionParameters } from '../insights/asking/selection.ts';
import { FORMATS, MEASURE_NAMES, PRESET_NAMES, Title } from './choices.ts';

const MOST_ENTRIES = 200;

const closed = <Properties extends TProperties>(properties: Properties, options: object = {}) =>
  Type.Object(properties, { additionalProperties: false, ...options });
const text = (description: string, more: object = {}) => Type.String({ minLength: 1, description, ...more });
const maybe = (description: string, more: object = {}) => Type.Optional(text(description, more));
const number = (description: string, more: object = {}) => Type.Optional(Type.Number({ description, ...more }));
/** TypeBox fills in the defaults within a record's entry only if the entry has a default itself. */
const byName = <Entry extends Type.TSchema>(entry: Entry, description: string) =>
  Type.Optional(
    Type.Record(Type.String(), Type.With(entry, { default: {} }) as Entry, {
      maxProperties: MOST_ENTRIES,
      description,
    }),
  );

/** A secret is given in place, by a variable or by a file. */
const secret = <Name extends string>(name: Name, what: string) =>
  ({
    [name]: maybe(what),
    [`${name}_env`]: maybe(`The variable that holds \`${name}\``),
    [`${name}_file`]: maybe(`The file that holds \`${name}\``, { argument: 'file' }),
  }) as Record<Name | `${Name}_env` | `${Name}_file`, ReturnType<typeof maybe>>;

const Smtp = closed({
  host: text('The mail server'),
  port: Type.Optional(Type.Integer({ minimum: 1, maximum: 65_535, description: '587; 465 for tls; 25 for none' })),
  security: Type.Optional(choice(['starttls', 'tls', 'none'], 'By default starttls, and tls on port 465')),
  ca_file: maybe('The PEM certificate of a private authority', { argument: 'file' }),
  user: maybe('The login name'),
  ...secret('password', 'The password'),
  from: text('The sender, such as toolscope@example.com'),
  to: Type.Array(text('An address'), { minItems: 1, maxItems: 100, description: 'The recipients' }),
});
export type Smtp = Static<typeof Smtp>;

const Destination = closed({
  folder: maybe('A folder, which gets a file for each format', { argument: 'folder' }),
  smtp: Type.Optional(Smtp),
  slack: Type.Optional(closed(secret('url', 'The address of an incoming webhook'))),
  webhook: Type.Optional(
    closed({ ...secret('url', 'Where to POST'), ...secret('secret', 'The key of the signature') }),
  ),
});
export type DestinationSettings = Static<typeof Destination>;

const { from: _from, to: _to, tz: _tz, ...FILTERS } = selectionParameters(CALL_DIMENSIONS);
const Filters = Type.Optional(
  Type.Unsafe<Record<string, string[]>>(
    closed(FILTERS, {
      patternProperties: { '^resource\\..+$': several('A resource attribute') },
      description: 'Values by dimension, as in the API',
    }),
  ),
);
const Destinations = Type.Array(Type.String(), {
  uniqueItems: true,
  default: [],
  description: 'Names of destinations',
});

const Schedule = closed({
  cron: text('Five fields, such as "0 8 * * mon"'),
  tz: text('The IANA time zone of `cron` and of the period', { default: 'UTC' }),
  period: text('The last whole day, week or month; or a length, such as 7d or 12h', { default: '7d' }),
  title: Title,
  filters: Filters,
  formats: Type.Array(choice(FORMATS, 'A format'), { minItems: 1, uniqueItems: true, default: ['html'] }),
  destinations: Destinations,
  outcome: Type.Optional(
    closed(
      {
        settings: text('The settings file that was adopted', { argument: 'file' }),
        adopted: text('The date or time at which it took effect'),
      },
      { description: 'Adds whether adopted permission rules worked' },
    ),
  ),
  teams: Type.Optional(
    Type.Record(Type.String(), Type.Array(Type.String(), { uniqueItems: true }), {
      maxProperties: MOST_ENTRIES,
      description: 'For each of these teams, a report of its own and the names of its destinations',
    }),
  ),
});
export type ScheduleSettings = Static<typeof Schedule>;

const Alert = closed({
  preset: Type.Optional(choice(PRESET_NAMES, 'A ready-made alert. The other keys change it')),
  measure: Type.Optional(choice(MEASURE_NAMES, 'What is watched')),
  filters: Filters,
  group_by: maybe('A dimension, each of whose values is watched on its own'),
  window: maybe('How far back each check looks, such as 1h or 7d; 24h, unless the preset has another'),
  above: number('Fires over this. Rates go from 0 to 1, and times are in milliseconds'),
  below: number('Fires under this'),
  rise_factor: number('Fires at this many times the value of the window before', { exclusiveMinimum: 1 }),
  fall_factor: number('Fires when the window before had this many times the value', { exclusiveMinimum: 1 }),
  min_sample: Type.Optional(
    Type.Integer({ minimum: 0, description: '30; 0 for a count or total against a threshold' }),
  ),
  every: text('How often it is checked', { default: '5m' }),
  resolve_after: text('How long the condition must be over before it resolves', { default: '15m' }),
  destinations: Destinations,
});
export type AlertSettings = Static<typeof Alert>;

export const REPORT_OPTIONS = {
  destinations: byName(
    Destination,
    'Where reports and alerts go, by name. Each has one of folder, smtp, slack, webhook',
  ),
  schedules: byName(Schedule, 'Reports that are made and sent on time, by name'),
  alerts: byName(Alert, 'Conditions that are watched, by name'),
};
export type ReportSettings = Static<Type.TObject<typeof REPORT_OPTIONS>>;
