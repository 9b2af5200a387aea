import { RECORD_LIMITS } from '../../calls/limits.ts';
import { remembered } from '../../calls/remembered.ts';
import { LIMITS } from '../../otlp/limits.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { Value } from '../../otlp/records.ts';
import { MASK, maskSecrets } from '../../shell/secrets/mask-secrets.ts';
import { namesASecret } from '../../shell/secrets/secret-names.ts';
import { POWERSHELL } from '../../shell/shell-tools.ts';
import { maskCommand, withoutDocuments } from '../claude-code/command-text.ts';
import { detailsIn, hostOf, isBuiltIn, isShell, jsonIn, subjectKeyOf } from '../claude-code/tool-input.ts';
import { asText } from '../coerce.ts';
import { type AttributeKind, attributeKind, isLabel } from './attribute-kinds.ts';

/** What the privacy settings come to for one list of attributes. */
export interface Keeping {
  readonly content: boolean;
  readonly commands: boolean;
  /** Whether an attribute is the sender's own label, so that its text is no content. */
  readonly isOwn: (key: string) => boolean;
  readonly pseudonym: ((id: string) => string) | null;
}

const EMAIL = /^[^\s@/:]+@[^\s@/:]+\.\p{L}{2,}$/u;

/** What is kept of one of `attributes`, or of an entry in its value. Undefined drops it; unchanged, it is `value` itself. */
export function scrubValue(
  kind: AttributeKind,
  key: string,
  value: Value,
  keeping: Keeping,
  attributes: Attributes,
): Value | undefined {
  if (kind === 'content' && !isLabel(key) && !keeping.content && !keeping.isOwn(key)) return undefined;
  if (value === null || value === '' || typeof value === 'boolean') return value;
  if (kind === 'personal' && keeping.pseudonym) return keeping.pseudonym(asText(value) as string);
  if (typeof value === 'number') return kind === 'secret' && /pass(?:word|wd)|secret$/i.test(key) ? MASK : value;
  switch (kind) {
    case 'secret':
      return value === 'true' || value === 'false' ? value : MASK;
    case 'command':
      return scrubCommand(value, keeping, attributes);
    case 'subject':
      return keeping.commands ? scrubSubject(value) : undefined;
    case 'parameters':
      return scrubDetails(key === 'tool_input', value, keeping, attributes);
    case 'input':
      return keeping.content && keeping.commands ? maskValue(value) : undefined;
    case 'content':
      return keeping.content || keeping.isOwn(key) ? maskValue(value) : undefined;
  }
  if (typeof value === 'object')
    return scrubNested(value, keeping.isOwn(key) ? withContent(keeping) : keeping, attributes);
  if (kind === 'personal' && isProse(key, value) && !keeping.content && !keeping.isOwn(key)) return undefined;
  if (kind !== 'unknown') return kind === 'id' || kind === 'condensed' ? value : maskText(value);
  if (keeping.pseudonym && EMAIL.test(value)) return keeping.pseudonym(value);
  return keeping.content || keeping.isOwn(key) ? maskText(value) : (maskedLabel(value) ?? undefined);
}

/** As in `user.question`. A person's name or id may have spaces too. */
const isProse = (key: string, text: string) =>
  !isLabel(text) && !EMAIL.test(text) && !/(?:name|id|owner|user)$/i.test(key);
const withContent = (keeping: Keeping): Keeping => ({ ...keeping, content: true });
const maskText = remembered((text) => maskValue(text));
const maskedLabel = remembered((text) => {
  const masked = isLabel(text) ? maskSecrets(text) : null;
  return masked !== null && isLabel(masked) ? masked : null;
});

/** The entries of a map are judged by their own names, and the items of a list as unknown. */
function scrubNested(value: NonNullable<Value & object>, keeping: Keeping, attributes: Attributes): Value {
  const scrubbed = Array.isArray(value)
    ? maskArguments(value)
        .map((each) => scrubValue('unknown', '', each, keeping, attributes))
        .filter((each) => each !== undefined)
    : Object.fromEntries(
        Object.entries(value).flatMap(([key, each]) => {
          const name = keeping.content ? maskSecrets(key) : maskedLabel(key);
          const kind = attributeKind(key);
          const inner = KNOWN_ONLY_AT_THE_TOP.has(kind) ? 'unknown' : kind;
          const kept = name === null ? undefined : scrubValue(inner, key, each, keeping, attributes);
          return kept === undefined ? [] : [[name, kept]];
        }),
      );
  return JSON.stringify(scrubbed) === JSON.stringify(value) ? value : scrubbed;
}

