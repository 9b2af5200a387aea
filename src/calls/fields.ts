import { blankRows } from '../runtime/blank-row.ts';
import { FAILURE_CAUSES, PURPOSES, RISK_NAMES } from '../shell/programs/entry.ts';

export interface Field {
  readonly description: string;
  /**
   * A `trait` is a dimension with few values, and a `list` holds several such, as `listText` writes them. An `id` is a
   * dimension with too many values to summarise in advance. The others are no dimensions; a `duration` ends in `_ms`.
   */
  readonly type: 'trait' | 'list' | 'id' | 'text' | 'number' | 'duration';
  /** All its values, where we give them. The others have whatever clients send. */
  readonly values?: readonly string[];
  /** For a list: the name by which its members are filtered and grouped. */
  readonly member?: string;
  /** Tokens that read only aggregates never see it. A private `text` is also removed with command text. */
  readonly isPrivate?: true;
  /** For the service's own use: no answer or view has it. */
  readonly isInternal?: true;
}

/**
 * What is known of a call, beside its time and origin. Parts, codecs, filters, OpenAPI, CSV, the SQL view, pruning and
 * token limits all follow from this; docs/architecture.md says how to add one, and docs/figures.md defines each.
 */
export const FIELDS = {
  command: { type: 'text', isPrivate: true, description: 'With secrets masked; null unless the client sends it' },
  subject: {
    type: 'text',
    isPrivate: true,
    description: "The file's path, the URL's host, the skill or the subagent's type, with secrets masked",
  },
  wait_ms: { type: 'duration', description: 'The wait for permission, whether or not anyone was asked' },
  execution_ms: { type: 'duration', description: 'How long it ran' },
  duration_ms: { type: 'duration', description: 'From its start to its end' },
  lost_ms: { type: 'duration', description: 'How long its prompt held a person up, and no earlier prompt did' },
  exit_code: { type: 'number', description: 'The exit status of a command' },

  tool_name: { type: 'trait', description: 'The tool, such as Bash or Edit' },
  bash_command_class: {
    type: 'trait',
    description: 'The class of the first program; unknown for a Bash call that has none',
  },
  bash_argv0: { type: 'trait', isPrivate: true, description: 'The first program' },
  class_source: {
    type: 'trait',
    values: ['reported', 'derived'],
    description: 'reported by the client, or derived from the command text',
  },
  environment: {
    type: 'trait',
    values: ['local', 'sandbox', 'client'],
    description: 'Where it ran: local for Claude Code, sandbox or client for the Claude SDK',
  },
  agent: { type: 'trait', values: ['main', 'subagent'], description: 'main or subagent' },
  decision: { type: 'trait', description: 'accept, reject or cancelled' },
  source: { type: 'trait', description: 'The source of the decision, as the client names it' },
  decided_by: {
    type: 'trait',
    values: ['person', 'classifier', 'hook', 'config', 'unknown'],
    description: 'person, classifier, hook, config or unknown',
  },
  permission_mode: { type: 'trait', description: 'The permission mode, such as default or auto' },
  classifier_verdict: {
    type: 'trait',
    description: 'allow or block; unavailable or no_verdict where it did not judge',
  },
  classifier_category: { type: 'trait', description: 'Why the classifier blocked' },
  outcome: { type: 'trait', values: ['succeeded', 'failed'], description: 'succeeded or failed' },
  error_class: { type: 'trait', description: 'The kind of failure' },
  wait_source: {
    type: 'trait',
    values: ['measured', 'estimated'],
    description: 'measured by wait spans, or estimated from the tool and execution spans',
  },
  seen_in: {
    type: 'trait',
    values: ['spans', 'events', 'both', 'transcript'],
    description: 'What the call was built from: spans, events, both, or only a transcript',
  },
  model: { type: 'trait', description: 'The model that asked for the call' },
  mcp_server: { type: 'trait', description: 'The server of an MCP tool' },
  prompt_reason: { type: 'trait', description: 'Why the client asked, where it says' },
  purpose: { type: 'trait', values: PURPOSES, description: 'What the main program is for; null without command text' },
  failure_cause: { type: 'trait', values: FAILURE_CAUSES, description: 'Why it failed, where a source tells' },
  outcome_hidden_by: {
    type: 'trait',
    description: 'Why its reported success is no outcome, such as a pipe after a test',
  },
  risks: {
    type: 'list',
    member: 'risk',
    values: RISK_NAMES,
    description: 'What is dangerous about it; null without text',
  },
  left_open: { type: 'trait', isInternal: true, description: 'yes for a prompt that outlasted away_after_ms' },

  agent_id: { type: 'id', description: 'The subagent' },
  parent_agent_id: { type: 'id', description: 'The subagent that started this one' },
  trace_id: { type: 'id', description: 'The trace' },

  cwd: { type: 'text', isPrivate: true, isInternal: true, description: 'The working directory' },
  asked_at: { type: 'number', isInternal: true, description: 'When a prompt that loses time began to wait' },
  facts: { type: 'text', isInternal: true, description: 'JSON about a call of the Claude SDK, which no store reads' },
} as const satisfies Record<string, Field>;

export type FieldName = keyof typeof FIELDS;
/** The fields whose entries look like this. */
export type NameOf<Like> = { [Name in FieldName]: (typeof FIELDS)[Name] extends Like ? Name : never }[FieldName];
/** Null is unknown. */
export type FieldValues = {
  [Name in FieldName]: (Name extends NameOf<{ type: 'number' | 'duration' }> ? number : string) | null;
};
export type TraitName = NameOf<{ type: 'trait' | 'list' }>;
export type DetailName = Exclude<FieldName, TraitName>;
export type ShownName = Exclude<FieldName, NameOf<{ isInternal: true }>>;

export const FIELD_NAMES = Object.keys(FIELDS) as FieldName[];
export const fieldOf = (name: FieldName): Field => FIELDS[name];
export const namesOf = <Type extends Field['type']>(...types: Type[]) =>
  FIELD_NAMES.filter((name) => types.includes(FIELDS[name].type as Type)) as NameOf<{ type: Type }>[];

/** What kind of call it was. Few combinations of these occur, so stores can keep each once. */
export const TRAIT_NAMES = namesOf('trait', 'list');
/** What differs from call to call. */
export const DETAIL_NAMES = namesOf('id', 'text', 'number', 'duration');
export const SHOWN_NAMES = FIELD_NAMES.filter((name) => !fieldOf(name).isInternal) as ShownName[];
/** What `--retain-commands-days` removes. */
export const PRIVATE_TEXTS = namesOf('text').filter((name) => fieldOf(name).isPrivate);

export const NO_TRAITS = blankRows(TRAIT_NAMES)() as Record<TraitName, null>;
export const NO_PRIVATE_TEXT = blankRows(PRIVATE_TEXTS)();

/** A list field's value: a JSON array of its distinct members, in order. */
export const listText = (members: Iterable<string>): string => JSON.stringify([...new Set(members)].sort());
export const membersOf = (list: string | null): string[] => (list === null ? [] : JSON.parse(list));
