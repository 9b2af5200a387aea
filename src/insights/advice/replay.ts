import Type, { type Static, type TObject } from 'typebox';
import { ratio } from '../../calls/measures.ts';
import { readLine } from '../../permissions/bash/read-line.ts';
import { judge } from '../../permissions/judge.ts';
import type { RuleSet } from '../../permissions/rules/rule-set.ts';
import { toMicrosecond } from '../../sources/coerce.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { retentionWarnings } from '../asking/grouping.ts';
import { Figure, nullable, Text, Warnings } from '../asking/schemas.ts';
import { Measures, measuresOf, sumOf } from '../rows/call-measures.ts';
import { CallRow, callRow } from '../rows/call-row.ts';
import { formatCount } from '../rows/in-words.ts';
import { changeOf, UNJUDGED, type Unjudged } from './change-of.ts';
import { addExample, eachCommand, refuserOf, remembered } from './history.ts';

const Causes = Type.Array(
  Type.Object({
    reason: Type.String(),
    explanation: Type.String(),
    rule: Text,
    calls: Type.Integer(),
    examples: Type.Array(Type.String()),
  }),
  { description: 'The commonest, each call under one' },
);

export const REPLAY = {
  total: Measures,
  removed: Type.Object({ prompts: Type.Integer(), wait_ms: Type.Number(), wait_share: Figure, causes: Causes }),
  added: Type.Object({
    prompts: Type.Integer(),
    estimated_wait_ms: nullable(Type.Number(), 'At the mean wait of the prompts that there were'),
    causes: Causes,
  }),
  newly_blocked: Type.Object({ calls: Type.Integer(), causes: Causes }),
  unjudged: Type.Object({ calls: Type.Integer(), causes: Causes }),
  refused_would_run: Type.Object({
    calls: Type.Integer(),
    person: Type.Integer(),
    classifier: Type.Integer(),
    hook: Type.Integer(),
    config: Type.Integer(),
    perhaps: Type.Integer({ description: 'Further ones that the rules match, but that could not be judged' }),
  }),
  rows: Type.Array(
    Type.Object({
      refused_by: Type.String(),
      certain: Type.Boolean({
        description: 'False where the rules match, but part of the command or its folder is unknown',
      }),
      rules: Type.Array(Type.String()),
      ...CallRow.properties,
    }),
    { description: 'The calls that were refused and would now run, oldest first; those that config refused come last' },
  ),
  warnings: Warnings,
};
export type Replay = Static<TObject<typeof REPLAY>>;

const MOST_CAUSES = 50;

class CauseCounts {
  calls = 0;
  readonly #causes = new Map<string, Static<typeof Causes>[number]>();

  add(reason: Unjudged, rule: string | undefined, command: string | undefined, calls = 1): void {
    const key = `${reason} ${rule}`;
    const cause = this.#causes.get(key) ?? {
      reason,
      explanation: UNJUDGED[reason],
      rule: rule ?? null,
      calls: 0,
      examples: [],
    };
    this.#causes.set(key, cause);
    this.calls += calls;
    cause.calls += calls;
    if (command) addExample(cause.examples, command);
  }

  commonest(): Static<typeof Causes> {
    return [...this.#causes.values()].sort((a, b) => b.calls - a.calls).slice(0, MOST_CAUSES);
  }
}

/** Judges every call of the selection under the rules, and sets that beside what happened. */
export async function replay(
  store: StoreReader,
  selection: Selection,
  rules: RuleSet,
  { merge, limit }: { merge: boolean; limit: number },
): Promise<Replay> {
  const verdictOf = remembered((command) => judge(readLine(command), rules));
  const [allowed, prompted, blocked, unjudged] = [
    new CauseCounts(),
    new CauseCounts(),
    new CauseCounts(),
    new CauseCounts(),
  ];
  const refused = { calls: 0, person: 0, classifier: 0, hook: 0, config: 0, perhaps: 0 };
  const rows: Replay['rows'] = [];
  const byConfig: Replay['rows'] = [];
  let withText = 0;
  let waitMs = 0;
  await eachCommand(store, selection, (call) => {
    withText++;
    const verdict = verdictOf(call.command);
    const change = changeOf(call, verdict, merge);
    const count = (counts: CauseCounts) => counts.add(verdict.reason, verdict.rules[0], call.command);
    if (change.kind === 'unjudged') unjudged.add(change.reason, undefined, call.command);
    if (change.kind === 'prompted') count(prompted);
    if (change.kind === 'blocked') count(blocked);
    if (change.kind === 'allowed' && call.traits.decided_by === 'person') {
      count(allowed);
      waitMs += call.wait_ms ?? 0;
    }
    const refused_by = refuserOf(call);
    const certain = change.kind === 'allowed';
    if (!refused_by || !(certain || (change.kind === 'unjudged' && verdict.rules.length > 0))) return;
    refused[certain ? 'calls' : 'perhaps']++;
    if (certain) refused[refused_by]++;
    const list = refused_by === 'config' ? byConfig : rows;
    if (list.length < limit) list.push({ refused_by, certain, rules: [...verdict.rules], ...callRow(call) });
  });

  const { groups, isPartial } = await store.tallyCalls(selection, { by: [] });
  const total = measuresOf(sumOf(groups));
  if (total.calls > withText) unjudged.add('no_command_text', undefined, undefined, total.calls - withText);
  const mean = total.prompt_wait_ms.avg;
  const warnings = await retentionWarnings(store, isPartial);
  const listable = refused.calls + refused.perhaps;
  if (listable > limit) {
    warnings.push(
      `Only ${formatCount(limit)} of the ${formatCount(listable)} refused calls are listed; raise limit, or narrow the range.`,
    );
  }
  const wait_ms = toMicrosecond(waitMs);
  return {
    total,
    removed: {
      prompts: allowed.calls,
      wait_ms,
      wait_share: ratio(wait_ms, total.prompt_wait_ms.total),
      causes: allowed.commonest(),
    },
    added: {
      prompts: prompted.calls,
      estimated_wait_ms: prompted.calls === 0 ? 0 : mean && Math.round(prompted.calls * mean),
      causes: prompted.commonest(),
    },
    newly_blocked: { calls: blocked.calls, causes: blocked.commonest() },
    unjudged: { calls: unjudged.calls, causes: unjudged.commonest() },
    refused_would_run: refused,
    rows: [...rows, ...byConfig].slice(0, limit),
    warnings,
  };
}
