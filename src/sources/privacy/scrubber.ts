import { LRUCache } from 'lru-cache';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import { type Changes, editRecord, editSource } from '../../otlp/protobuf/edit-record.ts';
import type { OtlpRecord, Source, Value } from '../../otlp/records.ts';
import { maskSecrets } from '../../shell/secrets/mask-secrets.ts';
import { CLAUDE_CODE } from '../claude-code/claude-code.ts';
import { archiveDerived } from '../claude-code/meaning.ts';
import { CLAUDE_SDK } from '../claude-sdk/claude-sdk.ts';
import { condenseMessages } from '../claude-sdk/condense-messages.ts';
import { originOf, USER_ATTRIBUTES } from '../origin-of.ts';
import { type AttributeKind, attributeKinds } from './attribute-kinds.ts';
import { type Privacy, pseudonym } from './privacy.ts';
import { type Keeping, maskValue, scrubValue } from './scrub-values.ts';

/** Drops content, masks secrets and replaces personal ids. Scrubbing a scrubbed record changes nothing. */
export class Scrubber {
  readonly #privacy: Privacy;
  readonly #withCommands: Keeping;
  readonly #withoutCommands: Keeping;
  #lastSource: { sent: Source; scrubbed: Source } | undefined;

  constructor(privacy: Privacy) {
    const { keepContent, keepAttributes = [], pseudonymKey } = privacy;
    const pseudonyms = new LRUCache<string, string>({
      max: 20_000,
      memoMethod: (id) => pseudonym(id, pseudonymKey ?? ''),
    });
    this.#privacy = privacy;
    this.#withCommands = {
      content: keepContent,
      commands: true,
      isOwn: (key) =>
        keepAttributes.some((name) => (name.endsWith('*') ? key.startsWith(name.slice(0, -1)) : key === name)),
      pseudonym: pseudonymKey ? (id) => pseudonyms.memo(id) : null,
    };
    this.#withoutCommands = { ...this.#withCommands, commands: false };
  }

  /** Returns `sent` itself if there was nothing to change. `name` is its `recordName`. */
  scrub(sent: OtlpRecord, name: string): OtlpRecord {
    const source = this.#scrubSource(sent.source);
    const record = source === sent.source ? sent : { ...sent, source };
    const { commands, keepContent } = this.#privacy;
    const keepsCommand =
      typeof commands === 'boolean' ? commands : commands.includes(originOf(record).repository ?? '');
    const keeping = keepsCommand ? this.#withCommands : this.#withoutCommands;
    let attributes = changesTo(record.attributes, keeping, source.resource);
    if (attributes) archiveDerived(record.attributes, keepsCommand, attributes);

    if (record.signal === 'traces') {
      if (name.startsWith(CLAUDE_SDK)) attributes = condenseMessages(record.attributes, keeping, attributes);
      const nested = record.nested.map((each) => changesTo(each, keeping));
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

  /** A resource holds the sender's own labels. */
  #scrubSource(sent: Source): Source {
    if (this.#lastSource?.sent !== sent) {
      const resource = changesTo(sent.resource, { ...this.#withCommands, isOwn: () => true });
      const scope = changesTo(sent.scope, this.#withoutCommands);
      this.#lastSource = { sent, scrubbed: resource || scope ? editSource(sent, resource, scope) : sent };
    }
    return this.#lastSource.scrubbed;
  }
}

/** The client repeats the attributes of its `resource` on each record. */
function changesTo(attributes: Attributes, keeping: Keeping, resource?: Attributes): Changes | undefined {
  const { keys } = attributes;
  const kinds = attributeKinds(keys);
  let changes: Changes | undefined;
  for (let index = 0; index < keys.length; index++) {
    const kind = kinds[index] as AttributeKind;
    const key = keys[index] as string;
    // Most values are seen to be harmless without being built.
    const isName = kind === 'id' || (kind === 'personal' && !keeping.pseudonym && USER_ATTRIBUTES.includes(key));
    if (isName ? attributes.isScalarAt(index) : (kind === 'unknown' || kind === 'label') && attributes.isWordAt(index))
      continue;
    const value = attributes.at(index);
    const scrubbed = scrubValue(kind, key, value, keeping, attributes);
    const mayRepeat = kind === 'unknown' || (kind === 'personal' && !keeping.pseudonym);
    if (scrubbed === value || (mayRepeat && value === resource?.get(key))) continue;
    // Of a repeated key the first counts, and the change removes the others.
    const isFirst = keys.indexOf(key) === index;
    changes ??= new Map();
    changes.set(key, isFirst ? scrubbed : scrubValue(kind, key, attributes.get(key) as Value, keeping, attributes));
  }
  return changes;
}
