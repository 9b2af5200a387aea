import Value from 'typebox/value';
import { invalid } from '../runtime/problem.ts';
import { Config, flagOf, OPTIONS, type OptionSchema, variableOf } from './options.ts';
import { readConfigFile } from './read-config-file.ts';

type Environment = Readonly<Record<string, string | undefined>>;

const TRUTHS: Readonly<Record<string, boolean>> = { true: true, 1: true, yes: true, false: false, 0: false, no: false };

/** Flags and variables are texts. A list is a repeated flag, or has commas; in the file, one item needs no list. */
function typed(value: unknown, { type }: OptionSchema): unknown {
  if (typeof value !== 'string') return value;
  if (type === 'array') return value.split(',').map((item) => item.trim());
  if (type === 'boolean') return TRUTHS[value.toLowerCase()] ?? value;
  return (type === 'integer' || type === 'number') && /^\s*-?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
}

/** Where settings came from: the config file, and the flag or variable of each setting that one gave. */
export interface Sources {
  readonly file: string | undefined;
  readonly named: ReadonlyMap<string, string>;
}

export const loadConfig = (...args: Parameters<typeof loadSettings>): Config => loadSettings(...args).config;

/** Each setting from its flag, else its variable, else the config file, else its default. `flags` are by option name. */
export function loadSettings(
  flags: Readonly<Record<string, unknown>>,
  environment: Environment,
): { config: Config; sources: Sources } {
  const file = (flags.config as string | undefined) ?? (environment.TOOLSCOPE_CONFIG || undefined);
  const values = file === undefined ? {} : readConfigFile(file);
  const sources = new Map<string, string>();
  for (const [name, schema] of Object.entries(OPTIONS)) {
    const variable = environment[variableOf(name)] || undefined;
    if (flags[name] !== undefined) sources.set(name, flagOf(name));
    else if (variable !== undefined) sources.set(name, variableOf(name));
    const value = flags[name] ?? variable ?? values[name];
    if (value !== undefined) values[name] = typed(value, schema as OptionSchema);
  }

  const config = Value.Default(Config, values);
  // An unknown key is reported twice: first as a schema that nothing meets, then by name.
  const error = Value.Errors(Config, config).find(({ keyword }) => keyword !== 'boolean');
  if (!error) return { config: config as Config, sources: { file, named: sources } };
  const [name = '', ...rest] = error.instancePath.split('/').slice(1);
  const place = sources.get(name) ?? `${file}:${name && ` ${[name, ...rest].join('.')}`}`;
  if (error.keyword === 'additionalProperties') {
    const { properties = {} } = Value.Pointer.Get(Config, error.schemaPath.slice(1)) as { properties?: object };
    const choices = Object.keys(properties).join(', ');
    throw invalid(`${place} has the unknown key "${error.params.additionalProperties[0]}"; choose from ${choices}`);
  }
  const cause = error.keyword === 'enum' ? `must be one of ${error.params.allowedValues.join(', ')}` : error.message;
  throw invalid(`${place} ${cause}`);
}
