import Type, { type Static, type TObject } from 'typebox';
import { ratio } from '../../calls/measures.ts';
import { judge, readCall } from '../../permissions/judge.ts';
import { BASH } from '../../shell/shell-tools.ts';
import type { AlikeCalls } from '../../store/alike-calls.ts';
import type { Selection, StoredCall, StoreReader } from '../../store/contract.ts';
import { retentionWarnings } from '../asking/grouping.ts';
import { nullable, Text, Warnings } from '../asking/schemas.ts';
import { where } from '../asking/selection.ts';
import { Measures } from '../rows/call-measures.ts';
import { CallRow, callRow } from '../rows/call-row.ts';
import { formatCount } from '../rows/in-words.ts';
import { changesUnder, UNJUDGED, type Unjudged } from './change-of.ts';
import {
  addExample,
  describe,
  eachAlike,
  eachCall,
  localCalls,
  type Refuser,
  refuserOf,
  samePeople,
} from './history.ts';
import { mayMatch } from './may-match.ts';
import { Saving, savingOf, totalsOf } from './saving.ts';
import type { RulesAndMode } from './settings-body.ts';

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
  all_tools: Measures,
  removed: Type.Object({ ...Saving.properties, causes: Causes }),
  added: Type.Object({
    prompts: Type.Integer(),
    estimated_wait_ms: nullable(Type.Number(), 'At the mean wait of the prompts that there were'),
    estimated_lost_ms: nullable(Type.Number(), 'At their mean time lost'),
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
    unseen: Type.Integer({ description: 'Further ones that have no text, of a tool that the rules allow in part' }),
    elsewhere: Type.Integer({
      description: 'Further ones, certain or not, of the people and repositories that filters leave out',
    }),
  }),
  rows: Type.Array(
    Type.Object({
      refused_by: Type.String(),
      certain: Type.Boolean({
        description:
          'False where the rules match, but part of the call, its folder or the rule that refused it is unknown',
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
  selected: Selection,
  rules: RulesAndMode,
  { merge, limit }: { merge: boolean; limit: number },
): Promise<Replay> {
  const { warnings, ...changes } = await replayChanges(store, localCalls(selected), rules, merge);
  const { refused_would_run, rows } = await refusedWouldRun(store, selected, rules, merge, limit);
  const listable = refused_would_run.calls + refused_would_run.perhaps;
  if (listable > limit) {
    warnings.push(
      `Only ${formatCount(limit)} of the ${formatCount(listable)} refused calls are listed; raise limit, or narrow the range.`,
    );
  }
  return { ...changes, refused_would_run, rows, warnings };
}

export async function replayChanges(store: StoreReader, selection: Selection, rules: RulesAndMode, merge: boolean) {
  const changeOf = changesUnder(rules, merge);
  const counts = { allowed: new CauseCounts(), prompted: new CauseCounts(), blocked: new CauseCounts() };
  const unjudged = new CauseCounts();
  const removed = { wait_ms: 0, lost_ms: 0, bash_wait_ms: 0, bash_lost_ms: 0 };
  // Added rules change nothing for a call that ran unasked, unless they ask or deny.
  const mayStop = mayMatch([...rules.ask.rules, ...rules.deny.rules]);
  const mayChange = (alike: AlikeCalls) => {
    const { decision, decided_by, tool_name } = alike.traits;
    if (!merge || decision !== 'accept' || decided_by === 'person' || decided_by === 'unknown') return true;
    return (tool_name === BASH && alike.command === null) || mayStop(alike);
  };
  const count = (alike: AlikeCalls, reading: Parameters<typeof changeOf>[1]) => {
    const { verdict, change } = changeOf(alike.traits, reading);
    if (change.kind === 'none' || (change.kind === 'allowed' && alike.traits.decided_by !== 'person')) return;
    const example = verdict.reason === 'incomplete' && !reading.call.text ? undefined : describe(reading.call);
    if (change.kind === 'unjudged') return unjudged.add(change.reason, undefined, example, alike.calls);
    counts[change.kind].add(verdict.reason, verdict.rules[0], example, alike.calls);
    if (change.kind !== 'allowed') return;
    for (const name of ['wait_ms', 'lost_ms'] as const) {
      removed[name] += alike[name];
      if (reading.call.tool === BASH) removed[`bash_${name}`] += alike[name];
    }
  };
  await eachAlike(store, selection, count, mayChange);

  const { isPartial, ...totals } = await totalsOf(store, selection);
  const { prompt_wait_ms, lost_ms } = totals.all_tools;
  const { allowed, prompted, blocked } = counts;
  const estimate = (mean: number | null) => (prompted.calls === 0 ? 0 : mean && Math.round(prompted.calls * mean));
  return {
    ...totals,
    removed: { ...savingOf({ ...removed, prompts: allowed.calls }, totals, merge), causes: allowed.commonest() },
    added: {
      prompts: prompted.calls,
      estimated_wait_ms: estimate(prompt_wait_ms.avg),
      estimated_lost_ms: estimate(lost_ms && ratio(lost_ms, prompt_wait_ms.count)),
      causes: prompted.commonest(),
    },
    newly_blocked: { calls: blocked.calls, causes: blocked.commonest() },
    unjudged: { calls: unjudged.calls, causes: unjudged.commonest() },
    warnings: await retentionWarnings(store, isPartial),
  };
}

/** The safety verdict. Only filters on whose settings these are narrow it, and it counts what even those leave out. */
async function refusedWouldRun(
  store: StoreReader,
  selection: Selection,
  rules: RulesAndMode,
  merge: boolean,
  limit: number,
) {
  const changeOf = changesUnder(rules, merge);
  const mayAllow = (tool: string) =>
    rules.allow.hasPatternFor(tool) ||
    (/^(?:Read|Edit|Write|MultiEdit|NotebookEdit)$/.test(tool) &&
      (rules.allow.hasPatternFor('Edit') || rules.directories.length > 0 || rules.defaultMode === 'acceptEdits'));
  const eachRunning = (people: Selection, visit: (call: StoredCall, how: Running, by: readonly string[]) => void) =>
    eachCall(store, where(people, 'decision', 'reject'), (call, reading) => {
      if (!refuserOf(call.traits)) return;
      const { verdict, change } = changeOf(call.traits, reading);
      if (change.kind === 'allowed') return visit(call, 'calls', verdict.rules);
      if (change.kind === 'unjudged' && verdict.rules.length > 0) return visit(call, 'perhaps', verdict.rules);
      if (change.kind === 'unjudged' && !reading.call.text && mayAllow(reading.call.tool))
        return visit(call, 'unseen', []);
      // The working directory was inferred, and may have been another.
      if (verdict.outcome !== 'prompt' || call.cwd !== null || !reading.call.cwd) return;
      const unplaced = judge(readCall({ ...reading.call, cwd: null }), rules);
      if (unplaced.reason === 'absolute_path' && unplaced.rules.length > 0) visit(call, 'perhaps', unplaced.rules);
    });

  const refused = { calls: 0, person: 0, classifier: 0, hook: 0, config: 0, perhaps: 0, unseen: 0, elsewhere: 0 };
  const rows: Replay['rows'] = [];
  const byConfig: Replay['rows'] = [];
  const people = samePeople(selection);
  await eachRunning(people, (call, how, by) => {
    const refused_by = refuserOf(call.traits) as Refuser;
    refused[how]++;
    if (how === 'calls') refused[refused_by]++;
    const list = refused_by === 'config' ? byConfig : rows;
    if (how !== 'unseen' && list.length < limit) {
      list.push({ refused_by, certain: how === 'calls', rules: [...by], ...callRow(call) });
    }
  });
  const everyone = localCalls({ ...people, filters: [] });
  if (people.filters.length > everyone.filters.length) {
    await eachRunning(everyone, (_, how) => {
      if (how !== 'unseen') refused.elsewhere++;
    });
    refused.elsewhere = Math.max(0, refused.elsewhere - refused.calls - refused.perhaps);
  }
  return { refused_would_run: refused, rows: [...rows, ...byConfig].slice(0, limit) };
}

type Running = 'calls' | 'perhaps' | 'unseen';
