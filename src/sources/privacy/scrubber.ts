import { LRUCache } from 'lru-cache';
import { originOf } from '../../calls/origin.ts';
import { remembered } from '../../calls/remembered.ts';
import { LIMITS } from '../../otlp/limits.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import { type Changes, editRecord, editSource } from '../../otlp/protobuf/edit-record.ts';
import type { OtlpRecord, Source, Value } from '../../otlp/records.ts';
import { classify } from '../../shell/classify.ts';
import { MASK, maskSecrets } from '../../shell/secrets/mask-secrets.ts';
import { namesASecret } from '../../shell/secrets/secret-names.ts';
import {
  commandOf,
  DERIVED_CLASS,
  DERIVED_PROGRAM,
  jsonIn,
  maskCommand,
  toolParameters,
} from '../claude-code/command-text.ts';
import { condenseMessages } from '../claude-sdk/condense-messages.ts';
import { asText } from '../coerce.ts';
import { CLAUDE_CODE, CLAUDE_SDK } from '../record-name.ts';
import { type AttributeKind, attributeKinds } from './attribute-kinds.ts';
import { type Privacy, pseudonym } from './privacy.ts';

/** Beside the command, the keys of `tool_parameters` that name things and hold no free text. */
const NAMING_PARAMETERS = new Set([
  'mcp_server_name',
  'mcp_tool_name',
  'skill_name',
  'subagent_type',
  'timeout',
  'dangerouslyDisableSandbox',
  'git_commit_id',
]);

/** Drops content, masks secrets and replaces personal ids. Scrubbing a scrubbed record changes nothing. */
export class Scrubber {
  readonly #privacy: Privacy;
  readonly #pseudonyms: LRUCache<string, string>;
  #lastSource: { sent: Source; scrubbed: Source } | undefined;

  constructor(privacy: Privacy) {
    this.#privacy = privacy;
    this.#pseudonyms = new LRUCache({ max: 20_000, memoMethod: (id) => pseudonym(id, privacy.pseudonymKey ?? '') });
  }

  /** Returns `sent` itself if there was nothing to change. `name` is its `recordName`. */
  scrub(sent: OtlpRecord, name: string): OtlpRecord {
    const source = this.#scrubSource(sent.source);
    const record = source === sent.source ? sent : { ...sent, source };
    const { commands, keepContent } = this.#privacy;
    const keepsCommand =
      typeof commands === 'boolean' ? commands : commands.includes(originOf(record).repository ?? '');
    let attributes = this.#changes(record.attributes, keepsCommand);
    if (attributes && !keepsCommand) attributes = withDerivedClass(attributes, record.attributes);

    if (record.signal === 'traces') {
      if (name.startsWith(CLAUDE_SDK)) attributes = condenseMessages(record.attributes, keepsCommand, attributes);
      const nested = record.nested.map((each) => this.#changes(each, keepsCommand));
      const message = keepContent ? maskSecrets(record.statusMessage) : '';
      const statusMessage = message === record.statusMessage ? undefined : message;
      const isChanged = attributes || statusMessage !== undefined || nested.some(Boolean);
      return isChanged ? editRecord(record, { attributes, nested, statusMessage }) : record;
    }
    let body: Value | undefined;
    if (record.signal === 'logs' && record.body !== null && record.body !== CLAUDE_CODE + name) {
      body = keepContent ? maskValue(record.body) : CLAUDE_CODE + name;
    }
    return attributes || body !== undefined ? editRecord(record, { attributes, body }) : record;
  }

  /** A resource holds the sender's own labels, so nothing in it is dropped as content. */
  #scrubSource(sent: Source): Source {
    if (this.#lastSource?.sent !== sent) {
      const resource = this.#changes(sent.resource, true, (kind) => (kind === 'content' ? 'maskable' : kind));
      const scope = this.#changes(sent.scope, false);
      this.#lastSource = { sent, scrubbed: resource || scope ? editSource(sent, resource, scope) : sent };
    }
    return this.#lastSource.scrubbed;
  }

  #changes(
    attributes: Attributes,
    keepsCommand: boolean,
    treat?: (kind: AttributeKind) => AttributeKind,
  ): Changes | undefined {
    const { keys } = attributes;
    const kinds = attributeKinds(keys);
    let changes: Changes | undefined;
    for (let index = 0; index < keys.length; index++) {
      const kind = kinds[index] as AttributeKind;
      if (kind === 'plain' || kind === 'derived' || (kind === 'personal' && !this.#privacy.pseudonymKey)) continue;
      const key = keys[index] as string;
      // Of a repeated key the first counts, and the change below removes the others.
      const first = keys.indexOf(key);
      const value = attributes.at(first);
      const scrubbed = this.#scrubValue(treat?.(kind) ?? kind, value, keepsCommand);
      if (scrubbed === value && first === index) continue;
      changes ??= new Map();
      changes.set(key, scrubbed);
    }
    return changes;
  }

  #scrubValue(kind: AttributeKind, value: Value, keepsCommand: boolean): Value | undefined {
    const { keepContent } = this.#privacy;
    if (value === null || value === '') return value;
    if (kind === 'personal') return this.#pseudonyms.memo(asText(value) as string);
    if (typeof value === 'number' || typeof value === 'boolean') return value;
    if (kind === 'secret') return value === 'true' || value === 'false' ? value : MASK;
    if (kind === 'maskable') return typeof value === 'string' ? maskText(value) : maskValue(value);
    if (kind === 'command') return keepsCommand ? maskCommand(value) : undefined;
    if (kind === 'parameters') return scrubParameters(value, keepsCommand, keepContent);
    return keepContent && (kind === 'content' || keepsCommand) ? maskValue(value) : undefined;
  }
}

function withDerivedClass(changes: Changes, attributes: Attributes): Changes {
  const command = attributes.keys.includes('bash_command_class') ? null : commandOf(attributes);
  if (command === null) return changes;
  const { commandClass, program } = classify(command);
  return changes.set(DERIVED_CLASS, commandClass).set(DERIVED_PROGRAM, program);
}

function scrubParameters(value: Value, keepsCommand: boolean, keepContent: boolean): string | undefined {
  const kept: [string, Value | undefined][] = [];
  for (const [key, each] of Object.entries(toolParameters(value) ?? {})) {
    if (key === 'full_command') {
      if (keepsCommand) kept.push([key, maskCommand(each)]);
    } else if (NAMING_PARAMETERS.has(key) || (keepContent && keepsCommand)) kept.push([key, maskValue(each)]);
  }
  return kept.length > 0 ? JSON.stringify(Object.fromEntries(kept)) : undefined;
}

const maskText = remembered((text) => maskValue(text));

/** Masks every text in a value. JSON in a text is opened first, because its escapes would hide a secret. */
function maskValue(value: Value, depth = 0): Value {
  if (typeof value === 'string') {
    const inner = depth === 0 && /^[[{]/.test(value) ? jsonIn(value) : undefined;
    return maskSecrets(inner === undefined ? value : JSON.stringify(maskValue(inner, 1)));
  }
  if (typeof value !== 'object' || value === null) return value;
  if (depth > LIMITS.nesting) return null;
  if (Array.isArray(value)) return value.map((each) => maskValue(each, depth + 1));
  const maskNamed = (key: string, each: Value) =>
    typeof each === 'string' && each !== '' && namesASecret(key) ? MASK : maskValue(each, depth + 1);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, maskNamed(key, each)]));
}
