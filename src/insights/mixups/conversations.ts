import type { SdkDetails } from '../../calls/sdk/effects.ts';
import type { StoredCall } from '../../store/contract.ts';

/** A call in its conversation. It has several next ones where a history was continued more than once. */
export interface Step {
  readonly call: StoredCall;
  readonly facts: SdkDetails;
  readonly next: Step[];
}

export const factsOf = (call: StoredCall): SdkDetails => JSON.parse(call.facts ?? '{"effects":[],"missing":[]}');

/** Equal for one call, however it was read. */
export const callId = (call: StoredCall, key = call.key): string => `${call.session_id ?? ''} ${key}`;

/**
 * The first step of each conversation among calls that are ordered by time. Each call follows the one before it in its
 * history, since a trace may hold one request or many conversations.
 */
export function conversationsOf(calls: readonly StoredCall[]): Step[] {
  const steps = new Map(calls.map((call): [string, Step] => [callId(call), { call, facts: factsOf(call), next: [] }]));
  const starts: Step[] = [];
  for (const step of steps.values()) {
    const before = step.facts.after === undefined ? undefined : steps.get(callId(step.call, step.facts.after));
    (before?.next ?? starts).push(step);
  }

  // Where truncation left nothing of the history, the trace decides, if it has held just one conversation so far.
  const lastInTrace = new Map<string | null, Step | null>();
  return starts.filter((start) => {
    const { trace_id } = start.call;
    const last = lastInTrace.get(trace_id);
    const continues = start.facts.cut && last && last.call.time <= start.call.time;
    if (continues) last.next.push(start);
    lastInTrace.set(trace_id, continues || last === undefined ? lastOf(start) : null);
    return !continues;
  });
}

function lastOf(start: Step): Step {
  let last = start;
  for (let next = last.next.at(-1); next; next = last.next.at(-1)) last = next;
  return last;
}
