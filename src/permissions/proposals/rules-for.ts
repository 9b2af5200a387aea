import { MASK } from '../../shell/secrets/mask-secrets.ts';
import type { Step } from '../bash/step.ts';
import { parseRule } from '../rules/rule.ts';
import { RuleList } from '../rules/rule-list.ts';
import type { Danger } from './families.ts';
import { familyOf } from './family-of.ts';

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
}

const LONGEST_EXACT = 200;
/** How many words a wildcard may have beyond those of its family. */
const EXTRA_WORDS = 2;

/** The exact rule for a command, and the wildcards from its family's on. Nothing broader is ever of use. */
export function rulesFor({ text }: Step): PossibleRule[] {
  const [, variables = '', command = ''] = /^((?:\w+=\S* +)*)(.*)$/s.exec(text) ?? [];
  const words = command.split(/[ \t]+/);
  const {
    danger,
    barsExact,
    length,
    runsRepositoryCode = false,
  } = familyOf(words.map((word) => word.replace(/['"\\]/g, '')));
  const rules: PossibleRule[] = [];
  const isWritable = text.length <= LONGEST_EXACT && !/[*\\\n]|[^\P{C}]/u.test(text) && !text.includes(MASK);
  if (isWritable && !/[$`<]/.test(text) && !/['"]/.test(variables)) {
    const rule = `Bash(${text.replace(/[()]/g, '\\$&')})`;
    rules.push({
      rule,
      command: text,
      isExact: true,
      danger: barsExact && danger,
      isFamily: false,
      runsRepositoryCode,
    });
  }
  const plain = words.findIndex((word) => !/^[\w./:@+=-]{1,60}$/.test(word) || word.includes(MASK));
  const most = variables ? 0 : Math.min(plain < 0 ? words.length : plain, length + EXTRA_WORDS);
  for (let count = length; count <= most; count++) {
    const prefix = words.slice(0, count).join(' ');
    rules.push({
      rule: `Bash(${prefix} *)`,
      command: prefix,
      isExact: false,
      danger,
      isFamily: count === length,
      runsRepositoryCode,
    });
  }
  return rules;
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
