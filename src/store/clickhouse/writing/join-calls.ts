import { NO_PRIVATE_TEXT } from '../../../calls/fields.ts';
import { distinctParts, gatherCalls } from '../../../calls/gather-calls.ts';
import { joinParts } from '../../../calls/join-parts.ts';
import { MODE_KEY } from '../../../calls/part.ts';
import { columnsOfCall } from '../format/call-columns.ts';
import type { PartPiece } from '../format/piece.ts';
import type { Generation } from '../state.ts';
import { type FactRow, factRows } from './fact-rows.ts';

export const byRecord = (a: { time: number; fingerprint: number }, b: typeof a) =>
  a.time - b.time || a.fingerprint - b.fingerprint;

/** With `mayHaveAsked`, the call is a prompt, or a writer who knew less may have taken it for one. */
export type CallRow = FactRow & { mayHaveAsked: boolean };

export function callRows(
  { id, settings }: Generation,
  pieces: readonly PartPiece[],
  commandsBefore: number,
): CallRow[] {
  const allModes = pieces.filter(({ key }) => key === MODE_KEY);
  return gatherCalls(pieces).flatMap(({ session: session_id, key, members, related, shared }) => {
    const isGone = members.length === 0;
    // This only ever grows, and so do the modes.
    const evidence = new Set([...members, ...related]);
    const modes = allModes.filter(({ session }) => session === session_id).map(({ part }) => part);
    const call = joinParts(distinctParts(isGone ? related.slice(0, 1) : members), settings, modes);
    const times = [...evidence].map(({ part }) => part.time);
    const row = {
      // A later part may still hold the command of a call that has lost it.
      ...columnsOfCall(call.time < commandsBefore ? { ...call, ...NO_PRIVATE_TEXT } : call),
      session_id,
      key,
      time: call.time,
      revision: (shared ?? evidence.size) + modes.length,
      mayHaveAsked: [...evidence].some(({ part }) => part.source?.startsWith('user_')),
      last_time: members.reduce((last, { time }) => Math.max(last, time), call.time),
      children: members.filter((piece) => piece.key === null).length,
    };
    return factRows(id, row, times, isGone);
  });
}
