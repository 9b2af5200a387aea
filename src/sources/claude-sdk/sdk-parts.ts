import type { Origin } from '../../calls/origin.ts';
import { type AddressedPart, emptyPart, type Part } from '../../calls/part.ts';
import type { PartDetails } from '../../calls/sdk/join-sdk-parts.ts';
import type { Span } from '../../otlp/records.ts';
import { BASH } from '../../shell/shell-tools.ts';
import { parseSightings, SIGHTINGS } from './sightings.ts';

/** All sightings of a call have this part id, so it keeps only the earliest input and the earliest result. */
const SIGHTING = 'first';

/** The parts in a scrubbed span of the Claude SDK. */
export function sdkPartsOf(span: Span, time: number, origin: Origin): AddressedPart[] {
  const attribute = span.attributes.get(SIGHTINGS);
  const sightings = attribute === undefined ? [] : parseSightings(attribute);
  return sightings.flatMap((sighting, index) => {
    const { id, side, after, cut, tool, intent, report } = sighting;
    const partOf = (kind: Part['kind'], facts: PartDetails): Part => ({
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
