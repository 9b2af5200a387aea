import type { Signal } from '../otlp/records.ts';
import type { Refusal } from '../otlp/refusal.ts';

/** The names under which ingest counts in the store, beside those in store/refused-entries.ts. */
export const receivedCounter = (signal: Signal): string => `received:${signal}`;
export const refusedCounter = (kind: Refusal['kind']): string => `refused:${kind}`;
/** Records of other programs. */
export const FOREIGN_COUNTER = 'foreign';
/** Parts with neither a `tool_use_id` nor a parent, which can never be joined. */
export const UNADDRESSED_COUNTER = 'unaddressed';
/** Those of them that came from another coding agent. */
export const agentCounter = (agent: string): string => `foreign:${agent}`;
