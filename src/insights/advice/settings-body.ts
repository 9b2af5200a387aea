import Type from 'typebox';
import { parseSettings } from '../../permissions/rules/parse-settings.ts';
import { type Layer, type RuleSet, ruleSetOf } from '../../permissions/rules/rule-set.ts';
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

export const readSettingsBody = (text: string): unknown => parseSettings(text, 'the body');

export function rulesIn(body: { permissions?: unknown; layers?: unknown }): RuleSet {
  const { layers = {} } = body;
  if (typeof layers !== 'object' || layers === null)
    throw invalid('layers must be an object of settings by name, or a list');
  const named = Object.entries(layers).map(([name, settings], at): Layer => {
    if (!Array.isArray(layers)) return { name, settings };
    const isManaged = at === 0 && settings?.allowManagedPermissionRulesOnly;
    return { name: isManaged ? 'managed' : `layer ${at + 1}`, settings };
  });
  return ruleSetOf([{ name: 'settings', settings: body }, ...named]);
}

export const malformedWarnings = ({ malformed }: RuleSet): string[] =>
  malformed
    .slice(0, 20)
    .map(
      ({ layer, list, rule, problem }) => `${layer}: the ${list} rule ${JSON.stringify(rule)} is ignored. ${problem}`,
    );
