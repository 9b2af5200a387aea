import Type, { type Static } from 'typebox';
import { CALL_DIMENSIONS } from '../../calls/dimensions.ts';
import { SPAN_KEY_PREFIX } from '../../calls/part.ts';
import type { StoredCall } from '../../store/contract.ts';
import { described, each, Figure, nullable, Time } from '../asking/schemas.ts';
import { isoTime } from '../asking/time-range.ts';

export const CallRow = Type.Object({
  time: Time,
  command: nullable(Type.String(), 'With secrets masked; null unless the client sends command text'),
  ...each(['wait_ms', 'execution_ms', 'duration_ms'], Figure),
  ...described(CALL_DIMENSIONS),
});
export type CallRow = Static<typeof CallRow>;

export function callRow(call: StoredCall): CallRow {
  const { resource: _, ...origin } = call.origin;
  const { command, wait_ms, execution_ms, duration_ms, team, session_id, agent_id, parent_agent_id, trace_id } = call;
  return {
    time: isoTime(call.time),
    command,
    wait_ms,
    execution_ms,
    duration_ms,
    ...call.traits,
    ...origin,
    team,
    session_id,
    agent_id,
    parent_agent_id,
    trace_id,
    tool_use_id: call.key.startsWith(SPAN_KEY_PREFIX) ? null : call.key,
  };
}
