import {
  type Intent,
  LACKS,
  MAX_COMPLAINTS,
  MAX_EFFECTS,
  MAX_SUBJECT_LENGTH,
  type Report,
  type Side,
  VERBS,
} from '../../calls/sdk/effects.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { Value } from '../../otlp/records.ts';
import { BadRecord } from '../../otlp/rejections.ts';
import { isObject, parseJson } from './read-messages.ts';

/** Archived in place of a request's messages: its sightings, as JSON. Absent if the span came without content. */
export const SIGHTINGS = 'toolscope.sdk_calls';
/** True if the messages were there but were no JSON, as when an attribute limit has cut them short. */
export const UNREADABLE = 'toolscope.sdk_unreadable';

/** The name of the span that has messages in content mode. */
export const SDK_REQUEST = 'anthropic.messages.create';

/** What a scrubbed request had for messages when it was sent. */
export function contentOf({ keys }: Attributes): 'absent' | 'unreadable' | 'read' {
  return keys.includes(UNREADABLE) ? 'unreadable' : keys.includes(SIGHTINGS) ? 'read' : 'absent';
}

/** What one request shows of one call: its input, its result, or both. */
export interface Sighting {
  readonly id: string;
  readonly side: Side;
  /** The call before it in the conversation. */
  readonly after?: string | undefined;
  /** What came before it was cut from the history. */
  readonly cut?: boolean | undefined;
  readonly tool?: string | undefined;
  readonly command?: string | undefined;
  readonly commandClass?: string | undefined;
  readonly program?: string | undefined;
  readonly intent?: Intent | undefined;
  readonly report?: Report | undefined;
}

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === 'string';
const isLabel: Check = (value) => typeof value === 'string' && value !== '' && value.length <= 200;
const oneOf = (choices: readonly unknown[]) => (value: unknown) => choices.includes(value);
/** Masking may lengthen a subject. */
const isSubject: Check = (value) => typeof value === 'string' && value.length <= 10 * MAX_SUBJECT_LENGTH;
const listOf =
  (check: Check, most = Number.POSITIVE_INFINITY) =>
  (value: unknown) =>
    Array.isArray(value) && value.length <= most && value.every(check);
const pairOf = (first: Check, second: Check) => (value: unknown) =>
  Array.isArray(value) && value.length === 2 && first(value[0]) && second(value[1]);
/** Any field that is not listed must be a flag, so that no text gets past the scrubber in it. */
const shape = (required: readonly string[], fields: Readonly<Record<string, Check>>) => (value: unknown) =>
  isObject(value) &&
  required.every((key) => key in value) &&
  Object.entries(value).every(([key, each]) => (Object.hasOwn(fields, key) ? fields[key]?.(each) : each === true));

const isEffects = listOf(pairOf(oneOf(VERBS), isSubject), MAX_EFFECTS);
const isSightings = listOf(
  shape(['id', 'side'], {
    id: isLabel,
    side: oneOf(['sandbox', 'client']),
    after: isLabel,
    tool: isLabel,
    command: isText,
    commandClass: isLabel,
    program: isLabel,
    intent: shape(['effects'], { effects: isEffects, scripts: listOf(pairOf(isSubject, isEffects), MAX_EFFECTS) }),
    report: shape([], {
      exit: Number.isInteger,
      error: isLabel,
      complaints: listOf(shape(['lack', 'subject'], { lack: oneOf(LACKS), subject: isSubject }), MAX_COMPLAINTS),
      announced: isEffects,
    }),
  }),
);

/** The attribute comes back through `import`, and anyone can send one, so its form is checked. Throws `BadRecord`. */
export function parseSightings(attribute: Value): Sighting[] {
  const sightings = typeof attribute === 'string' ? parseJson(attribute) : undefined;
  if (!isSightings(sightings)) throw new BadRecord(`${SIGHTINGS} is not in the form that toolscope writes`);
  return sightings as Sighting[];
}
