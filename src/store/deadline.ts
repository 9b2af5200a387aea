import { Problem } from '../runtime/problem.ts';

export const tooSlow = () =>
  new Problem('unavailable', 'the question took longer than --query-timeout allows; narrow the range or add a filter');

/** Long reads look at this between pieces of work. */
export class Deadline {
  time = Number.POSITIVE_INFINITY;
  shouldStop: (() => boolean) | undefined;

  check(): void {
    if (Date.now() > this.time || this.shouldStop?.()) throw tooSlow();
  }
}
