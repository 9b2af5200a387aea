import { setTimeout as sleep } from 'node:timers/promises';
import type { Rejections } from '../otlp/rejections.ts';
import { Problem } from '../runtime/problem.ts';
import { DUPLICATES_COUNTER, rejectedCounter } from './refused-entries.ts';

/** A commit costs the disk about the same however little it holds. So while writes keep coming, commits are this far apart. */
const SPACING_MS = 100;
/** They have stopped coming after this long. */
const PAUSE_MS = 4;

/** Writes that arrive during a commit share the next one. `commit` gives what each of its writes had rejected. */
export function groupCommit<Write>(commit: (writes: Write[]) => Rejections[] | Promise<Rejections[]>) {
  type Queued = { write: Write; resolve(rejections: Rejections): void; reject(error: unknown): void };
  const queue: Queued[] = [];
  let draining: Promise<void> | undefined;
  let last = { start: 0, writes: 0 };

  async function attempt(group: Queued[]): Promise<void> {
    try {
      const rejections = await commit(group.map(({ write }) => write));
      for (const [index, each] of group.entries()) each.resolve(rejections[index] as Rejections);
    } catch (error) {
      // While the store is out, those who wait should hear so now, and not after a timeout of their own.
      if (error instanceof Problem) for (const each of [...group, ...queue.splice(0)]) each.reject(error);
      // If one write of a group runs into a defect of ours, the others still get through.
      else if (group.length > 1) for (const each of group) await attempt([each]);
      else group[0]?.reject(error);
    }
  }

  async function drain(): Promise<void> {
    do {
      await new Promise(setImmediate);
      // A lone sender does not wait.
      let seen = last.writes > 1 ? 0 : 1;
      for (; seen < queue.length && performance.now() < last.start + SPACING_MS; await sleep(PAUSE_MS))
        seen = queue.length;
      last = { start: performance.now(), writes: queue.length };
      await attempt(queue.splice(0));
    } while (queue.length > 0);
    draining = undefined;
  }

  return {
    write: (write: Write) =>
      new Promise<Rejections>((resolve, reject) => {
        queue.push({ write, resolve, reject });
        draining ??= drain();
      }),
    drained: async () => draining,
  };
}

/** By how much a commit raises each counter. */
export function counterRises(
  writes: readonly { readonly counts: Readonly<Record<string, number>> }[],
  rejections: readonly Rejections[],
  duplicates: number,
): [name: string, rise: number][] {
  const rises = new Map([[DUPLICATES_COUNTER, duplicates]]);
  const count = (name: string, rise: number) => rises.set(name, (rises.get(name) ?? 0) + rise);
  for (const { counts } of writes) for (const [name, rise] of Object.entries(counts)) count(name, rise);
  for (const rejected of rejections) for (const [reason, rise] of rejected) count(rejectedCounter(reason), rise);
  return [...rises].filter(([, rise]) => rise > 0);
}
