import { NO_PRIVATE_TEXT } from '../../../calls/fields.ts';
import { joinParts } from '../../../calls/join-parts.ts';
import { addPart, type Part } from '../../../calls/part.ts';
import { columnsOfCall } from '../format/call-columns.ts';
import type { PartPiece } from '../format/piece.ts';
import type { Generation } from '../state.ts';
import { type FactRow, factRows } from './fact-rows.ts';

interface Gathered {
  readonly session_id: string | null;
  readonly key: string;
  readonly members: PartPiece[];
  /** All that bear on it: also its own pieces that a parent span took away, and that span. This only ever grows. */
  readonly evidence: Set<PartPiece>;
}

export const byRecord = (a: { time: number; fingerprint: number }, b: typeof a) =>
  a.time - b.time || a.fingerprint - b.fingerprint;

/** Sorts pieces into calls, as `AddressedPart` says. No piece that is linked to them may be missing. */
export function gatherCalls(pieces: readonly PartPiece[]): Gathered[] {
  const toolSpans = new Map<string | null, PartPiece[]>();
  for (const piece of pieces) {
    if (piece.span !== null) toolSpans.set(piece.span, [...(toolSpans.get(piece.span) ?? []), piece].sort(byRecord));
  }
  const calls = new Map<string, Gathered>();
  for (const piece of pieces) {
    const parents = toolSpans.get(piece.parent) ?? [];
    for (const [rank, { session, key }] of [...parents, piece].entries()) {
      if (key === null) continue;
      const id = `${session?.length} ${session}${key}`;
      const call: Gathered = calls.get(id) ?? { session_id: session, key, members: [], evidence: new Set() };
      calls.set(id, call);
      if (rank === 0) call.members.push(piece);
      for (const each of [piece, ...parents]) call.evidence.add(each);
    }
  }
  return [...calls.values()];
}

/** With `mayHaveAsked`, the call is a prompt, or a writer who knew less may have taken it for one. */
export type CallRow = FactRow & { mayHaveAsked: boolean };

export function callRows(
  { id, settings }: Generation,
  pieces: readonly PartPiece[],
  commandsBefore: number,
): CallRow[] {
  return gatherCalls(pieces).flatMap(({ session_id, key, members, evidence }) => {
    const isGone = members.length === 0;
    const parts: Part[] = [];
    for (const { part } of isGone ? evidence : members) addPart(parts, part);
    const call = joinParts(parts, settings);
    const times = [...evidence].map(({ part }) => part.time);
    const row = {
      // A later part may still hold the command of a call that has lost it.
      ...columnsOfCall(call.time < commandsBefore ? { ...call, ...NO_PRIVATE_TEXT } : call),
      session_id,
      key,
      time: call.time,
      revision: evidence.size,
      mayHaveAsked: [...evidence].some(({ part }) => part.source?.startsWith('user_')),
      last_time: members.reduce((last, { time }) => Math.max(last, time), call.time),
      children: members.filter((piece) => piece.key === null).length,
    };
    return factRows(id, row, times, isGone);
  });
}
