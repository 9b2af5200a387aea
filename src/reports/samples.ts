import type { ShownCounts } from '../calls/measures.ts';

/** The least that a finding, or by default an alert on a rate, rests on. */
export const MIN_SAMPLE = 30;

/** What each rate is a share of. */
export const RATE_SAMPLES = {
  prompt_rate: (counts) => counts.calls - counts.prompt_unknown,
  blocked_rate: (counts) => counts.calls - counts.prompt_unknown,
  approval_rate: (counts) => counts.prompts_accepted + counts.prompts_rejected,
  failure_rate: (counts) => counts.failed + counts.succeeded,
  other_share: (counts) => counts.bash_calls ?? 0,
  unparsed_share: (counts) => counts.bash_calls ?? 0,
  unknown_share: (counts) => counts.bash_calls ?? 0,
} satisfies Record<string, (counts: ShownCounts) => number>;
export type RateName = keyof typeof RATE_SAMPLES;

export interface Sampled {
  readonly value: number | null;
  readonly sample: number;
}

/** Three, not two, because dozens of classes and rates are compared at once. */
const STANDARD_ERRORS = 3;
/** Below this many events in both samples together, the normal approximation does not hold. */
const LEAST_EVENTS = 5;

/** Whether two rates differ by more than chance would explain, by a pooled two-proportion test. */
export function beyondChance(a: Sampled, b: Sampled): boolean {
  if (a.value === null || b.value === null) return false;
  const all = a.sample + b.sample;
  const events = Math.round(a.value * a.sample + b.value * b.sample);
  if (Math.min(events, all - events) < LEAST_EVENTS) return false;
  const error = Math.sqrt((events / all) * (1 - events / all) * (1 / a.sample + 1 / b.sample));
  return Math.abs(a.value - b.value) >= STANDARD_ERRORS * error;
}
