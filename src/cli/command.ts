import { Command, Option } from 'commander';
import { loadSettings, type Sources } from '../config/load-config.ts';
import { type Config, flagOf, OPTIONS, type OptionName, type OptionSchema } from '../config/options.ts';

/** The options that say which store, for commands that open it themselves. */
export const STORE_OPTIONS: readonly OptionName[] = ['db', 'store', 'clickhouse_url', 'clickhouse_cluster'];
/** For commands that ask the store or a running service. */
export const READ_OPTIONS: readonly OptionName[] = [...STORE_OPTIONS, 'url', 'read_token', 'allow_http'];
/** For commands that store telemetry. */
export const WRITE_OPTIONS: readonly OptionName[] = [
  ...STORE_OPTIONS,
  'keep_content',
  'keep_attributes',
  'drop_commands',
  'keep_commands_in',
  'pseudonymize',
  'pseudonym_key',
  'min_prompt_ms',
  'away_after_ms',
];

const SECRETS: readonly OptionName[] = ['ingest_token', 'read_token', 'pseudonym_key', 'clickhouse_url'];

export const repeated = (value: string, before: string[] = []): string[] => [...before, value];

export const formatOption = (...formats: string[]): Option =>
  new Option('--format <format>', 'How to print').choices(formats).default(formats[0]);

function flagFor(name: OptionName): Option {
  const {
    type,
    description = '',
    argument = 'value',
    default: byDefault,
    enum: choices,
  } = OPTIONS[name] as OptionSchema;
  if (type === 'boolean') return new Option(flagOf(name), description);
  const notes = [choices?.join(', '), byDefault !== undefined && type !== 'array' && `default: ${byDefault}`].filter(
    Boolean,
  );
  const option = new Option(
    `${flagOf(name)} <${argument}>`,
    description + (notes.length ? ` (${notes.join('; ')})` : ''),
  );
  return type === 'array' ? option.argParser(repeated) : option;
}

interface Definition<Flags> {
  readonly name: string;
  readonly summary: string;
  /** The settings that it takes as flags. It reads all of them from variables and the config file. */
  readonly options: readonly OptionName[];
  /** Flags that are no settings. */
  readonly flags?: readonly Option[];
  readonly argument?: readonly [usage: string, description: string];
  /** Variables that count where this shell does not have them. */
  inherits?(flags: Flags): Readonly<Record<string, string>> | undefined;
  /** Imports what is slow to load when it runs, so that the other commands start quickly. */
  run(config: Config, flags: Flags, args: string[], sources: Sources): Promise<void>;
}

export function command<Flags>({
  name,
  summary,
  options,
  flags = [],
  argument,
  inherits,
  run,
}: Definition<Flags>): Command {
  const settings = options.map((option) => [option, flagFor(option)] as const);
  const built = new Command(name).description(summary);
  if (argument) built.argument(...argument);
  for (const flag of [...flags, ...settings.map(([, flag]) => flag)]) built.addOption(flag);
  return built.option('--config <file>', 'A YAML file of settings').action(async () => {
    const given = built.opts();
    const named = Object.fromEntries(settings.map(([option, flag]) => [option, given[flag.attributeName()]]));
    // Other accounts can list a process's arguments.
    if (SECRETS.some((option) => named[option])) process.title = `toolscope ${name}`;
    const environment = { ...inherits?.(given as Flags), ...process.env };
    const { config, sources } = loadSettings({ ...named, config: given.config }, environment);
    // The config file may hold the service's public `url`; a database named on the command line is still meant.
    if ((named.db || named.store) && !named.url && options.includes('url') && !options.includes('host'))
      delete config.url;
    await run(config, given as Flags, built.args, sources);
  });
}
