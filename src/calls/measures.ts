import type { Traits } from './call.ts';

const isPrompt = (call: Traits) => call.decided_by === 'person';
const isBash = (call: Traits) => call.tool_name === 'Bash' && call.environment === 'local';

/** What is counted, and which calls count. Stored rollups keep this order, so add new counts at the end. */
export const COUNTS = {
  calls: () => true,
  accepted: (call) => call.decision === 'accept',
  rejected: (call) => call.decision === 'reject',
  cancelled: (call) => call.decision === 'cancelled',
  prompts: isPrompt,
  prompts_accepted: (call) => isPrompt(call) && call.decision === 'accept',
  prompts_rejected: (call) => isPrompt(call) && call.decision === 'reject',
  prompts_cancelled: (call) => isPrompt(call) && call.decision === 'cancelled',
  prompt_unknown: (call) => call.decided_by === 'unknown',
  blocked: (call) => call.decision === 'reject' && !isPrompt(call) && call.decided_by !== 'unknown',
  succeeded: (call) => call.outcome === 'succeeded',
  failed: (call) => call.outcome === 'failed',
  bash_calls: isBash,
  bash_other: (call) => isBash(call) && call.bash_command_class === 'other',
  bash_unparsed: (call) => isBash(call) && call.bash_command_class === 'unparsed',
  bash_unknown: (call) => isBash(call) && call.bash_command_class === 'unknown',
} satisfies Record<string, (call: Traits) => boolean>;

export type CountName = keyof typeof COUNTS;
export type Counts = Record<CountName, number>;
export const COUNT_NAMES = Object.keys(COUNTS) as CountName[];

/** One bit for each of `COUNT_NAMES` that a call counts in. */
export function countBits(call: Traits): number {
  return COUNT_NAMES.reduce((bits, name, index) => (COUNTS[name](call) ? bits | (1 << index) : bits), 0);
}

/** `prompt_wait_ms` is `wait_ms` over prompts only. */
export const DISTRIBUTION_NAMES = ['wait_ms', 'prompt_wait_ms', 'execution_ms', 'duration_ms'] as const;
export type DistributionName = (typeof DISTRIBUTION_NAMES)[number];

export const ratio = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);

/** Calls that may or may not have prompted are in neither `prompt_rate` nor `blocked_rate`. */
export function ratesOf(counts: Counts, includeCancelled: boolean) {
  const decided = counts.calls - counts.prompt_unknown;
  const answered =
    counts.prompts_accepted + counts.prompts_rejected + (includeCancelled ? counts.prompts_cancelled : 0);
  return {
    prompt_rate: ratio(counts.prompts, decided),
    approval_rate: ratio(counts.prompts_accepted, answered),
    blocked_rate: ratio(counts.blocked, decided),
    failure_rate: ratio(counts.failed, counts.failed + counts.succeeded),
    other_share: ratio(counts.bash_other, counts.bash_calls),
    unparsed_share: ratio(counts.bash_unparsed, counts.bash_calls),
    unknown_share: ratio(counts.bash_unknown, counts.bash_calls),
  };
}
