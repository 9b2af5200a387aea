import { blankRows } from '../runtime/blank-row.ts';
import { FIELD_NAMES, type FieldValues } from './fields.ts';
import { type Origin, originKey } from './origin.ts';

/** Where parts disagree, the earlier kind wins. Stores keep a kind's index, so add new kinds at the end. */
export const PART_KINDS = [
  'tool',
  'execution',
  'wait',
  'result',
  'decision',
  'sdk_call',
  'sdk_result',
  // Each stands in for the span of its name.
  'transcript_tool',
  'transcript_execution',
  'transcript_wait',
  // A change of the permission mode, which bears on every call of its session.
  'mode',
] as const;
export type PartKind = (typeof PART_KINDS)[number];

/** What one record says about one call. Null is what it does not say, and `duration_ms` is the part's own. */
export interface Part extends FieldValues {
  kind: PartKind;
  /** Parts of one kind and id are the same part. A span's id; null for an event. */
  id: string | null;
  /** Milliseconds since 1970, to the microsecond. */
  time: number;
  /** An event's `event.sequence`; for a wait or execution span, the `spanTag` of its parent. */
  sequence: number | null;
  origin: Origin;
  success: boolean | null;
  /** Of a `mode`, whose `permission_mode` is the one after it. */
  mode_before: string | null;
  /** Whether the class comes from the command text. */
  is_derived: boolean;
  /** Whether this part would have had an `agent_id` in a subagent. */
  names_agent: boolean;
}

/**
 * A part with what finds its call. It belongs to the call of the tool span `parent` names, if it has one and that
 * span has arrived; else to the call `key` in its record's session; else, for now, to none.
 */
export interface AddressedPart {
  readonly part: Part;
  /** The `tool_use_id`. A tool span or an event without one has `NO_ID_KEY`. */
  readonly key: string | null;
  /** A trace id and a span id, end to end: the parent's, and for a tool span its own. */
  readonly parent: string | null;
  readonly span: string | null;
}

export const NO_ID_KEY = 'span:';
/** Where calls share a key, each is stored under that key, this, and a name of its own. */
export const KEY_SEPARATOR = '\x1f';
export const sharedKeyOf = (key: string): string =>
  key.includes(KEY_SEPARATOR) ? key.slice(0, key.indexOf(KEY_SEPARATOR)) : key;
/** Enough of a span id to tell the calls under one key apart. */
export const spanTag = (id: string | null): number | null => (id === null ? null : Number.parseInt(id.slice(-8), 16));
/** The key of each `mode`. No label is empty, so no call has it. */
export const MODE_KEY = '';

const OWN_NAMES = ['kind', 'id', 'time', 'sequence', 'origin', 'success', 'mode_before', 'is_derived', 'names_agent'];
const NO_PART = blankRows([...OWN_NAMES, ...FIELD_NAMES])() as unknown as Part;

export const emptyPart = (kind: PartKind, id: string | null, time: number, origin: Origin): Part => ({
  ...NO_PART,
  kind,
  id,
  time,
  origin,
  is_derived: false,
  names_agent: false,
});

const compareText = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const content = (part: Part) => JSON.stringify({ ...part, origin: originKey(part.origin) });

/** Orders parts of one kind from earliest to latest. Content breaks ties, so that order of arrival never does. */
export function compareParts(a: Part, b: Part): number {
  return (
    a.time - b.time ||
    compareText(a.id ?? '', b.id ?? '') ||
    (a.sequence ?? -1) - (b.sequence ?? -1) ||
    compareText(content(a), content(b))
  );
}

/** Where `part` already stands among `parts`, or -1. */
export function indexOfPart(parts: readonly Part[], part: Part): number {
  return parts.findIndex(
    (other) =>
      other.kind === part.kind && other.id === part.id && (part.id !== null || compareParts(other, part) === 0),
  );
}

/** Adds a part, commutatively and idempotently: of two sightings the earlier stays. Returns whether `parts` changed. */
export function addPart(parts: Part[], part: Part): boolean {
  const index = indexOfPart(parts, part);
  if (index < 0) parts.push(part);
  else if (compareParts(part, parts[index] as Part) < 0) parts[index] = part;
  else return false;
  return true;
}
