import type { Measures } from './call-measures.ts';

type Decided = Pick<Measures, 'calls' | 'prompt_unknown'>;

/** A count by who decided, for a screen. It is not known to be 0 while some call does not tell. */
export const toldCount = (count: number | null, { prompt_unknown }: Decided): number | null =>
  count === 0 && prompt_unknown > 0 ? null : count;

/**
 * A rate by who decided, for a screen or a report. It is unknown where most calls do not tell, since those that do are no fair
 * sample: an old client's transcript names only who refused.
 */
export const toldRate = (rate: number | null, { calls, prompt_unknown }: Decided): number | null =>
  prompt_unknown > calls / 2 ? null : rate;
