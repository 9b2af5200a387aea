import { BASH } from '../../shell/shell-tools.ts';
import { FILE_TOOLS } from '../tools/files.ts';
import { type Fault, type ListName, meant, type Pattern } from '../tools/tool.ts';
import { TOOLS, toolOf } from '../tools/tools.ts';

/** With none of `pattern`, `input` and `fault`, it covers every call of its tool. */
export interface Rule {
  /** As it stands in a settings file. */
  readonly text: string;
  readonly list: ListName;
  readonly layer: string;
  /** A tool's name, a pattern of names, or an MCP server. */
  readonly tool: string;
  readonly pattern?: Pattern;
  /** A deny or ask rule can name an input of its tool, as in `Agent(model:opus)`. The value is cut at its wildcards. */
  readonly input?: { readonly name: string; readonly pieces: readonly string[] };
  /** It starts with `!`, and takes its paths out of the rules before it. */
  readonly isException?: true;
  /** As `Edit(*)` does, it covers every call of its tool in the working directories only. */
  readonly isConfined?: true;
  readonly fault?: Fault;
}

const SHELL_INPUT = /^(?:description|timeout|run_in_background|dangerouslyDisableSandbox)$/;

/** Reads a rule as Claude Code does. */
export function parseRule(text: string, list: ListName, layer = 'settings'): Rule {
  const [, name = '', content] = /^([\w*.-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  const rule = { text, list, layer, tool: name === 'Task' ? 'Agent' : name };
  const fault = faultOf(text, name, content, list);
  if (fault) return { ...rule, fault };
  if (content === undefined) return rule;

  const tool = toolOf(name);
  const [, key, value = ''] = (list !== 'allow' && /^\s*(\w+)\s*:\s*(.*)$/s.exec(content)) || [];
  if (key && key === tool.input && rule.tool !== 'Agent' && rule.tool !== 'Skill') {
    return { ...rule, fault: meant(`A rule cannot name the input "${key}".`, `${name}(${value})`) };
  }
  if (content === '*') return name in FILE_TOOLS && list === 'allow' ? { ...rule, isConfined: true } : rule;
  // Every command has a description.
  if (name === BASH && key === 'description' && value === '*') return rule;
  const input =
    key && (tool.input === 'command' ? SHELL_INPUT.test(key) : key !== 'domain')
      ? { input: { name: key, pieces: value.split('*') } }
      : undefined;
  const isException = (name === 'Read' || name === 'Edit') && content.startsWith('!');
  const pattern = tool.pattern?.(isException ? content.slice(1) : content, list, layer);
  if (pattern === 'all') return rule;
  if (pattern && 'matches' in pattern) return { ...rule, pattern, ...input, ...(isException && { isException }) };
  if (input && !/^https?$/.test(key ?? '')) return { ...rule, ...input };
  if (pattern) return { ...rule, fault: pattern };
  if (TOOLS.has(name)) return { ...rule, fault: { problem: `${name} takes no pattern.`, fix: `Write ${name}.` } };
  // The pattern of a tool that we do not know is kept, and matches nothing here.
  return { ...rule, pattern: { words: [], matches: () => false, examples: () => [] } };
}

function faultOf(text: string, name: string, content: string | undefined, list: ListName): Fault | undefined {
  const plain = text.replace(/[^\P{Z} ]/gu, ' ').replace(/[\u200b\u2060\ufeff]/g, '');
  if (plain !== text) return meant('It has a no-break or invisible space.', plain);
  if (name === '') return whyUnreadable(text);
  if (content === '') return { problem: 'The parentheses are empty.', fix: `Write ${name} to cover every call.` };
  if (name.startsWith('mcp__') && content !== undefined) {
    return { problem: 'An MCP rule takes no parentheses.', fix: `Write ${name} to cover every call.` };
  }
  if (name.includes('*')) {
    if (content !== undefined) return { problem: 'A * in a name takes no pattern.', fix: 'Name the tool.' };
    const isIgnored = list === 'allow' && !/^mcp__[^*]+?__/.test(name);
    const fix = 'Name it, as in Bash(npm test) or mcp__server__*.';
    return isIgnored ? { problem: 'An allow rule must name its tool, or its MCP server.', fix } : undefined;
  }
  if (TOOLS.has(name) || name.startsWith('mcp__')) return undefined;
  const letters = (word: string) => [...word.toLowerCase()].sort().join('');
  const near = [...TOOLS.keys()].find((known) => letters(known) === letters(name));
  if (near) return meant(`The tool is spelled ${near}.`, near + text.slice(name.length));
  return /^[A-Z]/.test(name) ? undefined : whyUnreadable(text);
}

function whyUnreadable(text: string): Fault {
  if (text.trim() === '') return { problem: 'The rule is empty.', fix: 'Remove it.' };
  if (text !== text.trim()) return meant('It has outer spaces.', text.trim());
  if (/^\w+\s+\(/.test(text)) return meant('It has a space before the parenthesis.', text.replace(/\s+/, ''));
  if (/^\w+\(/.test(text)) return { problem: 'It does not end in a closing parenthesis.', fix: 'End it in one.' };
  return { problem: 'A rule is Tool or Tool(pattern).', fix: 'Write it as in Bash(npm test *).' };
}
