import { refusing } from '../../permissions/judge.ts';
import { includes, narrowestFirst, type PossibleRule } from '../../permissions/proposals/possible-rule.ts';
import { ACCEPT_EDITS, matcherOf } from '../../permissions/proposals/rules-for.ts';
import { DIRECTORY } from '../../permissions/proposals/settings-of.ts';
import { parseRule } from '../../permissions/rules/rule.ts';
import { RuleList } from '../../permissions/rules/rule-list.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { where } from '../asking/selection.ts';
import { type Counts, countsOf, type Group, groupsByRule, refusalsIn } from './evidence.ts';
import { callReader, perReading, samePeople } from './history.ts';
import { mayMatch } from './may-match.ts';

const MOST_SUSPECTS = 200;

export interface DenyCandidate {
  readonly rule: PossibleRule;
  readonly groups: readonly Group[];
  readonly counts: Counts;
  /** The calls that it matches and that ran, whoever let them. */
  ran: number;
}

/** Calls that the same fences match. */
export interface Fenced {
  readonly fences: readonly string[];
  readonly calls: number;
}

export const stops = ({ fences }: PossibleRule, fenced: Fenced) => fences.some((each) => fenced.fences.includes(each));
export const callsIn = (fenced: readonly Fenced[]) => fenced.reduce((sum, { calls }) => sum + calls, 0);

const margin = ({ counts, ran }: DenyCandidate) => refusalsIn(counts) - ran;
const clearestFirst = (a: DenyCandidate, b: DenyCandidate) => margin(b) - margin(a) || narrowestFirst(a.rule, b.rule);

/**
 * What new deny rules and fences would do to the calls that ran. `refused` are the rules whose calls were refused at
 * least `least` times, and more often than they ran; none includes another. `fenced` are the calls that ran unasked
 * and would now prompt.
 */
export async function sideEffects(
  store: StoreReader,
  selection: Selection,
  all: readonly Group[],
  fences: readonly string[],
  least: number,
) {
  const suspects = [...groupsByRule(all.filter(({ isBlind }) => !isBlind))]
    .filter(([rule]) => rule !== ACCEPT_EDITS && !rule.rule.startsWith(DIRECTORY))
    .map(([rule, groups]): DenyCandidate => {
      const counts = countsOf(groups);
      return { rule, groups, counts, ran: counts.approvals + counts.quick_approvals };
    })
    .filter((each) => refusalsIn(each.counts) >= least && margin(each) > 0)
    .sort(clearestFirst)
    .slice(0, MOST_SUSPECTS);
  const fenced = await countRuns(store, selection, suspects, fences);

  const refused: DenyCandidate[] = [];
  for (const suspect of suspects.filter((each) => margin(each) > 0).sort(clearestFirst)) {
    if (!refused.some(({ rule }) => includes(rule, suspect.rule) || includes(suspect.rule, rule)))
      refused.push(suspect);
  }
  return { refused, fenced };
}

async function countRuns(
  store: StoreReader,
  selection: Selection,
  suspects: readonly DenyCandidate[],
  fences: readonly string[],
): Promise<Fenced[]> {
  if (suspects.length + fences.length === 0) return [];
  const fenced = new Map<string, Fenced>();
  const byRule = new Map(suspects.map((suspect) => [suspect.rule, Object.assign(suspect, { ran: 0 })]));
  const matching = matcherOf([...byRule.keys()]);
  const asks = new RuleList(fences.map((fence) => parseRule(fence, 'ask')));
  const suspectsIn = perReading((reading) => new Set(reading.needs.flatMap((need) => matching(need))));
  const fencesIn = perReading((reading) => refusing(reading, asks, 'ask').map(({ text }) => text));

  const tools = new Set([...byRule.keys(), ...asks.rules].flatMap(toolsOf));
  const maySuspect = mayMatch(suspects.map(({ rule }) => parseRule(rule.rule, 'deny')));
  const mayAsk = mayMatch(asks.rules);
  const ran = where(where(samePeople(selection), 'decision', 'accept'), 'tool_name', ...tools);
  const read = callReader();
  for await (const batch of store.scanAlike(ran)) {
    for (const alike of batch) {
      const { calls, traits } = alike;
      for (const rule of maySuspect(alike) ? suspectsIn(read(alike), null) : [])
        (byRule.get(rule) as DenyCandidate).ran += calls;
      const fences = traits.decided_by !== 'person' && mayAsk(alike) ? fencesIn(read(alike), null) : [];
      const key = fences.join('\n');
      if (key) fenced.set(key, { fences, calls: (fenced.get(key)?.calls ?? 0) + calls });
    }
  }
  return [...fenced.values()];
}

const toolsOf = ({ tool }: { tool: string }) =>
  ({ Read: ['Read', 'Grep', 'Glob'], Edit: ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'] })[tool] ?? [tool];
