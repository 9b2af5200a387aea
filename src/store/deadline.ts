import { Problem } from '../runtime/problem.ts';

export const tooSlow = () =>
  new Problem('unavailable', 'the question took longer than --query-timeout allows; narrow the range or add a filter');

/** Milliseconds on a clock that never jumps, and that all threads share. */
export const steadyNow = (): number => Number(process.hrtime.bigint()) / 1e6;

/** Long reads look at this between pieces of work. */
export class Deadline {
  time = Number.POSITIVE_INFINITY;
  shouldStop: (() => boolean) | undefined;

  check(): void {
    if (steadyNow() > this.time || this.shouldStop?.()) throw tooSlow();
  }
}
