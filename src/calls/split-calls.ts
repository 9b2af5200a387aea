import { compareParts, NO_ID_KEY, type Part, type PartKind, spanTag } from './part.ts';

// Some gateways give every call the same `tool_use_id`, and old clients send none. Such calls are told apart by their
// spans, and by time.

/** The records of one call are stamped some milliseconds apart. */
const SLACK_MS = 2000;
/** A call has one of each. */
const SINGLE_KINDS: readonly PartKind[] = ['tool', 'execution', 'result', 'decision', 'transcript_tool'];

const isOfTranscript = ({ kind }: Part) => kind.startsWith('transcript_');
/** Equal for the sightings of one span or event, and for the parts of a transcript's call, finished or not. */
const nameOf = ({ id, kind, time, sequence, tool_name }: Part) =>
  id?.replace(/:ended$/, '') ?? `${kind} ${time} ${sequence} ${tool_name}`;
const endOf = ({ time, duration_ms }: Part) => time + (duration_ms ?? 0);
const inOrder = (a: Part, b: Part) =>
  a.time - b.time || (a.sequence ?? -1) - (b.sequence ?? -1) || a.kind.localeCompare(b.kind) || compareParts(a, b);

/** Whether the parts under a key are those of one call. Fewer of them would be too. */
export function isOneCall(key: string, parts: readonly Part[]): boolean {
  if (key.startsWith(NO_ID_KEY)) return false;
  const firsts: Part[] = [];
  return parts.every((part) => {
    const kind = SINGLE_KINDS.indexOf(part.kind);
    if (kind < 0) return true;
    const first = firsts[kind] ?? part;
    firsts[kind] = first;
    return part === first || nameOf(part) === nameOf(first);
  });
}

/** The parts of one call, so far. */
class Draft {
  readonly parts: Part[];
  readonly start: number;

  constructor(parts: Part[]) {
    this.parts = parts;
    this.start = (this.of('tool') ?? (parts[0] as Part)).time;
  }

  of(kind: PartKind): Part | undefined {
    return this.parts.findLast((part) => part.kind === kind);
  }

  /** Unknown while the call may still be running. */
  get end(): number | undefined {
    const last = this.of('tool') ?? this.of('execution');
    if (last) return endOf(last);
    const refusal = this.parts.find(({ decision }) => decision === 'reject');
    return this.of('result')?.time ?? (refusal && endOf(refusal));
  }

  /** How far a part lies from where this call would have it, or undefined if it cannot be of this call. */
  distanceTo(part: Part): number | undefined {
    const { end } = this;
    const isOther = (own: Part) =>
      own.kind === part.kind ||
      (own.origin.user !== part.origin.user &&
        own.origin.user !== null &&
        part.origin.user !== null &&
        !isOfTranscript(part)) ||
      (own.tool_name !== null &&
        part.tool_name !== null &&
        own.tool_name !== part.tool_name &&
        !part.tool_name.startsWith('mcp_')) ||
      (part.kind === 'result' && own.decision === 'reject' && part.decision !== 'reject');
    if (this.parts.some(isOther)) return undefined;
    if (part.kind === 'transcript_tool')
      return Math.abs(part.duration_ms === null ? part.time - this.start : endOf(part) - (end ?? this.start));
    if (part.kind === 'result')
      return Math.abs(end === undefined ? part.time - (part.duration_ms ?? 0) - this.#decided : part.time - end);
    return this.parts.some(({ id }) => id !== null) ? Math.abs(part.time - this.#decided) : undefined;
  }

  get #decided(): number {
    const wait = this.of('wait');
    return wait ? endOf(wait) : ((this.of('decision') ?? this.of('execution'))?.time ?? this.start);
  }
}

function bundled(parts: readonly Part[], keyOf: (part: Part) => string): Part[][] {
  const bundles = new Map<string, Part[]>();
  for (const part of parts) bundles.get(keyOf(part))?.push(part) ?? bundles.set(keyOf(part), [part]);
  return [...bundles.values()];
}

/** Gives each bundle, in order, to the nearest call that was under way and lacks it, or else makes it a call. */
function attach(calls: Draft[], bundles: readonly Part[][], mainOf: (bundle: Part[]) => Part): void {
  const ahead = calls.toSorted((a, b) => b.start - a.start);
  let open: Draft[] = [];
  for (const bundle of bundles) {
    const main = mainOf(bundle);
    // A transcript's call begins when the model asks for it, which may be long before its turn.
    const until = (isOfTranscript(main) ? endOf(main) : main.time) + SLACK_MS;
    while ((ahead.at(-1)?.start ?? Infinity) <= until) open.push(ahead.pop() as Draft);
    open = open.filter(({ end }) => (end ?? Infinity) + SLACK_MS >= main.time);
    let nearest: { call: Draft; distance: number } | undefined;
    for (const call of open) {
      const distance = call.start <= until ? call.distanceTo(main) : undefined;
      if (distance !== undefined && distance < (nearest?.distance ?? Infinity)) nearest = { call, distance };
    }
    if (nearest) nearest.call.parts.push(...bundle);
    else {
      calls.push(new Draft(bundle));
      if (!isOfTranscript(main)) open.push(calls.at(-1) as Draft);
    }
  }
}

/** Sorts distinct parts that share a key into calls: spans by their tool span, then events and transcripts by time. */
export function splitCalls(parts: readonly Part[]): Part[][] {
  const sorted = parts.toSorted(inOrder);
  const spans = sorted.filter((part) => part.id !== null && !isOfTranscript(part));
  const calls = bundled(
    spans,
    ({ kind, trace_id, id, sequence }) => `${trace_id} ${kind === 'tool' ? spanTag(id) : sequence}`,
  ).map((family) => new Draft(family));
  const events = bundled(
    sorted.filter(({ id }) => id === null),
    nameOf,
  );
  attach(calls, events, ([event]) => event as Part);
  const rows = bundled(sorted.filter(isOfTranscript), nameOf);
  attach(calls, rows, (row) => row.findLast(({ kind }) => kind === 'transcript_tool') ?? (row[0] as Part));
  return calls.map((call) => call.parts);
}

/** The part that gives a call its time. */
export const firstPartOf = (parts: readonly Part[]): Part =>
  parts.findLast(({ kind }) => kind === 'tool') ??
  parts.findLast(({ kind }) => kind === 'transcript_tool') ??
  (parts.toSorted(inOrder)[0] as Part);
