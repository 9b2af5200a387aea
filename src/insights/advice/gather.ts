import { listOf, type PossibleRule } from '../../permissions/proposals/rules-for.ts';
import type { RuleSet } from '../../permissions/rules/rule-set.ts';
import { Problem } from '../../runtime/problem.ts';
import type { Selection, StoreReader } from '../../store/contract.ts';
import { where } from '../asking/selection.ts';
import { Candidates, possibleRules } from './candidates.ts';
import { Group, type Reach } from './evidence.ts';
import { addExample, type CommandCall, eachCommand, isUnasking, refuserOf, remembered } from './history.ts';
import { type Barrier, CERTAIN_BARRIERS, unmet } from './unmet.ts';

const MOST_GROUPS = 20_000;

/** Prompts and refusals, grouped by the candidate rules that match them. */
export class Gathered {
  /** Prompts that no further allow rule is known to end. */
  readonly outOfReach = new Map<Barrier, { prompts: number; wait_ms: number; examples: string[] }>();
  /** Approved prompts that were left out for want of memory. A refusal never is. */
  leftOut = 0;
  readonly #groups = new Map<string, Group>();
  readonly #matchesOf;

  constructor(candidates: readonly PossibleRule[], current: RuleSet) {
    const list = listOf(candidates);
    const numbers = new Map(candidates.map(({ rule }, number) => [rule, number]));
    this.#matchesOf = remembered((command) => {
      const { needs, barrier } = unmet(command, current);
      const matched = needs.map((step) => list.matching(step).map(({ text }) => numbers.get(text) as number));
      const steps = matched.map((step) => step.map((number) => candidates[number] as PossibleRule));
      return { steps, key: matched.join(' '), barrier };
    });
  }

  get groups(): Group[] {
    return [...this.#groups.values()];
  }

  add(call: CommandCall): void {
    const { steps, key, barrier: own } = this.#matchesOf(call.command);
    const isPrompt = call.traits.decided_by === 'person';
    const barrier = own ?? (isPrompt && isUnasking(call) ? 'unasking_mode' : undefined);
    if (isPrompt && barrier) this.#addOutOfReach(barrier, call);
    if (steps.every((rules) => rules.length === 0)) return;

    const reach: Reach = barrier === undefined ? 'sure' : CERTAIN_BARRIERS.has(barrier) ? 'none' : 'doubtful';
    const known = this.#groups.get(reach + key);
    if (known) known.add(call);
    else if (this.#groups.size >= MOST_GROUPS && !refuserOf(call)) this.leftOut++;
    else if (this.#groups.size < 2 * MOST_GROUPS) this.#groups.set(reach + key, new Group(steps, reach).add(call));
    else throw new Problem('too_large', 'too many kinds of command were refused; narrow the range');
  }

  #addOutOfReach(barrier: Barrier, call: CommandCall): void {
    const sum = this.outOfReach.get(barrier) ?? { prompts: 0, wait_ms: 0, examples: [] };
    this.outOfReach.set(barrier, sum);
    sum.prompts++;
    sum.wait_ms += call.wait_ms ?? 0;
    addExample(sum.examples, call.command);
  }
}

/** Reads the prompts and refusals twice: to find the candidate rules, and then to count exactly what each matches. */
export async function gather(store: StoreReader, selection: Selection, current: RuleSet, least: number) {
  const blocks = where(where(selection, 'decided_by', 'classifier', 'hook'), 'decision', 'reject');
  const eachDecision = async (visit: (call: CommandCall) => void) => {
    await eachCommand(store, where(selection, 'decided_by', 'person'), visit);
    // A classifier that was unavailable said nothing of the command.
    await eachCommand(store, blocks, (call) => call.traits.classifier_verdict !== 'unavailable' && visit(call));
  };

  const gathered = new Gathered(await findCandidates(eachDecision, current, least), current);
  await eachDecision((call) => gathered.add(call));
  return gathered;
}

async function findCandidates(
  each: (visit: (call: CommandCall) => void) => Promise<void>,
  current: RuleSet,
  least: number,
) {
  const candidates = new Candidates();
  const rulesOf = remembered((command) => possibleRules(unmet(command, current).needs));
  await each((call) => candidates.add(rulesOf(call.command), call.wait_ms ?? 0));
  return candidates.kept(least);
}
