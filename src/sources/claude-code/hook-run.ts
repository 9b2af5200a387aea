import type { OtlpRecord } from '../../otlp/records.ts';
import { amount, asText, milliseconds } from '../coerce.ts';

export const HOOK_RUN_EVENT = 'hook_execution_complete';

/** The hooks that match one event run side by side, and the client reports them as one run. */
export function hookRunOf({ attributes }: OtlpRecord) {
  const has = (count: string) => (amount(attributes.get(count)) ?? 0) > 0;
  return {
    name: asText(attributes.get('hook_name') ?? attributes.get('hook_event')),
    durationMs: milliseconds(attributes.get('total_duration_ms')),
    blocked: has('num_blocking'),
    failed: has('num_non_blocking_error'),
    cancelled: has('num_cancelled'),
  };
}
