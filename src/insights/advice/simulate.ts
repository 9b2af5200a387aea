import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { callOf, judge, REASONS, type Reason, readCall } from '../../permissions/judge.ts';
import { BASH } from '../../shell/shell-tools.ts';
import { question } from '../asking/question.ts';
import { choice, limit, PERIOD, Warnings } from '../asking/schemas.ts';
import { periodOf } from '../asking/time-range.ts';
import { REPLAY, replay } from './replay.ts';
import {
  MalformedRules,
  malformedRules,
  malformedWarnings,
  readSettingsBody,
  rulesIn,
  SETTINGS,
} from './settings-body.ts';

const MOST_COMMANDS = 10_000;

const Folder = (description: string) => Type.String({ pattern: '^(/|[A-Za-z]:[\\\\/])', maxLength: 4096, description });

const Result = Type.Object({
  command: Type.String({ description: 'Or the path, URL, skill or subagent; empty for a tool that has none' }),
  outcome: choice(['allow', 'prompt', 'deny'], 'In the default permission mode'),
  reason: choice(Object.keys(REASONS) as Reason[], 'Why'),
  explanation: Type.String(),
  rules: Type.Array(Type.String()),
  tool: Type.String(),
});

/** With `commands` or `calls` it has `results`, and otherwise the fields of a replay. */
const Simulation = Type.Object({
  results: Type.Optional(Type.Array(Result)),
  ...Type.Partial(Type.Object({ ...PERIOD, ...REPLAY })).properties,
  malformed_rules: MalformedRules,
  warnings: Warnings,
});
export type Simulation = Static<typeof Simulation>;

export const simulate = question({
  path: '/advice/simulate',
  summary: 'What a settings file would have changed, or what it does with given calls',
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
    calls: Type.Optional(
      Type.Array(
        Type.Object({ tool: Type.String(), input: Type.Optional(Type.Record(Type.String(), Type.Unknown())) }),
        {
          maxItems: MOST_COMMANDS,
          description:
            'The same for calls of any tool, as the model makes them. Their results follow those of `commands`',
        },
      ),
    ),
    cwd: Type.Optional(Folder('The working directory of `commands` and `calls`')),
    home: Type.Optional(Folder('Their home directory; by default the one that holds `cwd`')),
  }),
  readBody: readSettingsBody,
  answer: Simulation,
  async ask(store, { body, query, selection, zone }) {
    const rules = rulesIn(body);
    const malformed_rules = malformedRules(rules);
    const { commands, calls, cwd, home } = body;
    if (commands || calls) {
      const given = [...(commands ?? []).map((command) => ({ tool: BASH, input: { command } })), ...(calls ?? [])];
      const results = given.map(({ tool, input = {} }) => {
        const call = { ...callOf(tool, input), cwd, home };
        const { outcome, reason, rules: by } = judge(readCall(call), rules);
        return { command: call.text ?? '', outcome, reason, explanation: REASONS[reason], rules: [...by], tool };
      });
      return { results, malformed_rules, warnings: malformedWarnings(rules) };
    }
    const { warnings, ...replayed } = await replay(store, selection, rules, query);
    return {
      ...periodOf(selection, zone),
      ...replayed,
      malformed_rules,
      warnings: [...warnings, ...malformedWarnings(rules)],
    };
  },
});
