import type { JoinSettings } from './call.ts';

/** The person was asked for an answer, and not for permission. */
export const QUESTION_TOOLS: readonly (string | null)[] = ['AskUserQuestion', 'ExitPlanMode'];

/** A call's `asked_at` is at most this far from its `time`, so that a store can find a prompt's neighbours by time. */
export const ASKED_WITHIN_MS = 3_600_000;

/** A stored call that has an `asked_at`. */
export interface Prompt {
  readonly key: string;
  readonly asked_at: number;
  readonly wait_ms: number;
  readonly lost_ms: number | null;
}

/** The `asked_at` of the prompts that `shareTimeLost` needs, after those from `from` to `to` have changed. */
export const neighbourhood = (from: number, to: number, { away_after_ms }: JoinSettings) => ({
  from: Math.floor(from - away_after_ms),
  to: Math.ceil(to + away_after_ms) + 1,
});

const microseconds = (ms: number) => Math.round(ms * 1000);

/**
 * Gives the time that several prompts of a session cover to the one that began first. Takes the `neighbourhood` of a
 * change that starts at `from`, and returns the prompts whose `lost_ms` was wrong, with the right one.
 */
export function shareTimeLost<T extends Prompt>(prompts: readonly T[], from: number, settings: JoinSettings): T[] {
  let coveredUntil = 0;
  return prompts
    .toSorted((a, b) => a.asked_at - b.asked_at || (a.key < b.key ? -1 : 1))
    .flatMap((prompt) => {
      const start = microseconds(prompt.asked_at);
      const end = start + microseconds(Math.min(prompt.wait_ms, settings.away_after_ms));
      const lost_ms = Math.max(0, end - Math.max(start, coveredUntil)) / 1000;
      coveredUntil = Math.max(coveredUntil, end);
      return prompt.asked_at >= from && lost_ms !== prompt.lost_ms ? [{ ...prompt, lost_ms }] : [];
    });
}
