import { invalid } from '../../runtime/problem.ts';
import { type ListName, parseRule, RULE_LISTS, type Rule } from './rule.ts';
import { RuleList } from './rule-list.ts';

export const RULE_LIMITS = { layers: 10, rules: 20_000, wildcards: 2000, characters: 20_000 } as const;

export interface MalformedRule {
  readonly layer: string;
  readonly list: ListName;
  readonly rule: string;
  readonly problem: string;
}

export interface RuleSet extends Readonly<Record<ListName, RuleList>> {
  /** `additionalDirectories`, which count as the working directory. */
  readonly directories: readonly string[];
  readonly malformed: readonly MalformedRule[];
}

/** The content of one settings file. Only the layer named `managed` can shut the others out. */
export interface Layer {
  readonly name: string;
  readonly settings: unknown;
}

/** Merges layers as the client does: the lists add up, whichever layer a rule is in. */
export function ruleSetOf(layers: readonly Layer[]): RuleSet {
  if (layers.length > RULE_LIMITS.layers) throw invalid(`Give at most ${RULE_LIMITS.layers} layers of settings.`);
  const exclusive = layers.find((layer) => layer.name === 'managed' && objectIn(layer).allowManagedPermissionRulesOnly);
  const rules: Record<ListName, Rule[]> = { allow: [], ask: [], deny: [] };
  const directories: string[] = [];
  const malformed: MalformedRule[] = [];
  for (const layer of layers) {
    for (const list of RULE_LISTS) {
      for (const entry of listIn(layer, list)) {
        const rule = toRule(entry, list);
        if (rule.kind === 'malformed')
          malformed.push({ layer: layer.name, list, rule: rule.text, problem: rule.problem });
        else if (!exclusive || layer === exclusive) rules[list].push(rule);
      }
    }
    rejectMisspelling(layer);
    directories.push(...listIn(layer, 'additionalDirectories').filter((each) => typeof each === 'string'));
  }
  const patterns = RULE_LISTS.flatMap((list) => rules[list]).filter(
    ({ kind }) => kind === 'wildcard' || kind === 'path',
  );
  if (patterns.length > RULE_LIMITS.wildcards) {
    throw invalid(`Give at most ${RULE_LIMITS.wildcards} rules with a path, or with a * that is not the last word.`);
  }
  const [allow, ask, deny] = [new RuleList(rules.allow), new RuleList(rules.ask), new RuleList(rules.deny)];
  return { allow, ask, deny, directories, malformed };
}

function toRule(entry: unknown, list: ListName): Rule {
  if (typeof entry !== 'string')
    return { text: JSON.stringify(entry), kind: 'malformed', problem: 'A rule is a string.' };
  if (entry.length > RULE_LIMITS.characters) throw invalid(`A rule has at most ${RULE_LIMITS.characters} characters.`);
  return parseRule(entry, list);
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
