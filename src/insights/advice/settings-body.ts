import Type from 'typebox';
import { maskRule } from '../../permissions/audit/audit.ts';
import { discardWarning, parseSettings, whyDiscarded } from '../../permissions/rules/parse-settings.ts';
import { type Layer, type RuleSet, ruleSetOf, SHUT_OUT } from '../../permissions/rules/rule-set.ts';
import { invalid } from '../../runtime/problem.ts';

/** These are checked by `rulesIn`, whose messages name the layer and the rule. */
export const SETTINGS = {
  permissions: Type.Optional(Type.Unknown({ description: 'As in a settings file: lists named allow, ask and deny' })),
  layers: Type.Optional(
    Type.Unknown({
      description:
        'Several settings files: an object by name (managed, user, project, local), or a list with managed first',
    }),
  ),
};

export const MalformedRules = Type.Array(
  Type.Object({ layer: Type.String(), list: Type.String(), rule: Type.String(), problem: Type.String() }),
  { description: 'Rules that the client ignores, as this answer does' },
);

export function readSettingsBody(text: string): unknown {
  const settings = parseSettings(text, 'the body');
  const why = whyDiscarded(text);
  return why ? { ...settings, discarded: discardWarning('such a file', why) } : settings;
}

/** Rules, and the permission mode that sessions start in. */
export type RulesAndMode = RuleSet & { readonly defaultMode?: string | undefined };

/** The body itself, and then its `layers`. */
export function layersIn(body: { layers?: unknown }): Layer[] {
  const { layers = {} } = body;
  if (typeof layers !== 'object' || layers === null)
    throw invalid('layers must be an object of settings by name, or a list');
  const named = Object.entries(layers).map(([name, settings], at): Layer => {
    if (!Array.isArray(layers)) return { name, settings };
    const isManaged = at === 0 && settings?.allowManagedPermissionRulesOnly;
    return { name: isManaged ? 'managed' : `layer ${at + 1}`, settings };
  });
  return [{ name: 'settings', settings: body }, ...named];
}

export function rulesIn(body: { permissions?: unknown; layers?: unknown }): RulesAndMode {
  const all = layersIn(body);
  const rules = ruleSetOf(all);
  // Of the modes, the managed one counts, and otherwise the last.
  const modes = [...all.filter(({ name }) => name.startsWith('managed')), ...all.toReversed()].map(
    ({ settings }) => (settings as { permissions?: { defaultMode?: unknown } }).permissions?.defaultMode,
  );
  return { ...rules, defaultMode: modes.find((mode) => typeof mode === 'string') };
}

export const malformedRules = ({ all }: RuleSet) =>
  all.flatMap(({ layer, list, text, fault }) =>
    fault && fault !== SHUT_OUT
      ? {
          layer,
          list,
          rule: maskRule(text),
          problem: `${fault.problem} ${maskRule(text) === text ? fault.fix : ''}`.trim(),
        }
      : [],
  );

export const discardedWarnings = ({ discarded }: RuleSet): string[] =>
  discarded.map((why) => `${why} This answer takes its rules as if they were in force.`);

export const malformedWarnings = (rules: RuleSet): string[] => [
  ...discardedWarnings(rules),
  ...malformedRules(rules)
    .slice(0, 20)
    .map(
      ({ layer, list, rule, problem }) => `${layer}: the ${list} rule ${JSON.stringify(rule)} is ignored. ${problem}`,
    ),
];
