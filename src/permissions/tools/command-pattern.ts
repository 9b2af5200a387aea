import { matchesPieces } from '../rules/wildcard.ts';
import { ANYTHING, type Fault, type ListName, meant, needOf, type Pattern } from './tool.ts';

/** Wildcards and prefixes treat a run of spaces and tabs as one space. Exact rules do not. */
const singleSpaced = (text: string) => text.replace(/[ \t]{2,}|\t/g, ' ');

export const wordsInCommand = (text: string) => text.split(/[ \t]+/);

/** The pattern of a Bash or PowerShell rule: an exact command, words and any after them, or any text for each `*`. */
export function commandPattern(tool: string, content: string, list: ListName): Pattern | Fault {
  const command = content.replace(/\\([()])/g, '$1').replaceAll('\\\\', '\\');
  if (/^(?:do|done|then|elif|else|fi|esac)(?:$|[ :])/.test(command)) {
    return { problem: 'It is a piece of a loop or a condition, and no command.', fix: 'Remove it.' };
  }
  if (spansCommands(command, list)) {
    const problem = 'Each command of a line is matched by itself, without its pipes and separators.';
    return { problem, fix: 'Write a rule for each command.' };
  }
  if (command.endsWith(':*')) {
    const prefix = singleSpaced(command.slice(0, -2));
    const rule = `${tool}(${content.slice(0, -2).trim()} *)`;
    if (prefix === '') return { problem: 'No command is before :*.', fix: 'Put a command straight before :*.' };
    if (prefix !== prefix.trim()) return meant('A command must stand straight before :*.', rule);
    if (prefix.includes('*')) return meant('Before :*, a * is no wildcard.', rule);
    return wildcard(tool, [[prefix], [`${prefix} `, '']]);
  }
  const pieces = singleSpaced(command.trim())
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll('\\*', '*'));
  const [head = '', tail] = pieces;
  if (tail !== undefined) {
    const isPrefix = pieces.length === 2 && tail === '' && head.endsWith(' ');
    return wildcard(tool, isPrefix ? [[head.slice(0, -1)], pieces] : [pieces]);
  }
  if (command !== command.trim()) return meant('The command has outer spaces.', `${tool}(${content.trim()})`);
  return {
    exact: command,
    words: wordsInCommand(command),
    matches: (text) => text === command,
    examples: () => [needOf(tool, command)],
  };
}

/** Whether a pattern has an operator that no wildcard can put in quotes. A few exact rules do match a whole line. */
function spansCommands(command: string, list: ListName): boolean {
  const operator = command.includes('*')
    ? / (?:&&|\|\|?) |[^\\]; /
    : { allow: / \| /, ask: / (?:&&|\|\|?) /, deny: null }[list];
  const bare = operator
    ? [/^[^*'"`(#\n]*/, /(?<=^|[*'"`)\n])[^*'"`)\n]*$/].map((part) => part.exec(command)?.[0] ?? '')
    : [];
  return bare.some((text) => operator?.test(text));
}

/** It matches any of the forms, each a list of pieces with a wildcard between them. */
function wildcard(tool: string, forms: readonly (readonly string[])[]): Pattern {
  const matches = (text: string) => forms.some((pieces) => matchesPieces(pieces, text));
  const isOpen = forms.some((pieces) => pieces.at(-1) === '');
  const texts = forms.map((pieces) => pieces.join(ANYTHING));
  return {
    words: wordsInCommand(texts[0] ?? '').filter((word) => !word.includes(ANYTHING)),
    matches(spelling, { isLine }) {
      const text = singleSpaced(spelling);
      return (
        !isLine && (matches(text) || (isOpen && text.startsWith('xargs ') && matches(text.slice('xargs '.length))))
      );
    },
    examples: () => (isOpen ? [...texts, `xargs ${texts.at(-1)}`] : texts).map((text) => needOf(tool, text)),
  };
}
