import Type, { type Static } from 'typebox';
import { choice } from '../insights/asking/schemas.ts';
import { REPORT_OPTIONS } from '../reports/settings.ts';
import { PURPOSES, RISK_NAMES } from '../shell/programs/entry.ts';
import { ACCESS_OPTIONS } from './access-options.ts';
import { DATA_OPTIONS } from './data-options.ts';

const port = (byDefault: number, description: string) =>
  Type.Integer({ minimum: 0, maximum: 65_535, default: byDefault, argument: 'port', description });

/**
 * Every setting, by its key in the config file. `http_port` is also `--http-port` and `TOOLSCOPE_HTTP_PORT`.
 * `argument` names a flag's value in the help; a `file` or `folder` in the config file is relative to that file.
 */
export const OPTIONS = {
  db: Type.Optional(
    Type.String({ minLength: 1, argument: 'file', description: 'The SQLite database (default: in your data folder)' }),
  ),
  store: Type.With(choice(['sqlite', 'clickhouse'], 'Where data is kept'), { default: 'sqlite', argument: 'kind' }),
  clickhouse_url: Type.Optional(
    Type.String({ argument: 'url', description: 'With --store clickhouse: http://user:password@host:8123/database' }),
  ),
  clickhouse_cluster: Type.Optional(
    Type.String({ argument: 'name', description: 'Create the tables replicated and distributed over this cluster' }),
  ),
  role: Type.With(
    choice(['main', 'worker'], 'Of several processes, the one main also runs schedules, alerts and retention'),
    { default: 'main', argument: 'role' },
  ),
  url: Type.Optional(
    Type.String({ pattern: '^https?://', argument: 'url', description: 'The address of a running service' }),
  ),
  host: Type.String({
    minLength: 1,
    default: '127.0.0.1',
    argument: 'address',
    description: 'The address to listen on',
  }),
  http_port: port(4318, 'The port of OTLP over HTTP, the API and the dashboard'),
  grpc_port: port(4317, 'The port of OTLP over gRPC'),
  ...ACCESS_OPTIONS,

  keep_content: Type.Boolean({
    default: false,
    description: 'Store prompts, responses, file contents and tool output; secrets are still masked',
  }),
  ...DATA_OPTIONS,
  programs: Type.Optional(
    Type.Record(
      Type.String(),
      Type.Object(
        {
          purpose: Type.Optional(choice(PURPOSES, 'What it is for')),
          risks: Type.Optional(Type.Array(choice(RISK_NAMES, 'What is dangerous about it'))),
          never_propose: Type.Optional(Type.Boolean({ description: 'Advice proposes no rule that admits it' })),
        },
        { additionalProperties: false },
      ),
      { description: 'Your own programs, by the first words of their commands' },
    ),
  ),
  min_prompt_ms: Type.Optional(
    Type.Number({
      minimum: 0,
      maximum: 60_000,
      argument: 'ms',
      description: 'A shorter wait is no prompt. Kept in the database; `rebuild` changes it (default: 100)',
    }),
  ),
  away_after_ms: Type.Optional(
    Type.Integer({
      minimum: 1000,
      maximum: 86_400_000,
      argument: 'ms',
      description:
        'The most time that one prompt can lose. Kept in the database; `rebuild` changes it (default: 300000)',
    }),
  ),

  queue_mb: Type.Integer({
    minimum: 1,
    maximum: 4096,
    default: 96,
    argument: 'MiB',
    description: 'Exports held at once, before clients are told to retry',
  }),
  query_timeout: Type.Number({
    exclusiveMinimum: 0,
    maximum: 3600,
    default: 30,
    argument: 'seconds',
    description: 'How long a question may take',
  }),
  log_level: Type.With(
    choice(['debug', 'info', 'warn', 'error', 'silent'], 'What is logged, as JSON on standard error'),
    {
      default: 'warn',
      argument: 'level',
    },
  ),

  ...REPORT_OPTIONS,
};

export const Config = Type.Object(OPTIONS, { additionalProperties: false });
export type Config = Static<typeof Config>;
export type OptionName = keyof Config;

/** What is read off an option's schema. */
export interface OptionSchema {
  readonly type?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly argument?: string;
  readonly enum?: readonly string[];
  readonly properties?: Readonly<Record<string, OptionSchema>>;
  readonly patternProperties?: Readonly<Record<string, OptionSchema>>;
}

export const flagOf = (name: string): string => `--${name.replaceAll('_', '-')}`;
export const variableOf = (name: string): string => `TOOLSCOPE_${name.toUpperCase()}`;
