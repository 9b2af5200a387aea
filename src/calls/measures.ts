import { BASH } from '../shell/shell-tools.ts';
import type { Traits } from './call.ts';

const isPrompt = (call: Traits) => call.decided_by === 'person';
const isBash = (call: Traits) => call.tool_name === BASH && call.environment === 'local';
const isAutomatic = (call: Traits) => !isPrompt(call) && call.decided_by !== 'unknown';

type CountRules = Record<string, (call: Traits) => boolean>;

/** What every format has counted, and which calls count. */
const FIRST_COUNTS = {
  calls: () => true,
  accepted: (call) => call.decision === 'accept',
  rejected: (call) => call.decision === 'reject',
  cancelled: (call) => call.decision === 'cancelled',
  prompts: isPrompt,
  prompts_accepted: (call) => isPrompt(call) && call.decision === 'accept',
  prompts_rejected: (call) => isPrompt(call) && call.decision === 'reject',
  prompts_cancelled: (call) => isPrompt(call) && call.decision === 'cancelled',
  prompt_unknown: (call) => call.decided_by === 'unknown',
  blocked: (call) => call.decision === 'reject' && isAutomatic(call),
  succeeded: (call) => call.outcome === 'succeeded',
  failed: (call) => call.outcome === 'failed',
} satisfies CountRules;

/** Counted since format 2. Like `lost_ms`, they are unknown for a group unless all its calls are `in_format_2`. */
const LATER_COUNTS = {
  away_prompts: (call) => call.left_open !== null,
  ran_unasked: (call) => call.decision === 'accept' && isAutomatic(call),
  outcome_hidden: (call) => call.outcome_hidden_by !== null,
  bash_calls: isBash,
} satisfies CountRules;

/** Counted since format 2 too, and shown only as rates. */
const RATE_COUNTS = {
  bash_other: (call) => isBash(call) && call.bash_command_class === 'other',
  bash_unparsed: (call) => isBash(call) && call.bash_command_class === 'unparsed',
  bash_unknown: (call) => isBash(call) && call.bash_command_class === 'unknown',
  // The Claude SDK drops `is_error`: a client call can be seen to fail, but hardly ever to succeed.
  client_failed: (call) => call.environment === 'client' && call.outcome === 'failed',
  client_succeeded: (call) => call.environment === 'client' && call.outcome === 'succeeded',
} satisfies CountRules;

/** Stored calls keep a bit for each, so add new counts at the end. */
const COUNTS = { ...FIRST_COUNTS, in_format_2: () => true, ...LATER_COUNTS, ...RATE_COUNTS };

export type CountName = keyof typeof COUNTS;
export type Counts = Record<CountName, number>;
/** The counts of an answer's row. */
export type ShownCounts = Record<keyof typeof FIRST_COUNTS, number> & Record<keyof typeof LATER_COUNTS, number | null>;
export const COUNT_NAMES = Object.keys(COUNTS) as CountName[];
export const FIRST_COUNT_NAMES = Object.keys(FIRST_COUNTS) as (keyof typeof FIRST_COUNTS)[];
export const LATER_COUNT_NAMES = Object.keys(LATER_COUNTS) as (keyof typeof LATER_COUNTS)[];
if (COUNT_NAMES.length > 31) throw new Error('countBits has room for 31 counts');

const RULES: readonly CountRules[string][] = Object.values(COUNTS);

/** One bit for each of `COUNT_NAMES` that a call counts in. */
export function countBits(call: Traits): number {
  return RULES.reduce((bits, counts, index) => (counts(call) ? bits | (1 << index) : bits), 0);
}

/** `prompt_wait_ms` is `wait_ms` over prompts only. */
export const DISTRIBUTION_NAMES = ['wait_ms', 'prompt_wait_ms', 'execution_ms', 'duration_ms'] as const;
export type DistributionName = (typeof DISTRIBUTION_NAMES)[number];

export const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);

/** The calls that have an outcome, where both could have been seen. */
const withOutcome = (counts: Counts): number =>
  counts.failed + counts.succeeded - counts.client_failed - counts.client_succeeded;

/** Calls that may or may not have prompted are in neither `prompt_rate` nor `blocked_rate`. */
export function ratesOf(counts: Counts, includeCancelled: boolean) {
  const decided = counts.calls - counts.prompt_unknown;
  const answered =
    counts.prompts_accepted + counts.prompts_rejected + (includeCancelled ? counts.prompts_cancelled : 0);
  const bash = counts.in_format_2 === counts.calls ? counts.bash_calls : 0;
  return {
    prompt_rate: ratio(counts.prompts, decided),
    approval_rate: ratio(counts.prompts_accepted, answered),
    blocked_rate: ratio(counts.blocked, decided),
    failure_rate: ratio(counts.failed - counts.client_failed, withOutcome(counts)),
    other_share: ratio(counts.bash_other, bash),
    unparsed_share: ratio(counts.bash_unparsed, bash),
    unknown_share: ratio(counts.bash_unknown, bash),
  };
}
