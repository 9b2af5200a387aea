import { matchesPieces } from './wildcard.ts';

/** `text` is the rule as it stands in a settings file. */
export type Rule = { readonly text: string } & (
  | { readonly kind: 'tool' }
  | { readonly kind: 'exact'; readonly command: string }
  | { readonly kind: 'prefix'; readonly command: string }
  | { readonly kind: 'wildcard'; readonly pieces: readonly string[] }
  | { readonly kind: 'path'; readonly tool: 'Read' | 'Edit'; readonly pattern: string }
  | { readonly kind: 'unrelated' }
  | { readonly kind: 'malformed'; readonly problem: string }
);

export const RULE_LISTS = ['allow', 'ask', 'deny'] as const;
export type ListName = (typeof RULE_LISTS)[number];

/** Wildcards and prefixes treat a run of spaces and tabs as one space. Exact rules do not. */
export const singleSpaced = (text: string) => text.replace(/[ \t]{2,}|\t/g, ' ');

/** Reads a rule as Claude Code does. The client ignores a malformed rule without a word. */
export function parseRule(text: string, list: ListName): Rule {
  const malformed = (problem: string): Rule => ({ text, kind: 'malformed', problem });
  if (/[^\P{Z} ]|[\u200b\u2060\ufeff]/u.test(text))
    return malformed('It has a no-break or invisible space; type a plain one.');
  const [, tool, content] = /^([\w*.:-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  if (tool === undefined) return malformed(whyUnreadable(text));
  if (content === '') return malformed(`The parentheses are empty. Write ${tool} to cover every call.`);
  if (tool !== 'Bash' && tool.toLowerCase() === 'bash') return malformed('The tool is spelled Bash.');
  if (content === undefined && matchesPieces(tool.split('*'), 'Bash')) {
    const isPattern = tool !== 'Bash' && list === 'allow';
    return isPattern ? malformed('An allow rule must name its tool, as in Bash(npm test).') : { text, kind: 'tool' };
  }
  if (content === undefined) return { text, kind: 'unrelated' };
  if (tool === 'Read' || tool === 'Edit') return { text, kind: 'path', tool, pattern: content };
  if (tool !== 'Bash') return { text, kind: 'unrelated' };

  const command = content.replace(/\\([()])/g, '$1').replaceAll('\\\\', '\\');
  // Ask and deny rules can name an input of the tool, and every call has a description.
  if (command === '*' || (command === 'description:*' && list !== 'allow')) return { text, kind: 'tool' };
  if (command.endsWith(':*')) {
    const prefix = singleSpaced(command.slice(0, -2));
    if (prefix === '' || prefix !== prefix.trim()) return malformed('Put a command straight before :*.');
    if (prefix.includes('*')) return malformed('Before :*, a * is no wildcard. End the rule in " *" instead.');
    return { text, kind: 'prefix', command: prefix };
  }
  const pieces = singleSpaced(command.trim())
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll('\\*', '*'));
  const [head = '', tail] = pieces;
  if (tail === undefined) {
    return command === command.trim() ? { text, kind: 'exact', command } : malformed('Remove the outer spaces.');
  }
  const isPrefix = pieces.length === 2 && tail === '' && head.endsWith(' ');
  return isPrefix ? { text, kind: 'prefix', command: head.slice(0, -1) } : { text, kind: 'wildcard', pieces };
}

function whyUnreadable(text: string): string {
  if (text.trim() === '') return 'The rule is empty.';
  if (text !== text.trim()) return 'Remove the outer spaces.';
  if (/^\w+\s+\(/.test(text)) return 'Remove the space before the parenthesis.';
  if (/^\w+\(/.test(text)) return 'The rule must end in a closing parenthesis.';
  return 'A rule is Tool or Tool(pattern), as in Bash(npm test *).';
}
