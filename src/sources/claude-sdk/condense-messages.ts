import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Report, Side } from '../../calls/sdk/effects.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { Changes } from '../../otlp/protobuf/edit-record.ts';
import { BadRecord } from '../../otlp/rejections.ts';
import { classify } from '../../shell/classify.ts';
import { maskSecrets } from '../../shell/secrets/mask-secrets.ts';
import { maskCommand, withoutDocuments } from '../claude-code/command-text.ts';
import { truth } from '../coerce.ts';
import type { Keeping } from '../privacy/scrub-values.ts';
import { readInput } from './input/read-input.ts';
import { readOutput } from './output/read-output.ts';
import { isObject, readMessages, type ToolPart } from './read-messages.ts';
import { parseSightings, SIGHTINGS, type Sighting, UNREADABLE } from './sightings.ts';

type Asked = Pick<Sighting, 'command' | 'commandClass' | 'program' | 'intent'>;

const MESSAGES = ['gen_ai.input.messages', 'gen_ai.output.messages'];

// Each request repeats the history, so nearly every input and result has been read before.
const remembered = { maxSize: 8_000_000, sizeCalculation: (value: object) => JSON.stringify(value).length + 200 };
const inputs = new LRUCache<string, Asked>(remembered);
const reports = new LRUCache<string, Report>(remembered);

/** Adds to `changes` the masked facts that stand in for an SDK span's messages. SdkDetails that it already has stay. */
export function condenseMessages(
  attributes: Attributes,
  { commands: keepsCommand, content: keepsContent }: Keeping,
  changes?: Changes,
): Changes | undefined {
  const kept = attributes.get(SIGHTINGS);
  const write = (sightings: readonly Sighting[], mask: (text: string) => string) =>
    JSON.stringify(sightings, (key, value) => {
      if (key === 'command' && !keepsCommand) return undefined;
      return typeof value === 'string'
        ? mask(key === 'command' && !keepsContent ? withoutDocuments(value) : value)
        : value;
    });
  if (kept !== undefined) {
    const scrubbed = write(parseSightings(kept), maskSecrets);
    const isRepeated = attributes.keys.indexOf(SIGHTINGS) !== attributes.keys.lastIndexOf(SIGHTINGS);
    return scrubbed !== kept || isRepeated ? new Map(changes).set(SIGHTINGS, scrubbed) : changes;
  }
  const sent = MESSAGES.map((key) => attributes.get(key)).filter((value) => value !== undefined);
  if (sent.length === 0) return changes;
  const read = sent.map(readMessages);
  const isUnreadable = read.includes(undefined);
  const isCut = isUnreadable || truth(attributes.get('anthropic.content.truncated')) === true;
  const parts = read.flatMap((each) => each ?? []);
  const sightings = write(sightingsIn(parts, isCut), String);
  return new Map(changes).set(SIGHTINGS, sightings).set(UNREADABLE, isUnreadable || undefined);
}

function sightingsIn(parts: readonly ToolPart[], isCut: boolean): Sighting[] {
  const sightings = new Map<string, Sighting>();
  let last: string | undefined;
  for (const part of parts) {
    const id = maskSecrets(part.id);
    const known = sightings.get(id);
    const side = known?.side ?? sideOf(part);
    if (!side) continue;
    const sighting = known ?? { id, side, after: last, cut: (isCut && !last) || undefined };
    if (!known) last = id;
    if (part.type === 'call') {
      const asked = recall(inputs, [part.tool, part.input], () => askedOf(part.tool, part.input));
      sightings.set(id, { ...sighting, tool: maskSecrets(part.tool), ...asked });
    } else sightings.set(id, { ...sighting, report: recall(reports, [part.output], () => readOutput(part.output)) });
  }
  return [...sightings.values()];
}

/** Undefined for what runs on neither computer: web search, web fetch, and the tools of a remote MCP server. */
function sideOf(part: ToolPart): Side | undefined {
  if (part.id.startsWith('mcptoolu_')) return undefined;
  if (!part.id.startsWith('srvtoolu_')) return 'client';
  const [block] = part.type === 'result' ? [part.output].flat() : [];
  const name = part.type === 'call' ? part.tool : isObject(block) ? block.type : '';
  return typeof name === 'string' && name.includes('code_execution') ? 'sandbox' : undefined;
}

function askedOf(tool: string, input: unknown): Asked {
  const { command, intent } = readInput(tool, input);
  return command ? { command: maskCommand(command), ...classify(command), intent } : { intent };
}

function textOf(content: unknown): string {
  try {
    return JSON.stringify(content);
  } catch {
    throw new BadRecord('a tool call in the messages is nested too deeply');
  }
}

function recall<T extends object>(cache: LRUCache<string, T>, content: unknown, read: () => T): T {
  const key = createHash('sha256').update(textOf(content)).digest('base64');
  const value = cache.get(key) ?? read();
  if (!cache.has(key)) cache.set(key, value);
  return value;
}
