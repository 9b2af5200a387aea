import { namesOf } from '../../../calls/fields.ts';
import { emptyPart, PART_KINDS, type Part, type PartKind } from '../../../calls/part.ts';
import type { Lookups } from './lookup-table.ts';

/** The columns beside the parts, whose values the parts do not repeat. */
export const BESIDE_NAMES = namesOf('id', 'text');
export type Beside = { readonly time: number } & Partial<Record<(typeof BESIDE_NAMES)[number], string | null>>;

/** A text; 0 for none; 1 for the same as in the column beside; any other value in an array. */
type Value = string | 0 | 1 | [unknown];
type Stored = [
  kind: number,
  id: string | 0,
  offset: number,
  origin: number,
  flags: number,
  duration: number,
  sequence: number,
  ...named: Value[],
];
const HEAD_LENGTH = 7;
const HEAD_NAMES = ['kind', 'id', 'time', 'origin', 'success', 'is_derived', 'names_agent', 'duration_ms', 'sequence'];
const PLACES = new Map<string, 'head' | 'beside'>([
  ...HEAD_NAMES.map((name) => [name, 'head'] as const),
  ...BESIDE_NAMES.map((name) => [name, 'beside'] as const),
]);

const SUCCEEDED = 1;
const FAILED = 2;
const DERIVED = 4;
const NAMES_AGENT = 8;

/** Parts as compact JSON, an array each: see docs/format.md. Times are microseconds from the call's. */
export function encodeParts(parts: readonly Part[], beside: Beside, lookups: Lookups): string {
  return JSON.stringify(
    parts.map((part) => {
      const flags =
        (part.success === null ? 0 : part.success ? SUCCEEDED : FAILED) |
        (part.is_derived ? DERIVED : 0) |
        (part.names_agent ? NAMES_AGENT : 0);
      const stored: Stored = [
        PART_KINDS.indexOf(part.kind),
        part.id ?? 0,
        Math.round((part.time - beside.time) * 1000),
        lookups.originId(part.origin),
        flags,
        part.duration_ms ?? -1,
        part.sequence ?? -1,
      ];
      for (const name in part) {
        const value = part[name as keyof Part];
        const place = value === null ? 'head' : PLACES.get(name);
        if (place === 'head') continue;
        const at = HEAD_LENGTH + lookups.partFields.positionOf(name);
        while (stored.length < at) stored.push(0);
        stored[at] =
          typeof value !== 'string'
            ? [value]
            : place === 'beside' && value === beside[name as keyof Beside]
              ? 1
              : value;
      }
      return stored;
    }),
  );
}

export function decodeParts(json: string, beside: Beside, lookups: Lookups): Part[] {
  const { names } = lookups.partFields;
  return (JSON.parse(json) as Stored[]).map((stored) => {
    const [kind, id, offset, origin, flags, duration, sequence] = stored;
    const milliseconds = Math.floor(offset / 1000);
    const time = beside.time + milliseconds + (offset - milliseconds * 1000) / 1000;
    const part = emptyPart(PART_KINDS[kind] as PartKind, id || null, time, lookups.origins.get(origin));
    if (flags & (SUCCEEDED | FAILED)) part.success = (flags & SUCCEEDED) !== 0;
    part.is_derived = (flags & DERIVED) !== 0;
    part.names_agent = (flags & NAMES_AGENT) !== 0;
    if (duration >= 0) part.duration_ms = duration;
    if (sequence >= 0) part.sequence = sequence;
    for (let at = HEAD_LENGTH; at < stored.length; at++) {
      const value = stored[at] as Value;
      if (value === 0) continue;
      const name = names[at - HEAD_LENGTH] as keyof Beside;
      (part as Record<keyof Beside, unknown>)[name] =
        value === 1 ? beside[name] : Array.isArray(value) ? value[0] : value;
    }
    return part;
  });
}
