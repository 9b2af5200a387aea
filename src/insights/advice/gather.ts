import type { Origin } from '../../calls/origin.ts';
import type { PossibleRule } from '../../permissions/proposals/possible-rule.ts';
import { matcherOf } from '../../permissions/proposals/rules-for.ts';
import type { RuleSet } from '../../permissions/rules/rule-set.ts';
import type { Need } from '../../permissions/tools/tool.ts';
import { Problem } from '../../runtime/problem.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { where } from '../asking/selection.ts';
import { Group, type Reach, type Refusal, type Steps } from './evidence.ts';
import { addExample, describe, eachAlike, eachCall, perReading, samePeople } from './history.ts';
import { askedBy, type Barrier, reachOf, unmet } from './unmet.ts';

const MOST_GROUPS = 20_000;
const MOST_CANDIDATES = 3000;
const MOST_KINDS_REFUSED = 100_000;
/** So that a refusal, which has no wait, and a prompt whose wait is unknown, weigh something. */
const WEIGHT_OF_A_CALL_MS = 10_000;

export interface Unreached {
  prompts: number;
  wait_ms: number;
  lost_ms: number;
  readonly examples: string[];
}

/** Groups by the candidates that match them. It keeps to bounded memory by forgetting the rarest candidates. */
class Groups {
  readonly #candidates = new Map<string, { rule: PossibleRule; id: number; calls: number; weight: number }>();
  #groups = new Map<string, Group>();
  #ids = 0;

  get all(): Group[] {
    return [...this.#groups.values()];
  }

  /** Counts calls for these rules, and gives the one object that stands for each. */
  count(steps: Steps, calls: number, lostMs: number): Steps {
    return steps.map((rules) =>
      rules.map((rule) => {
        const known = this.#candidates.get(rule.rule) ?? { rule, id: this.#ids++, calls: 0, weight: 0 };
        if (known.calls === 0) this.#candidates.set(rule.rule, known);
        known.calls += calls;
        known.weight += calls * WEIGHT_OF_A_CALL_MS + lostMs;
        return known.rule;
      }),
    );
  }

  add(group: Group): void {
    if (group.steps.every((rules) => rules.length === 0)) return;
    const ids = group.steps.map((rules) => rules.map(({ rule }) => this.#candidates.get(rule)?.id));
    const key = `${group.reach}${group.isBlind} ${ids.join(' ')}`;
    const known = this.#groups.get(key);
    if (known) known.merge(group);
    else this.#groups.set(key, group);
  }

  makeRoom(): void {
    if (this.#groups.size < MOST_GROUPS) return;
    for (let most = MOST_GROUPS / 2; this.#groups.size > MOST_GROUPS / 2; most /= 2) this.keep(2, most);
  }

  /** Keeps the weightiest candidates of those that matched `least` calls, and of the families. */
  keep(least: number, most: number): PossibleRule[] {
    const kept = [...this.#candidates.values()]
      .filter(({ rule, calls }) => calls >= least || rule.isFamily)
      .sort((a, b) => b.weight - a.weight)
      .slice(0, most);
    this.#candidates.clear();
    for (const each of kept) this.#candidates.set(each.rule.rule, each);
    const { all } = this;
    this.#groups = new Map();
    for (const group of all) {
      group.steps = group.steps.map((rules) => rules.filter(({ rule }) => this.#candidates.has(rule)));
      this.add(group);
    }
    return kept.map(({ rule }) => rule);
  }
}

/** The selection's prompts, and every refusal of the same people, grouped by the candidate rules that match them. */
export async function gather(store: StoreReader, selection: Selection, current: RuleSet, least: number) {
  const groups = new Groups();
  const outOfReach = new Map<Barrier, Unreached>();
  const unmetIn = perReading((reading, mode) => unmet(reading, current, mode));
  /** Rules that are harmless in kind, and would admit a risky call that was seen. */
  const coversRisk = new Set<string>();
  /** Those whose approved fetches name a host. */
  const fetchers = new Set<Origin['user']>();

  await eachAlike(store, where(selection, 'decided_by', 'person'), (calls, reading) => {
    const { steps, barrier: own, risky } = unmetIn(reading, calls.traits.permission_mode);
    if (own === 'question' || (own === 'incomplete' && !reading.call.text)) return;
    if (reading.call.tool === 'WebFetch') for (const { user } of calls.origins) fetchers.add(user);
    const barrier = own ?? askedBy(calls.traits);
    const example = describe(reading.call);
    if (barrier) {
      const sum = outOfReach.get(barrier) ?? { prompts: 0, wait_ms: 0, lost_ms: 0, examples: [] };
      outOfReach.set(barrier, sum);
      sum.prompts += calls.calls;
      sum.wait_ms += calls.wait_ms;
      sum.lost_ms += calls.lost_ms;
      addExample(sum.examples, example);
    }
    const group = new Group(groups.count(steps, calls.calls, calls.lost_ms), reachOf(barrier));
    group.addPrompts(calls, example);
    for (const { rule, danger } of risky) if (!danger) coversRisk.add(rule);
    groups.add(group);
    groups.makeRoom();
  });

  // Refusals are set aside until the candidates are known, so that none is lost and each meets every rule that matches it.
  const refused = new Map<string, { needs: readonly Need[]; isPlaced: boolean; group: Group }>();
  const refusals = where(
    where(samePeople(selection), 'decision', 'reject'),
    'decided_by',
    'person',
    'classifier',
    'hook',
  );
  await eachCall(store, refusals, ({ traits, origin, time, session_id, cwd }, reading) => {
    // A classifier that gave no verdict said nothing of the call.
    if (traits.decided_by === 'classifier' && traits.classifier_verdict !== 'block') return;
    const { needs, steps, barrier, risky } = unmetIn(reading, traits.permission_mode);
    for (const { rule, danger } of risky) if (!danger) coversRisk.add(rule);
    // The client does not say which address was refused.
    const isBlind = reading.call.tool === 'WebFetch' && !reading.call.text && fetchers.has(origin.user);
    if (needs.length === 0 && !isBlind) return;
    const command = describe(reading.call);
    const reach: Reach = reachOf(barrier);
    const key = `${reach} ${needs.length} ${cwd} ${reading.call.tool} ${command}`;
    const kind = refused.get(key) ?? {
      needs: needs.map(lean),
      isPlaced: cwd !== null,
      group: new Group([], reach, isBlind),
    };
    if (refused.set(key, kind).size > MOST_KINDS_REFUSED) {
      throw new Problem('too_large', 'too many kinds of call were refused; narrow the range');
    }
    kind.group.addRefusal(
      { time, command, session_id, refused_by: traits.decided_by as Refusal['refused_by'] },
      { user: origin.user, repository: origin.repository },
    );
    groups.count(steps, 1, 0);
  });

  const candidates = groups.keep(least, MOST_CANDIDATES);
  const matching = matcherOf(candidates);
  for (const { needs, isPlaced, group } of refused.values()) {
    group.steps = group.isBlind
      ? [candidates.filter(({ tool }) => tool === 'WebFetch')]
      : needs.map((need) => matching(need, isPlaced));
    groups.add(group);
  }
  return { groups: groups.all, outOfReach, coversRisk };
}

/** Without what only reading it needed. */
const lean = ({ tool, text, spellings, reason, place, isFreeIn }: Need): Need => ({
  tool,
  text,
  spellings,
  reason,
  isFreeIn,
  ...(place && { place }),
});
