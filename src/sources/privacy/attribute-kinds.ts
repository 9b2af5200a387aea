import { remembered } from '../../calls/remembered.ts';
import { namesASecret } from '../../shell/secrets/secret-names.ts';
import { wordsOf } from '../../shell/words-of.ts';
import { SIGHTINGS } from '../claude-sdk/sightings.ts';

/** The attributes that we know, by what is done with them. Any other is judged by its name, or else is `unknown`. */
const NAMES_BY_KIND = {
  /** Made by the client, and kept as it is. */
  id: `session.id prompt.id message.uuid tool_use_id request_id agent_id parent_agent_id organization.id event.timestamp
    gen_ai.conversation.id gen_ai.tool.call.id gen_ai.response.id`,
  /** A name that may be long or have spaces. Masked. */
  label: `event.name tool_name tool_name_safe gen_ai.tool.name model canonical_model final_model gen_ai.request.model
    gen_ai.response.model decision source decision_type decision_source permission_mode from_mode to_mode trigger
    classifier_verdict classifier_category error_class error_type error.type bash_command_class bash_argv0 language
    hook_name hook_event hook_matcher agent.name agent_type skill.name plugin.name marketplace.name command_name
    server_name mcp_server.name mcp_tool.name anthropic.mcp.server.name query_source query_source_safe llm_request.context
    team.id terminal.type app.entrypoint app.version vcs.owner.name vcs.repository.name vcs.repository.url.full
    vcs.ref.head.name url.full`,
  // These follow the settings for command text.
  command: 'full_command',
  subject: 'cwd file_path skill_name subagent_type workspace.host_paths',
  parameters: 'tool_parameters tool_input',
  /**
   * Content that holds command text. `bash_command` is the first word, even when that is `TOKEN=…`. A client's command
   * line, which a Collector or an SDK may add, holds the prompt of `claude -p`.
   */
  input: `bash_command gen_ai.tool.call.arguments gen_ai.input.messages gen_ai.output.messages process.command_line
    process.command_args`,
  content: 'tool_result gen_ai.tool.call.result tools input.value output.value',
  /** Masked where it is made. */
  condensed: SIGHTINGS,
};

export type AttributeKind = keyof typeof NAMES_BY_KIND | 'personal' | 'secret' | 'derived' | 'unknown';

const NAMED = new Map(
  Object.entries(NAMES_BY_KIND).flatMap(([kind, names]) =>
    [...wordsOf(names)].map((name) => [name, kind as AttributeKind] as const),
  ),
);

const CONTENT_WORDS = [
  'prompts?|responses?|completion|thinking|instructions|reminders?|messages?|context|body|text|preview|summary',
  'inputs?|outputs?|stdout|stderr|contents?|diff|patch|(?:old|new)_string|arguments|definitions?',
  'error|stacktrace|description|explanation|rationale|reasoning',
].join('|');
const CONTENT = new RegExp(`(?:^|[._-])(?:${CONTENT_WORDS})$`, 'i');
/** Events send these as text, as in `num_non_blocking_error: "0"`. */
const COUNT_OR_FLAG = /^(?:num|is|has)_/;
/** The name of a person's account on a machine. */
export const LOGIN = /^(?:process\.owner|(?:os[._])?user(?:_?name)?)$/i;
export const MACHINE = /^(?:host(?:[._]?(?:id|name|ip|mac))?|(?:device|machine)[._]?(?:id|name))$/i;
const PERSONAL =
  /^(?:user|enduser)\.(?!groups$|roles?$|type$)|^(?:user|enduser)_(?:id|name)$|^account[._](?:id|uuid)$|(?:^|[._])email$/i;

function judge(key: string): AttributeKind {
  if (key.startsWith('toolscope.')) return 'derived';
  const name = key.replace(/([a-z])([A-Z])/g, '$1_$2');
  if (CONTENT.test(name) && !COUNT_OR_FLAG.test(name)) return 'content';
  if (PERSONAL.test(name) || LOGIN.test(name) || MACHINE.test(name)) return 'personal';
  return namesASecret(key) ? 'secret' : 'unknown';
}

export const attributeKind = remembered((key) => NAMED.get(key) ?? judge(key));
const kindsByKeys = new WeakMap<readonly string[], readonly AttributeKind[]>();

/** The kind of each of an attribute list's keys. A key that is itself free text makes its attribute content. */
export function attributeKinds(keys: readonly string[]): readonly AttributeKind[] {
  let kinds = kindsByKeys.get(keys);
  if (!kinds) {
    kinds = keys.map((key) => (attributeKind(key) === 'unknown' && !isLabel(key) ? 'content' : attributeKind(key)));
    kindsByKeys.set(keys, kinds);
  }
  return kinds;
}

const LABEL = /^[\p{L}\p{M}\p{N}_.:/@+,#*|~()[\]-]{0,64}$/u;
/** Scripts that put no spaces between words, where a sentence would pass for a label. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** Whether a text is short, and one word. */
export const isLabel = (text: string): boolean => LABEL.test(text) && (text.length <= 8 || !UNSPACED.test(text));
