import { invalid } from '../../runtime/problem.ts';
import { type ListName, RULE_LISTS } from '../tools/tool.ts';
import { parseRule, type Rule } from './rule.ts';
import { RuleList } from './rule-list.ts';

export const RULE_LIMITS = { layers: 50, rules: 20_000, wildcards: 5000 } as const;

export interface RuleSet extends Readonly<Record<ListName, RuleList>> {
  /** `additionalDirectories`, which count as the working directory. */
  readonly directories: readonly string[];
  /** Every rule of every layer, in order. One with a `fault` is in no list. */
  readonly all: readonly Rule[];
  /** Why the client would discard some of the layers. Their rules count all the same. */
  readonly discarded: readonly string[];
}

/** The content of one settings file. `user` has its own folder, and only `managed` and `managed/…` can shut the others out. */
export interface Layer {
  readonly name: string;
  readonly settings: unknown;
}

export const isManaged = (layer: string) => /^managed(?:\/|$)/.test(layer);

/** Merges layers as the client does: the lists add up, whichever layer a rule is in. */
export function ruleSetOf(layers: readonly Layer[]): RuleSet {
  if (layers.length > RULE_LIMITS.layers) throw invalid(`Give at most ${RULE_LIMITS.layers} layers of settings.`);
  const isExclusive = layers.some((layer) => isManaged(layer.name) && objectIn(layer).allowManagedPermissionRulesOnly);
  const all = layers.flatMap((layer) => {
    const rules = RULE_LISTS.flatMap((list) => listIn(layer, list).map((entry) => toRule(entry, list, layer.name)));
    rejectMisspelling(layer);
    return isExclusive && !isManaged(layer.name) ? rules.map((rule) => ({ ...rule, fault: SHUT_OUT })) : rules;
  });
  if (all.filter(({ pattern, text }) => pattern && /\*(?!\)$)|[^ :]\*\)$/.test(text)).length > RULE_LIMITS.wildcards) {
    throw invalid(`Give at most ${RULE_LIMITS.wildcards} rules with a * that is not the last word.`);
  }
  const directories = layers.flatMap((layer) => listIn(layer, 'additionalDirectories'));
  return withRules(all, {
    directories: directories.filter((each) => typeof each === 'string'),
    discarded: layers.map((layer) => objectIn(layer).discarded).filter((each) => typeof each === 'string'),
  });
}

/** The same settings with other rules. */
export function withRules(all: readonly Rule[], rest: Pick<RuleSet, 'directories' | 'discarded'>): RuleSet {
  const listOf = (name: ListName) =>
    new RuleList(
      all.filter(({ list }) => list === name),
      name === 'allow' ? [] : rest.directories,
    );
  return { ...rest, allow: listOf('allow'), ask: listOf('ask'), deny: listOf('deny'), all };
}

export const SHUT_OUT = {
  problem: 'Managed settings allow no rules but their own.',
  fix: 'Ask for it to be added to the managed settings.',
};

function toRule(entry: unknown, list: ListName, layer: string): Rule {
  if (typeof entry === 'string') return parseRule(entry, list, layer);
  return {
    text: JSON.stringify(entry),
    list,
    layer,
    tool: '',
    fault: { problem: 'A rule is a string.', fix: 'Remove it.' },
  };
}

function objectIn({ name, settings }: Layer, key?: string): Readonly<Record<string, unknown>> {
  const value = key === undefined ? settings : (objectIn({ name, settings })[key] ?? {});
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Record<string, unknown>;
  throw invalid(`${name}: ${key ?? 'the content'} must be a JSON object, as in {"permissions": {"allow": []}}.`);
}

function listIn(layer: Layer, key: string): readonly unknown[] {
  if (objectIn(layer)[key] !== undefined) throw invalid(`${layer.name}: ${key} belongs inside "permissions".`);
  const list = objectIn(layer, 'permissions')[key] ?? [];
  if (!Array.isArray(list))
    throw invalid(`${layer.name}: permissions.${key} must be a list, or the client ignores the file.`);
  if (list.length > RULE_LIMITS.rules)
    throw invalid(`${layer.name}: permissions.${key} has over ${RULE_LIMITS.rules} entries.`);
  return list;
}

/** A misspelt key would look like a file with no rules. */
function rejectMisspelling(layer: Layer): void {
  const outer = Object.keys(objectIn(layer)).find((key) => key !== 'permissions' && /^permissions?$/i.test(key));
  if (outer) throw invalid(`${layer.name}: "${outer}" must be spelled "permissions".`);
  const [inner] =
    Object.entries(objectIn(layer, 'permissions')).find(
      ([key, value]) =>
        !(RULE_LISTS as readonly string[]).includes(key) &&
        Array.isArray(value) &&
        value.some((each) => /^Bash\b/.test(typeof each === 'string' ? each : '')),
    ) ?? [];
  if (inner) throw invalid(`${layer.name}: permissions.${inner} is not a list of rules; choose from allow, ask, deny.`);
}
