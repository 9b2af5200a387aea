import type { Call } from '../calls/call.ts';
import type { Origin } from '../calls/origin.ts';

/** Programs answer prompts too, and no person answers within this time. */
export const QUICK_ANSWER_MS = 250;

export type Sender = Pick<Origin, 'user' | 'repository'>;

/** Calls with the same texts and traits. Those with a `subject` have one sender. */
export interface AlikeCalls extends Pick<Call, 'command' | 'subject' | 'cwd' | 'traits'> {
  readonly origins: readonly Sender[];
  readonly calls: number;
  /** Those that waited at most `QUICK_ANSWER_MS`. */
  readonly quick: number;
  /** Totals, of the calls that have one. */
  readonly wait_ms: number;
  readonly lost_ms: number;
  /** The time of the last. */
  readonly last: number;
  /** On request: the `SUMMED_FIELDS` of each call in turn, or `ABSENT`. */
  readonly durations?: readonly number[] | undefined;
}

export const alikeOf = ({ command, subject, cwd, traits, origin, wait_ms, lost_ms, time }: Call): AlikeCalls => ({
  command,
  subject,
  cwd,
  traits,
  origins: [origin],
  calls: 1,
  quick: Number(wait_ms !== null && wait_ms <= QUICK_ANSWER_MS),
  wait_ms: wait_ms ?? 0,
  lost_ms: lost_ms ?? 0,
  last: time,
});
