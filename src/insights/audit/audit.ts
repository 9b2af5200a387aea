import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { examine, FINDING_CODES, maskRule } from '../../permissions/audit/audit.ts';
import type { Rule } from '../../permissions/rules/rule.ts';
import { RULE_LISTS } from '../../permissions/tools/tool.ts';
import { eachAlike, localCalls } from '../advice/history.ts';
import { discardedWarnings, layersIn, readSettingsBody, rulesIn, SETTINGS } from '../advice/settings-body.ts';
import { question } from '../asking/question.ts';
import { choice, nullable, PERIOD, Time, Warnings } from '../asking/schemas.ts';
import { periodOf } from '../asking/time-range.ts';
import { counted } from '../rows/in-words.ts';
import { type History, Tidying, weighRules } from './rule-use.ts';

const Body = Type.Object(SETTINGS);

const Audit = Type.Object({
  ...PERIOD,
  rows: Type.Array(
    Type.Object({
      rule: Type.String({ description: 'With any credential masked' }),
      list: choice(RULE_LISTS, 'The list that holds it'),
      layer: Type.String(),
      matches: nullable(
        Type.Integer(),
        'The calls that it matches, whichever rule decided. Null where calls cannot tell',
      ),
      last_matched: nullable(Time),
      findings: Type.Array(
        Type.Object({ code: choice(FINDING_CODES, 'What is wrong'), message: Type.String(), fix: Type.String() }),
      ),
      tidied: choice(['kept', 'mended', 'dropped'], 'What becomes of it in `settings`'),
    }),
    { description: 'Every rule, in the order given' },
  ),
  settings: Type.Record(Type.String(), Type.Unknown(), {
    description: 'The tidied `permissions`, or `layers` of them, as the request had them',
  }),
  replay: Tidying,
  warnings: Warnings,
});
export type Audit = Static<typeof Audit>;

/** It needs no store: with no `history`, only the rules are read. */
export async function auditOf(body: Static<typeof Body>, history: History = async () => {}): Promise<Audit> {
  const rules = rulesIn(body);
  const { findingsOf, tidy } = examine(rules);
  const supposed = tidy(() => ({ matches: null, tried: 0 }));
  let weighed = await weighRules(history, rules, supposed);
  const tidied = tidy(weighed.useOf);
  // Dropping what matched nothing changes no replay. But a rule that looked saved from one command may have recurred.
  const differs = (rule: Rule) => weighed.useOf(rule).matches && !supposed.get(rule) !== !tidied.get(rule);
  if (rules.all.some(differs)) weighed = await weighRules(history, rules, tidied);

  const { useOf, tidying, withoutText } = weighed;
  const rows = rules.all.map((rule) => {
    const use = useOf(rule);
    const next = tidied.get(rule);
    return {
      rule: maskRule(rule.text),
      list: rule.list,
      layer: rule.layer,
      matches: use.matches,
      last_matched: use.last === undefined ? null : new Date(use.last).toISOString(),
      findings: findingsOf(rule, use),
      tidied: next === rule ? ('kept' as const) : next ? ('mended' as const) : ('dropped' as const),
    };
  });
  const warnings = discardedWarnings(rules);
  if (withoutText > 0)
    warnings.push(`No pattern was tried on ${counted(withoutText, 'call')} with no command text or subject.`);
  return { from: null, to: null, rows, settings: settingsWith(body, [...tidied.values()]), replay: tidying, warnings };
}

/** Only what bears on permissions is sent back. */
function settingsWith(body: Static<typeof Body>, rules: readonly (Rule | undefined)[]) {
  const [own, ...layers] = layersIn(body).map(({ name, settings }) => {
    const { permissions, allowManagedPermissionRulesOnly } = settings as Record<string, object | undefined>;
    const lists = RULE_LISTS.filter((list) => permissions && list in permissions).map((list) => [
      list,
      rules.flatMap((rule) => (rule?.layer === name && rule.list === list ? rule.text : [])),
    ]);
    const tidied = permissions && { ...permissions, ...Object.fromEntries(lists) };
    return [name, { permissions: tidied, allowManagedPermissionRulesOnly }] as const;
  });
  const named = Array.isArray(body.layers) ? layers.map(([, settings]) => settings) : Object.fromEntries(layers);
  return { ...own?.[1], ...(layers.length > 0 && { layers: named }) };
}

export const audit = question({
  path: '/advice/audit',
  summary: 'What each rule of a settings file matched, what is wrong with it, and the file tidied',
  dimensions: CALL_DIMENSIONS,
  parameters: {},
  body: Body,
  readBody: readSettingsBody,
  answer: Audit,
  async ask(store, { body, selection, zone }) {
    const answer = await auditOf(body, (visit) => eachAlike(store, localCalls(selection), visit));
    return { ...answer, ...periodOf(selection, zone) };
  },
});
