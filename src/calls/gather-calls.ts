import { type AddressedPart, addPart, compareParts, type Part } from './part.ts';

/** A part in its record's session, by whatever a store names sessions. */
export type SessionPart<Session> = AddressedPart & { readonly session: Session };

export interface Gathered<T extends SessionPart<unknown>> {
  readonly session: T['session'];
  readonly key: string;
  /** None if tool spans of other calls have taken them all. */
  readonly members: T[];
  /** What else bears on it, some more than once: its parts that a tool span took away, and the parents of its parts. */
  readonly related: T[];
}

/** Sorts parts into calls, as `AddressedPart` says. No part that shares a key or a span with them may be missing. */
export function gatherCalls<T extends SessionPart<unknown>>(parts: readonly T[]): Gathered<T>[] {
  // A tool span that was sent again may name another call. The earliest has the children.
  const toolSpans = new Map<string | null, T[]>();
  for (const each of parts) {
    if (each.span === null) continue;
    toolSpans.set(
      each.span,
      [...(toolSpans.get(each.span) ?? []), each].sort((a, b) => compareParts(a.part, b.part)),
    );
  }
  const calls: Gathered<T>[] = [];
  const bySession = new Map<unknown, Map<string, Gathered<T>>>();
  function callOf({ session, key }: T): Gathered<T> | undefined {
    if (key === null) return undefined;
    const byKey = bySession.get(session) ?? new Map<string, Gathered<T>>();
    let call = byKey.get(key);
    if (!call) {
      call = { session, key, members: [], related: [] };
      bySession.set(session, byKey.set(key, call));
      calls.push(call);
    }
    return call;
  }
  for (const each of parts) {
    if (each.part.kind === 'mode') continue;
    const parents = toolSpans.get(each.parent);
    callOf(parents?.[0] ?? each)?.members.push(each);
    if (parents) for (const other of [each, ...parents]) callOf(other)?.related.push(each, ...parents);
  }
  return calls;
}

export function distinctParts(members: readonly AddressedPart[]): Part[] {
  const parts: Part[] = [];
  for (const { part } of members) addPart(parts, part);
  return parts;
}
