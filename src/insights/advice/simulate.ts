import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { readLine } from '../../permissions/bash/read-line.ts';
import { judge, REASONS, type Reason } from '../../permissions/judge.ts';
import { question } from '../asking/question.ts';
import { choice, limit, PERIOD, Warnings } from '../asking/schemas.ts';
import { periodOf } from '../asking/time-range.ts';
import { bashCalls } from './history.ts';
import { REPLAY, replay } from './replay.ts';
import { MalformedRules, malformedWarnings, readSettingsBody, rulesIn, SETTINGS } from './settings-body.ts';

const MOST_COMMANDS = 10_000;

const Result = Type.Object({
  command: Type.String(),
  outcome: choice(['allow', 'prompt', 'deny'], 'In the default permission mode'),
  reason: choice(Object.keys(REASONS) as Reason[], 'Why'),
  explanation: Type.String(),
  rules: Type.Array(Type.String()),
});

/** With `commands` it has `results`, and otherwise the fields of a replay. */
const Simulation = Type.Object({
  results: Type.Optional(Type.Array(Result)),
  ...Type.Partial(Type.Object({ ...PERIOD, ...REPLAY })).properties,
  malformed_rules: MalformedRules,
  warnings: Warnings,
});
export type Simulation = Static<typeof Simulation>;

export const simulate = question({
  path: '/advice/simulate',
  summary: 'What a settings file would have changed, or what it does with given commands',
  dimensions: CALL_DIMENSIONS,
  parameters: {
    merge: Type.Boolean({
      default: false,
      description: 'The rules are added to those that were in force, and do not replace them',
    }),
    limit: limit(1000, 20_000),
  },
  body: Type.Object({
    ...SETTINGS,
    commands: Type.Optional(
      Type.Array(Type.String(), { maxItems: MOST_COMMANDS, description: 'Judges these, and not history' }),
    ),
  }),
  readBody: readSettingsBody,
  answer: Simulation,
  async ask(store, { body, query, selection, zone }) {
    const rules = rulesIn(body);
    const malformed_rules = [...rules.malformed];
    if (body.commands) {
      const results = body.commands.map((command) => {
        const { outcome, reason, rules: by } = judge(readLine(command), rules);
        return { command, outcome, reason, explanation: REASONS[reason], rules: [...by] };
      });
      return { results, malformed_rules, warnings: malformedWarnings(rules) };
    }
    const { warnings, ...replayed } = await replay(store, bashCalls(selection), rules, query);
    return {
      ...periodOf(selection, zone),
      ...replayed,
      malformed_rules,
      warnings: [...warnings, ...malformedWarnings(rules)],
    };
  },
});
