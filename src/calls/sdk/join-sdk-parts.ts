import { type Call, emptyCall } from '../call.ts';
import type { Part } from '../part.ts';
import type { Intent, Report, SdkDetails } from './effects.ts';
import { settle } from './settle.ts';

/** A part's `facts`. */
export type PartDetails = Partial<Pick<SdkDetails, 'after' | 'cut'>> & { intent?: Intent; report?: Report };

export const isSdkPart = ({ kind }: Part): boolean => kind === 'sdk_call' || kind === 'sdk_result';

/** One call of the Claude SDK from its input, its result, or both. Spans say nothing of permission or duration. */
export function joinSdkParts(parts: readonly Part[]): Call {
  const result = parts.find(({ kind }) => kind === 'sdk_result');
  const first = (parts.find(({ kind }) => kind === 'sdk_call') ?? result) as Part;
  const factsOf = (part: Part | undefined): PartDetails => JSON.parse(part?.facts ?? '{}');
  const { after, cut, intent = { effects: [] } } = factsOf(first);
  const { succeeded, errorClass, effects, missing } = settle(intent, factsOf(result).report);
  const facts: SdkDetails = { after, cut, effects, missing, scripts: intent.scripts, opaque: intent.opaque };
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
