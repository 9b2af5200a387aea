import type { Rule } from '../../permissions/rules/rule.ts';
import { names } from '../../permissions/rules/rule-list.ts';
import type { AlikeCalls } from '../../store/alike-calls.ts';

/** With more rules than this, trying each costs more than reading the call. */
const MOST_TRIED = 2000;
const MOST_WORDS = 8;

/**
 * Whether any of some rules could match a call, told without reading it: a match has every literal word of the pattern
 * somewhere in its text. It errs only towards yes.
 */
export function mayMatch(rules: readonly Rule[]): (calls: AlikeCalls) => boolean {
  if (rules.length > MOST_TRIED) return () => true;
  const wholeTools = rules.filter(({ pattern }) => !pattern).map(({ tool }) => tool);
  const patterns = rules.filter(({ pattern }) => pattern);
  const testOf = (some: readonly Rule[]) => wordTest(some.map(({ text }) => wordsIn(text)));
  const [ofBash, ofOthers] = [testOf(patterns), testOf(patterns.filter(({ tool }) => tool !== 'Bash'))];
  return ({ traits: { tool_name }, command, subject, cwd }) => {
    const tool = tool_name === 'Task' ? 'Agent' : (tool_name ?? '');
    if (wholeTools.some((name) => name === 'Read' || names(name, tool))) return true;
    const raw = command ?? subject;
    if (raw === null) return false;
    // Aliases, escapes and a home's name can all spell a word that is not there.
    if (tool === 'PowerShell' || /\$'|~|\$HOME/.test(raw)) return true;
    const text = `${raw.replace(/['"]|\\\n?/g, '')} ${cwd ?? ''}`.toLowerCase();
    return (tool === 'Bash' ? ofBash : ofOthers)(text);
  };
}

/** Whether a text has all the words of any list. Lists that begin alike are ruled out together. */
function wordTest(lists: readonly string[][]): (text: string) => boolean {
  if (lists.some((words) => words.length === 0)) return () => true;
  const byFirst = new Map<string, string[][]>();
  for (const [first = '', ...rest] of lists) byFirst.get(first)?.push(rest) ?? byFirst.set(first, [rest]);
  const groups = [...byFirst].map(([first, rests]) => [first, wordTest(rests)] as const);
  return (text) => groups.some(([first, hasRest]) => text.includes(first) && hasRest(text));
}

const wordsIn = (rule: string): string[] =>
  rule
    .slice(rule.indexOf('(') + 1, -1)
    .toLowerCase()
    .replace(/^domain:|\[.*\]/g, ' ')
    .split(/[^\w-]+/)
    .filter(Boolean)
    .slice(0, MOST_WORDS);