const isSecretOption = (value: Value | undefined) =>
  typeof value === 'string' && /^-[\w-]+$/.test(value) && namesASecret(value);

/** A list may be a command's arguments, as in `["--password", "…"]`. */
const maskArguments = (items: readonly Value[]) =>
  items.map((each, index) => (isSecretOption(items[index - 1]) ? MASK : each));

const KNOWN_ONLY_AT_THE_TOP = new Set<AttributeKind>(['id', 'label', 'derived', 'condensed']);

function scrubCommand(value: Value, keeping: Keeping, attributes: Attributes): string | undefined {
  if (typeof value !== 'string' || !keeping.commands) return undefined;
  if (keeping.content) return maskCommand(value);
  return maskCommand(withoutDocuments(value, attributes.get('tool_name') === POWERSHELL));
}

const scrubSubject = (value: Value) =>
  typeof value === 'string' && value.length <= RECORD_LIMITS.subject ? maskText(value) : undefined;

/** Figures are grouped by these, so they stay where command text goes. */
const NAMING_PARAMETERS = new Set(['mcp_server_name', 'mcp_tool_name']);
const FLAGS = new Set(['timeout', 'dangerouslyDisableSandbox', 'run_in_background']);

/** Of `tool_parameters` or `tool_input`, the keys that say what a call acted on and how it ran. */
function scrubDetails(isInput: boolean, value: Value, keeping: Keeping, attributes: Attributes): Value | undefined {
  const keepsAll = keeping.content && keeping.commands;
  if (isInput && keepsAll) return maskValue(value);
  const tool = isInput ? attributes.get('tool_name') : undefined;
  if (isInput && !isBuiltIn(tool)) return undefined;

  const scrubDetail = (key: string, each: Value): Value | undefined => {
    if (FLAGS.has(key)) return typeof each === 'boolean' || (!isInput && typeof each === 'number') ? each : undefined;
    if (!isInput) {
      if (key === 'full_command') return scrubCommand(each, keeping, attributes);
      if (NAMING_PARAMETERS.has(key)) return scrubSubject(each);
      if (key === 'git_commit_id' || attributeKind(key) === 'subject')
        return keeping.commands ? scrubSubject(each) : undefined;
      if (!keepsAll) return undefined;
      return namesASecret(key) ? MASK : maskValue(each);
    }
    if (key === 'command' && isShell(tool)) {
      const isElsewhere =
        (attributes.get('full_command') ?? detailsIn(attributes.get('tool_parameters')).full_command) !== undefined;
      return isElsewhere ? undefined : scrubCommand(each, keeping, attributes);
    }
    if (key !== subjectKeyOf(tool) || !keeping.commands) return undefined;
    if (key !== 'url') return scrubSubject(each);
    const host = hostOf(String(each));
    return host === null ? undefined : scrubSubject(`https://${host}`);
  };

  let kept: Record<string, Value> | undefined;
  const details = detailsIn(value);
  for (const key of Object.keys(details)) {
    const scrubbed = scrubDetail(key, details[key] as Value);
    if (scrubbed === undefined) continue;
    kept ??= {};
    kept[key] = scrubbed;
  }
  return kept && JSON.stringify(kept);
}

/** Masks every text in a value. JSON in a text is opened first, because its escapes would hide a secret. */
export function maskValue(value: Value, depth = 0): Value {
  if (typeof value === 'string') {
    const inner = depth === 0 && /^[[{]/.test(value) ? jsonIn(value) : undefined;
    return maskSecrets(inner === undefined ? value : JSON.stringify(maskValue(inner, 1)));
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth > LIMITS.nesting) return null;
  if (Array.isArray(value)) return maskArguments(value).map((each) => maskValue(each, depth + 1));
  const maskNamed = (key: string, each: Value) =>
    typeof each === 'string' && each !== '' && namesASecret(key) ? MASK : maskValue(each, depth + 1);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, maskNamed(key, each)]));
}
