import { RECORD_LIMITS, TRUNCATED } from '../../calls/limits.ts';
import { remembered } from '../../calls/remembered.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { Value } from '../../otlp/records.ts';
import { maskSecrets } from '../../shell/secrets/mask-secrets.ts';

/** Where the command is dropped, the class derived from it is archived in its place. */
export const DERIVED_CLASS = 'toolscope.bash_command_class';
export const DERIVED_PROGRAM = 'toolscope.bash_argv0';

/** The value in a JSON text, or undefined if the text is something else. */
export function jsonIn(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The object in an event's `tool_parameters`, which is JSON text. */
export function toolParameters(value: Value | undefined): Readonly<Record<string, Value>> | null {
  const parsed = typeof value === 'string' ? jsonIn(value) : value;
  return typeof parsed === 'object' && !Array.isArray(parsed) ? (parsed as Record<string, Value> | null) : null;
}

const maskAndCut = remembered((value) => {
  // The mark of a cut stays, even where the cut fell in what looks like a secret.
  const mark = value.endsWith(TRUNCATED) ? TRUNCATED : '';
  const masked = maskSecrets(value.slice(0, value.length - mark.length)) + mark;
  if (masked.length <= RECORD_LIMITS.command) return masked;
  return masked.slice(0, RECORD_LIMITS.command - TRUNCATED.length) + TRUNCATED;
});

export const maskCommand = (value: Value): string | undefined =>
  typeof value === 'string' ? maskAndCut(value) : undefined;

export function commandOf(attributes: Attributes): string | null {
  const command = attributes.get('full_command') ?? toolParameters(attributes.get('tool_parameters'))?.full_command;
  return typeof command === 'string' && command !== '' ? command : null;
}
