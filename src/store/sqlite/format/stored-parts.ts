import type { Call } from '../../../calls/call.ts';
import { PART_KINDS, type Part, type PartKind } from '../../../calls/part.ts';
import type { Lookups } from './lookup-table.ts';

/** The columns beside the parts, whose values the parts do not repeat. */
export type Beside = Pick<Call, 'time' | 'trace_id' | 'command' | 'facts'>;

/** A text; or 0 for none, and 1 for the same as in the column beside. */
type Text = string | 0 | 1;
type Stored = [
  kind: number,
  id: Text,
  offset: number,
  origin: number,
  flags: number,
  duration: number,
  sequence: number,
  ...Text[],
];

const SUCCEEDED = 1;
const FAILED = 2;
const DERIVED = 4;
const NAMES_AGENT = 8;

const short = (text: string | null, beside: string | null): Text => (text === null ? 0 : text === beside ? 1 : text);
const full = (text: Text | undefined, beside: string | null = null) => (text === 1 ? beside : text || null);

/** Parts as compact JSON: an array each, in a fixed order, without trailing zeros. Times are microseconds from the call's. */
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
        short(part.trace_id, beside.trace_id),
        part.tool_name ?? 0,
        part.decision ?? 0,
        part.source ?? 0,
        part.permission_mode ?? 0,
        part.bash_command_class ?? 0,
        part.bash_argv0 ?? 0,
        short(part.command, beside.command),
        part.agent_id ?? 0,
        part.error_class ?? 0,
        part.classifier_verdict ?? 0,
        part.classifier_category ?? 0,
        part.parent_agent_id ?? 0,
        part.environment ?? 0,
        short(part.facts, beside.facts),
      ];
      while (stored.length > 7 && stored[stored.length - 1] === 0) stored.pop();
      return stored;
    }),
  );
}

export function decodeParts(json: string, beside: Beside, lookups: Lookups): Part[] {
  return (JSON.parse(json) as Stored[]).map((stored) => {
    const [kind, id, offset, origin, flags, duration, sequence] = stored;
    const milliseconds = Math.floor(offset / 1000);
    return {
      kind: PART_KINDS[kind] as PartKind,
      id: full(id),
      time: beside.time + milliseconds + (offset - milliseconds * 1000) / 1000,
      sequence: sequence < 0 ? null : sequence,
      origin: lookups.origins.get(origin),
      trace_id: full(stored[7], beside.trace_id),
      duration_ms: duration < 0 ? null : duration,
      tool_name: full(stored[8]),
      success: flags & (SUCCEEDED | FAILED) ? (flags & SUCCEEDED) !== 0 : null,
      decision: full(stored[9]),
      source: full(stored[10]),
      permission_mode: full(stored[11]),
      bash_command_class: full(stored[12]),
      bash_argv0: full(stored[13]),
      is_derived: (flags & DERIVED) !== 0,
      names_agent: (flags & NAMES_AGENT) !== 0,
      agent_id: full(stored[15]),
      parent_agent_id: full(stored[19]),
      command: full(stored[14], beside.command),
      error_class: full(stored[16]),
      classifier_verdict: full(stored[17]),
      classifier_category: full(stored[18]),
      environment: full(stored[20]),
      facts: full(stored[21], beside.facts),
    };
  });
}
