import { remembered } from '../../calls/remembered.ts';
import { namesASecret } from '../../shell/secrets/secret-names.ts';

/** How an attribute is scrubbed, judged by its name, so that names which clients add later are caught too. */
export type AttributeKind =
  'plain' | 'content' | 'input' | 'command' | 'parameters' | 'personal' | 'maskable' | 'secret' | 'derived';

const NAMED = new Map<string, AttributeKind>([
  ['full_command', 'command'],
  ['tool_parameters', 'parameters'],
  // Content that holds command text. `bash_command` is the first word, even when that is `TOKEN=…`.
  ['tool_input', 'input'],
  ['bash_command', 'input'],
  ['gen_ai.tool.call.arguments', 'input'],
  ['gen_ai.input.messages', 'input'],
  ['gen_ai.output.messages', 'input'],
  // The command line of a client, which a Collector or an SDK may add, holds the prompt of `claude -p`.
  ['process.command_line', 'input'],
  ['process.command_args', 'input'],
  ['tool_result', 'content'],
  ['gen_ai.tool.call.result', 'content'],
  ['tools', 'content'],
  ['llm_request.context', 'plain'],
  ['bash_command_class', 'plain'],
  ['query_source', 'plain'],
  ['query_source_safe', 'plain'],
]);

const CONTENT_WORDS = [
  'prompts?|responses?|completion|thinking|instructions|reminders?|messages?|context|body|text|preview|summary',
  'inputs?|outputs?|stdout|stderr|contents?|diff|patch|(?:old|new)_string|arguments|definitions?',
  'error|stacktrace|description|explanation|rationale|reasoning',
].join('|');
const CONTENT = new RegExp(`(?:^|[._])(?:${CONTENT_WORDS})$`, 'i');
/** Events send these as text, as in `num_non_blocking_error: "0"`. */
const COUNT_OR_FLAG = /^(?:num|is|has)_/;
const PERSONAL =
  /^(?:user|enduser)[._](?!groups$|roles?$|type$)|^account[._](?:id|uuid)$|^process\.owner$|(?:^|[._])email$/i;
const MASKABLE = /command|url|uri|path|args|query|matcher|header|env|reason$|token$|secret|password/i;

function judge(key: string): AttributeKind {
  if (key.startsWith('toolscope.')) return 'derived';
  if (CONTENT.test(key) && !COUNT_OR_FLAG.test(key)) return 'content';
  if (PERSONAL.test(key) && !/^user_(?!id$|email$|name$)/.test(key)) return 'personal';
  if (namesASecret(key)) return 'secret';
  return MASKABLE.test(key) ? 'maskable' : 'plain';
}

const attributeKind = remembered((key) => NAMED.get(key) ?? judge(key));
const kindsByKeys = new WeakMap<readonly string[], readonly AttributeKind[]>();

/** The kind of each of an attribute list's keys. */
export function attributeKinds(keys: readonly string[]): readonly AttributeKind[] {
  let kinds = kindsByKeys.get(keys);
  if (!kinds) {
    kinds = keys.map(attributeKind);
    kindsByKeys.set(keys, kinds);
  }
  return kinds;
}
