import { BASH, type Call, emptyCall } from '../../calls/call.ts';
import type { Origin } from '../../calls/origin.ts';
import { type AddressedPart, emptyPart, type Part } from '../../calls/part.ts';
import type { Span } from '../../otlp/records.ts';
import type { Facts } from './facts.ts';
import { settle } from './settle.ts';
import { parseSightings, SIGHTINGS, type Sighting } from './sightings.ts';

type PartFacts = Pick<Sighting, 'after' | 'cut' | 'intent' | 'report'>;

/** All sightings of a call have this part id, so it keeps only the earliest input and the earliest result. */
const SIGHTING = 'first';

export const isSdkPart = ({ kind }: Part): boolean => kind === 'sdk_call' || kind === 'sdk_result';

/** The parts in a scrubbed span of the Claude SDK. */
export function sdkPartsOf(span: Span, time: number, origin: Origin): AddressedPart[] {
  const attribute = span.attributes.get(SIGHTINGS);
  const sightings = attribute === undefined ? [] : parseSightings(attribute);
  return sightings.flatMap((sighting, index) => {
    const { id, side, after, cut, tool, intent, report } = sighting;
    const partOf = (kind: Part['kind'], facts: PartFacts): Part => ({
      ...emptyPart(kind, SIGHTING, time, origin),
      // Of two requests in one millisecond, the earlier has fewer calls after this one.
      sequence: sightings.length - index + (cut ? 1_000_000 : 0),
      trace_id: span.traceId,
      environment: side,
      facts: JSON.stringify({ after, cut, ...facts }),
    });
    const parts = report ? [partOf('sdk_result', { report })] : [];
    if (intent) {
      parts.push({
        ...partOf('sdk_call', { intent }),
        // `Bash` means Claude Code's tool in every figure.
        tool_name: tool === BASH ? 'bash' : (tool ?? null),
        command: sighting.command ?? null,
        bash_command_class: sighting.commandClass ?? null,
        bash_argv0: sighting.program ?? null,
      });
    }
    return parts.map((part) => ({ part, key: id, parent: null, span: null }));
  });
}

/** One call of the Claude SDK from its input, its result, or both. Spans say nothing of permission or duration. */
export function joinSdkParts(parts: readonly Part[]): Call {
  const result = parts.find(({ kind }) => kind === 'sdk_result');
  const first = (parts.find(({ kind }) => kind === 'sdk_call') ?? result) as Part;
  const factsOf = (part: Part | undefined): PartFacts => JSON.parse(part?.facts ?? '{}');
  const { after, cut, intent = { effects: [] } } = factsOf(first);
  const { succeeded, errorClass, effects, missing } = settle(intent, factsOf(result).report);
  const facts: Facts = { after, cut, effects, missing, scripts: intent.scripts, opaque: intent.opaque };
  const empty = emptyCall(Math.floor(first.time), first.origin);
  return {
    ...empty,
    traits: {
      ...empty.traits,
      tool_name: first.tool_name,
      bash_command_class: first.bash_command_class,
      bash_argv0: first.bash_argv0,
      class_source: first.bash_command_class && 'derived',
      environment: first.environment,
      outcome: succeeded === null ? null : succeeded ? 'succeeded' : 'failed',
      error_class: errorClass,
      seen_in: 'spans',
    },
    trace_id: first.trace_id,
    command: first.command,
    facts: JSON.stringify(facts),
  };
}
