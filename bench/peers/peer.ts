import type { Question } from '../question.ts';

/**
 * One group, or with `is_total` all calls: its keys, the `exactAggregates`, and a list of the `percentiles` for each
 * distribution, as `wait_ms_percentiles`.
 */
export type PeerRow = Readonly<Record<string, unknown>>;

export interface Peer {
  readonly name: string;
  readonly version: string;
  /** Loads the span tables' text files from the folder that the peer was opened in. */
  load(): Promise<void>;
  /** Resolves when the engine has the answer. Making JavaScript objects of it is left for later, and is not timed. */
  ask(question: Question): Promise<() => Promise<PeerRow[]>>;
  /** Resolves when the engine has written the answer as JSON. */
  askForJson?(question: Question): Promise<unknown>;
  close(): void;
}
