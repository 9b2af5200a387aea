import { type AddressedPart, addPart, compareParts, indexOfPart, KEY_SEPARATOR, type Part } from './part.ts';
import { firstPartOf, isOneCall, splitCalls } from './split-calls.ts';

/** A part in its record's session, by whatever a store names sessions. */
export type SessionPart<Session> = AddressedPart & { readonly session: Session };

export interface Gathered<T extends SessionPart<unknown>> {
  readonly session: T['session'];
  readonly key: string;
  /** None if other calls have taken them all: whatever was stored under this key is then gone. */
  readonly members: T[];
  /** What else bears on it, some more than once: its parts that a tool span took away, and the parents of its parts. */
  readonly related: T[];
  /** Where calls share a key: how many parts bear on any of them. */
  readonly shared?: number;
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
  return calls.flatMap((call) =>
    isOneCall(
      call.key,
      call.members.map(({ part }) => part),
    )
      ? call
      : apart(call),
  );
}

/** Each call is named after its first part. With fewer parts known, any other may have named one. */
function apart<T extends SessionPart<unknown>>({ session, key, members, related }: Gathered<T>): Gathered<T>[] {
  const all = [...new Set([...members, ...related])];
  const keyOf = ({ time, kind, id, sequence, tool_name }: Part) =>
    `${key}${KEY_SEPARATOR}${Math.floor(time)} ${kind} ${id ?? sequence ?? tool_name}`;
  const calls = new Map<string, Gathered<T>>();
  const put = (name: string, own: T[], others: T[]) =>
    calls.set(name, { session, key: name, members: own, related: others, shared: all.length });
  put(key, [], all);
  for (const each of all) put(keyOf(each.part), [], [each]);

  const sightings = new Map<string, T[]>();
  const nameOf = ({ kind, id, time }: Part) => `${kind} ${id ?? time}`;
  for (const each of members) sightings.get(nameOf(each.part))?.push(each) ?? sightings.set(nameOf(each.part), [each]);
  const sightingsOf = (part: Part) =>
    (sightings.get(nameOf(part)) as T[]).filter((each) => indexOfPart([part], each.part) === 0);
  for (const parts of splitCalls([...sightings.values()].flatMap(distinctParts))) {
    let name = keyOf(firstPartOf(parts));
    while (calls.get(name)?.members.length) name += '+';
    put(name, parts.flatMap(sightingsOf), []);
  }
  return [...calls.values()];
}

export function distinctParts(members: readonly AddressedPart[]): Part[] {
  const parts: Part[] = [];
  for (const { part } of members) addPart(parts, part);
  return parts;
}
