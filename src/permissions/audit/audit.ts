import { MASK, maskSecrets } from '../../shell/secrets/mask-secrets.ts';
import { SHELL_TOOLS } from '../../shell/shell-tools.ts';
import { parseRule, type Rule } from '../rules/rule.ts';
import { isManaged, type RuleSet, SHUT_OUT, withRules } from '../rules/rule-set.ts';
import { tooBroadIn } from './breadth.ts';
import { coveredIn } from './covering.ts';

export const FINDING_CODES = [
  'holds_secret',
  'too_broad',
  'ignored',
  'shadowed',
  'redundant',
  'one_off',
  'unused',
] as const;

export interface Finding {
  readonly code: (typeof FINDING_CODES)[number];
  readonly message: string;
  readonly fix: string;
}

/** What history shows of a rule. */
export interface Use {
  /** Null where the calls cannot tell. */
  readonly matches: number | null;
  /** The calls of its tool that it was tried on. */
  readonly tried: number;
}

const LONGEST_COMMAND = 100;
const LONGEST_QUOTE = 80;
/** A variable is no secret, and so a wildcard is none. */
const FOR_STAR = '$ANY_TEXT_';
/** Fewer calls are too few to drop a rule for not matching them. */
const ENOUGH_CALLS = 1000;

/** A rule's text without its credentials. */
export function maskRule(text: string): string {
  const [, head = '', content = text, tail = ''] = /^(\w+\()(.*?)((?::\*)?\))$/s.exec(text) ?? [];
  return head + maskSecrets(content.replaceAll('*', () => FOR_STAR)).replaceAll(FOR_STAR, '*') + tail;
}

function quoted({ text, layer }: Rule, beside: Rule): string {
  const masked = maskRule(text);
  const short = masked.length > LONGEST_QUOTE ? `${masked.slice(0, LONGEST_QUOTE)}…` : masked;
  return layer === beside.layer ? short : `${short} in ${layer}`;
}

/** It spells out a whole script or a commit's message. */
const looksSaved = ({ list, tool, text, fault }: Rule) =>
  list === 'allow' &&
  !fault &&
  SHELL_TOOLS.includes(tool) &&
  (text.length > LONGEST_COMMAND || /\n|\bcommit .*-a?m ["'][^*]{8}/.test(text));

/** Whoever has the narrow rule's file has the wide rule's too. A user's file and a project's reach different people. */
const reaches = (wide: Rule, narrow: Rule) =>
  wide.layer === narrow.layer ||
  isManaged(wide.layer) ||
  (narrow.layer === 'local' && /^(?:user|project)$/.test(wide.layer));

/** What can be found with no history, once. */
export function examine(rules: RuleSet) {
  const covered = coveredIn(rules);
  const broad = tooBroadIn(rules);
  const secret = new Set(rules.all.filter(({ text }) => maskRule(text) !== text));

  function findingsOf(rule: Rule, { matches, tried }: Use): Finding[] {
    const findings: Finding[] = [];
    const add = (code: Finding['code'], message: string, fix: string) => findings.push({ code, message, fix });
    const cover = covered.get(rule);
    const example = broad.get(rule);
    if (secret.has(rule))
      add('holds_secret', 'It has a credential in its text.', 'Remove it, and replace the credential.');
    if (example) {
      const call = `${example.tool === rule.tool ? '' : `${example.tool} `}${maskSecrets(example.text ?? '')}`;
      add(
        'too_broad',
        `It allows \`${call}\`, which ${example.does.replace(/^./, (first) => first.toLowerCase())}.`,
        'Narrow it, or add an ask rule.',
      );
    }
    if (rule.fault) {
      const { problem, fix, meant } = rule.fault;
      add('ignored', problem, secret.has(rule) && meant ? fix.replace(meant, () => maskRule(meant)) : fix);
    }
    if (cover) {
      const [by] = cover.by as [Rule];
      const others = cover.by.map((other) => quoted(other, rule)).join(' and ');
      let fix = cover.by.every((other) => reaches(other, rule))
        ? 'Remove it'
        : 'Remove it if everyone who has this file has that one';
      if (cover.by.some((other) => broad.has(other))) fix = 'Remove it only if that rule stays';
      if (cover.code === 'shadowed')
        add(cover.code, `The ${by.list} rule ${others} always wins.`, `${fix}, or narrow the ${by.list} rule.`);
      else
        add(
          cover.code,
          by.text === rule.text && by.layer === rule.layer ? 'It is listed twice.' : `It is covered by ${others}.`,
          `${fix}.`,
        );
    }
    if (looksSaved(rule) && (matches ?? 0) <= 1) add('one_off', 'It was saved from one long command.', 'Remove it.');
    if (matches === 0 && tried > 0 && !rule.fault) {
      const fix =
        rule.list === 'allow' ? 'Remove it, unless it is for rarer work.' : 'Keep it if it guards against something.';
      add('unused', `It matched none of ${tried.toLocaleString('en-US')} ${tried === 1 ? 'call' : 'calls'}.`, fix);
    }
    return findings;
  }

  /** What becomes of each rule: itself, a mended one, or none. No deny or ask rule goes that could stop a call. */
  function tidy(useOf: (rule: Rule) => Use): Map<Rule, Rule | undefined> {
    const mended = (rule: Rule): Rule | undefined => {
      const { text, list, layer, fault } = rule;
      if (list === 'allow') {
        const use = useOf(rule);
        const isDropped = findingsOf(rule, use).some(({ code }) =>
          code === 'unused' ? use.tried >= ENOUGH_CALLS : code !== 'redundant' && code !== 'shadowed',
        );
        return isDropped ? undefined : rule;
      }
      if (!secret.has(rule) && (!fault?.meant || fault === SHUT_OUT)) return rule;
      return parseRule(
        maskRule(fault?.meant ?? text)
          .replaceAll(MASK, '*')
          .replace(/(\*.*):\*\)$/s, '$1 *)'),
        list,
        layer,
      );
    };
    const next = new Map(rules.all.map((rule) => [rule, mended(rule)]));
    // A rule that a dropped one covered is needed again.
    const left = [...next.values()].filter((rule) => rule !== undefined);
    const needless = coveredIn(withRules(left, rules), reaches);
    for (const [rule, kept] of next) if (kept && needless.has(kept)) next.set(rule, undefined);
    return next;
  }

  return { findingsOf, tidy };
}
