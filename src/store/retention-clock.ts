import { DAY } from './tallies/time-buckets.ts';

/** The time by which retention goes. What it removes is gone for good, so it does not simply take the system's. */
export interface RetentionClock {
  readonly time: number;
  /** How far the system's clock is ahead, and for how much running time it has been. */
  readonly jump: { readonly by: number; readonly held: number } | null;
}

/** As from a restart, or a correction. */
const SMALL_JUMP_MS = 60 * 60_000;

/**
 * How long the service must run before a jump is believed. Time in which it was stopped or asleep looks the same as a
 * wrong clock; with a tenth, a laptop still keeps up.
 */
export const probationOf = (jump: number): number => Math.min(Math.abs(jump) / 10, 14 * DAY);

/** `elapsed` is from a monotonic clock. */
export function advance({ time: before, jump }: RetentionClock, now: number, elapsed: number): RetentionClock {
  const time = before + elapsed;
  const gap = now - time;
  if (Math.abs(gap) <= SMALL_JUMP_MS) return { time: now, jump: null };
  if (!jump || jump.by * gap < 0) return { time, jump: { by: gap, held: 0 } };
  // Only the part that has stood throughout is on probation; a further jump waits its turn.
  const by = Math.abs(gap) < Math.abs(jump.by) ? gap : jump.by;
  const held = jump.held + elapsed;
  return held < probationOf(by) ? { time, jump: { by, held } } : advance({ time: time + by, jump: null }, now, 0);
}

/** Further than a long weekend explains. */
export const isFarOff = (clock: RetentionClock): clock is RetentionClock & { jump: object } =>
  Math.abs(clock.jump?.by ?? 0) > 7 * DAY;
