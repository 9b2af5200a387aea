import type { Danger, Family } from '../../shell/programs/entry.ts';
import { MASK } from '../../shell/secrets/mask-secrets.ts';
import type { Step } from '../bash/step.ts';
import { parseRule } from '../rules/rule.ts';
import { RuleList } from '../rules/rule-list.ts';
import { matchesPieces } from '../rules/wildcard.ts';
import { familyOf, type Membership } from './family-of.ts';

/** A rule that would match a command. */
export interface PossibleRule {
  /** As in a settings file. */
  readonly rule: string;
  /** The whole command, or the words before the wildcard. */
  readonly command: string;
  readonly isExact: boolean;
  /** With one, it is never proposed as an allow rule. */
  readonly danger: Danger | undefined;
  /** It is the wildcard that a person would think of first, such as `git push *`. */
  readonly isFamily: boolean;
  readonly runsRepositoryCode: boolean;
  /** Ask rules that must go with it, for the options that its wildcard would otherwise admit. */
  readonly fences: readonly string[];
}

const LONGEST_EXACT = 200;
/** How many words a wildcard may have beyond those of its family. */
const EXTRA_WORDS = 2;

/** The exact rule for a command, and the wildcards from its family's on. Nothing broader is ever of use. */
export function rulesFor(step: Step): PossibleRule[] {
  const { text } = step;
  const { variables, words, family } = partsOf(step);
  const { danger, barsExact, length, runsRepositoryCode = false } = family;
  const dangerOf = (count: number) => (hasFencedOption(words.slice(0, count), family) ? 'execution' : undefined);
  const rules: PossibleRule[] = [];
  const isWritable = text.length <= LONGEST_EXACT && !/[*\\\n]|[^\P{C}]/u.test(text) && !text.includes(MASK);
  if (isWritable && !/[$`<]/.test(text) && !/['"]/.test(variables)) {
    rules.push({
      rule: `Bash(${text.replace(/[()]/g, '\\$&')})`,
      command: text,
      isExact: true,
      danger: (barsExact && danger) || dangerOf(words.length),
      isFamily: false,
      runsRepositoryCode,
      fences: [],
    });
  }
  const plain = words.findIndex((word) => !/^[\w./:@+=-]{1,60}$/.test(word) || word.includes(MASK));
  const most = variables ? 0 : Math.min(plain < 0 ? words.length : plain, length + EXTRA_WORDS);
  const head = words.slice(0, length).join(' ');
  const fences = optionsOf(family).map((option) => `Bash(${head}${option.join('*')})`);
  for (let count = length; count <= most; count++) {
    const prefix = words.slice(0, count).join(' ');
    rules.push({
      rule: `Bash(${prefix} *)`,
      command: prefix,
      isExact: false,
      danger: danger ?? dangerOf(count),
      isFamily: count === length,
      runsRepositoryCode,
      fences,
    });
  }
  return rules;
}

/** Whether the fences of its family would make the step prompt. */
export function isFenced(step: Step): boolean {
  const { words, family } = partsOf(step);
  return hasFencedOption(words, family);
}

const unquoted = (word: string) => word.replace(/['"\\]/g, '');

function partsOf({ text }: Step) {
  const [, variables = '', command = ''] = /^((?:\w+=\S* +)*)(.*)$/s.exec(text) ?? [];
  const words = command.split(/[ \t]+/);
  return { variables, words, family: familyOf(words.map(unquoted)) };
}

const patterns = new Map<string, string[][]>();

/** Each as the pieces between the wildcards of its fence. One dash counts only at the start of a word. */
function optionsOf({ fenced }: Family): string[][] {
  if (!fenced) return [];
  const known = patterns.get(fenced);
  if (known) return known;
  const options = fenced
    .split(/\s+/)
    .map((option) => `*${option.replace(/^-(?!-)/, ' -').replace(/^\*/, '')}*`.split('*'));
  patterns.set(fenced, options);
  return options;
}

function hasFencedOption(words: readonly string[], family: Membership): boolean {
  const rest = unquoted(['', ...words.slice(family.length)].join(' '));
  return optionsOf(family).some((pieces) => matchesPieces(pieces, rest));
}

/** Whether `wide` matches all that `narrow` does. */
export function includes(wide: PossibleRule, narrow: PossibleRule): boolean {
  return wide.rule === narrow.rule || (!wide.isExact && `${narrow.command} `.startsWith(`${wide.command} `));
}

/** For sorting: exact rules first, then longer prefixes. */
export const narrowestFirst = (a: PossibleRule, b: PossibleRule): number =>
  Number(b.isExact) - Number(a.isExact) || b.command.length - a.command.length || (a.rule < b.rule ? -1 : 1);

export const listOf = (rules: readonly PossibleRule[]) =>
  new RuleList(rules.map(({ rule }) => parseRule(rule, 'allow')));
