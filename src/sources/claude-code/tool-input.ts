import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { Value } from '../../otlp/records.ts';
import { SHELL_TOOLS } from '../../shell/shell-tools.ts';

// What a call was given stands on its span, and on its events in two JSON texts: `tool_parameters` and `tool_input`.

type Details = Readonly<Record<string, Value>>;

/** The key of `tool_input` that says what a built-in tool acts on. An MCP tool's input is all content. */
const SUBJECT_KEYS = new Map([
  ['Read', 'file_path'],
  ['Edit', 'file_path'],
  ['MultiEdit', 'file_path'],
  ['Write', 'file_path'],
  ['NotebookEdit', 'notebook_path'],
  ['Glob', 'path'],
  ['Grep', 'path'],
  ['WebFetch', 'url'],
  ['Skill', 'skill'],
  ['Agent', 'subagent_type'],
  ['Task', 'subagent_type'],
]);

export const subjectKeyOf = (tool: Value | undefined): string | undefined => SUBJECT_KEYS.get(tool as string);

/** The value in a JSON text, or undefined if the text is something else. */
export function jsonIn(text: string): Value | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const NONE: Details = {};
const recent: [text: string, details: Details][] = [];

/** The object in `tool_parameters` or `tool_input`. Several readers of one record share the parsing. */
export function detailsIn(value: Value | undefined): Details {
  if (typeof value !== 'string')
    return value && typeof value === 'object' && !Array.isArray(value) ? (value as Details) : NONE;
  for (const [text, details] of recent) if (text === value) return details;
  const parsed = jsonIn(value);
  const details = typeof parsed === 'string' ? NONE : detailsIn(parsed);
  if (value.length < 100_000 && recent.unshift([value, details]) > 4) recent.pop();
  return details;
}

/** One of a call's details, wherever the record has it. */
export function detailOf(attributes: Attributes, key: string): Value | undefined {
  return (
    attributes.get(key) ??
    detailsIn(attributes.get('tool_parameters'))[key] ??
    (isBuiltIn(attributes.get('tool_name')) ? detailsIn(attributes.get('tool_input'))[key] : undefined)
  );
}

export const isShell = (tool: Value | undefined): boolean => SHELL_TOOLS.includes(tool as string);
export const isBuiltIn = (tool: Value | undefined): boolean => isShell(tool) || subjectKeyOf(tool) !== undefined;

const textIn = (value: Value | undefined) => (typeof value === 'string' && value !== '' ? value : null);

/** PowerShell's text is only in `tool_input`. */
export function commandOf(attributes: Attributes): string | null {
  const command = attributes.get('full_command') ?? detailsIn(attributes.get('tool_parameters')).full_command;
  if (command !== undefined || !isShell(attributes.get('tool_name'))) return textIn(command);
  return textIn(detailsIn(attributes.get('tool_input')).command);
}

export const hostOf = (url: string): string | null => (URL.canParse(url) ? textIn(new URL(url).hostname) : null);

/** The file's path, the URL's host, the skill, or the subagent's type. */
export function subjectOf(attributes: Attributes): string | null {
  const key = subjectKeyOf(attributes.get('tool_name'));
  if (!key) return null;
  const onSpan = key === 'skill' ? 'skill_name' : key.endsWith('path') ? 'file_path' : key;
  const subject = textIn(detailOf(attributes, onSpan) ?? detailOf(attributes, key));
  return subject && key === 'url' ? hostOf(subject) : subject;
}
