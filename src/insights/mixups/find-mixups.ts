import { type Complaint, type Effect, isPathVerb } from '../../calls/sdk/effects.ts';
import { isSamePath } from '../../calls/sdk/subjects.ts';
import type { StoredCall } from '../../store/contract.ts';
import { Computer } from './computer.ts';
import { conversationsOf, type Step } from './conversations.ts';
import { explain, type Mixup, type Scene } from './explain.ts';
import { Journal } from './journal.ts';

/** The mix-ups among calls of the Claude SDK that are ordered by time. Each call is replayed once. */
export function findMixups(calls: readonly StoredCall[]): Mixup[] {
  const journal = new Journal();
  const [sandbox, client] = [new Computer(journal), new Computer(journal)];
  const mixups: Mixup[] = [];
  const pending = conversationsOf(calls).map((step) => ({ step, mark: 0 }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { step, mark } = next;
    journal.rewind(mark);
    const [own, other] = step.call.traits.environment === 'sandbox' ? [sandbox, client] : [client, sandbox];
    mixups.push(...replay(step, { call: step.call, opaque: step.facts.opaque === true, own, other }));
    for (const each of step.next) pending.push({ step: each, mark: journal.mark });
  }
  return mixups;
}

/** A missing path is judged where the call last names it, so that `rm a; cat a` and `cat a; rm a` differ. */
function replay({ call, facts }: Step, scene: Scene): Mixup[] {
  const { effects, missing, scripts = [] } = facts;
  const places = missing.map((complaint) => placeOf(complaint, effects));
  const found = new Map<string, Mixup>();
  const judge = (place: number, typed?: string) => {
    for (const complaint of missing.filter((_, index) => places[index] === place)) {
      const mixup = explain(scene, complaint, typed);
      if (mixup) found.set(`${mixup.kind} ${mixup.subject}`, mixup);
    }
  };
  for (const [place, effect] of effects.entries()) {
    if (places.includes(place)) judge(place, effect[1]);
    else scene.own.apply(effect, call, scripts);
  }
  judge(-1);
  return [...found.values()];
}

function placeOf({ lack, subject }: Complaint, effects: readonly Effect[]): number {
  if (lack !== 'path') return -1;
  const exact = effects.findLastIndex(([verb, path]) => isPathVerb(verb) && path === subject);
  return exact >= 0 ? exact : effects.findLastIndex(([verb, path]) => isPathVerb(verb) && isSamePath(path, subject));
}
