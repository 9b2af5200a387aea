import { isAbsolute } from './bash/paths.ts';
import { OBSTACLES, type Reading } from './bash/read-line.ts';
import { hasReadOnlyForms } from './bash/read-only.ts';
import { type Refusable, refusableIn } from './bash/refusable.ts';
import { coversPath } from './rules/path-pattern.ts';
import type { RuleList } from './rules/rule-list.ts';
import type { RuleSet } from './rules/rule-set.ts';

export const REASONS = {
  deny_rule: 'A deny rule matches',
  ask_rule: 'An ask rule matches',
  allow_rule: 'Allow rules cover every command that is not read-only',
  read_only: 'It is in the built-in read-only set',
  no_rule: 'No allow rule covers one of its commands',
  unfamiliar_option: 'No allow rule covers it, and its options are not known to be read-only',
  absolute_path: 'It names an absolute path, which prompts unless it is in the working directory',
  ...OBSTACLES,
} as const;

export type Reason = keyof typeof REASONS;

/** With these the outcome is `prompt` for want of knowledge: the client may allow the command. */
export const DOUBTS: ReadonlySet<Reason> = new Set([
  'incomplete',
  'absolute_path',
  'outside_directory',
  'unfamiliar_option',
]);

export interface Verdict {
  readonly outcome: 'allow' | 'prompt' | 'deny';
  readonly reason: Reason;
  /** The rules that decided. With a doubt, those that would allow the command. */
  readonly rules: readonly string[];
}

/** What Claude Code does with a command in the default permission mode. In doubt it is `prompt`, never `allow`. */
export function judge(reading: Reading, rules: RuleSet): Verdict {
  const { allow, ask, deny } = rules;
  const prompt = (reason: Reason, by: readonly string[] = []): Verdict => ({ outcome: 'prompt', reason, rules: by });
  const refusable = deny.isEmpty && ask.isEmpty && !allow.wholeTool ? undefined : refusableIn(reading.line);
  const denying = refusable && refusing(deny, reading.line, refusable);
  if (denying) return { outcome: 'deny', reason: 'deny_rule', rules: [denying] };
  const asking = refusable && refusing(ask, reading.line, { ...refusable, reads: [], writes: [] });
  if (asking) return prompt('ask_rule', [asking]);

  const matches = reading.needs.map((step) => allow.matching(step.spellings)[0] ?? allow.wholeTool);
  const used = [...new Set(matches)].filter((rule) => rule !== undefined);
  const unmatched = reading.needs.filter((_, at) => matches[at] === undefined);
  if (reading.obstacle === 'incomplete') return prompt('incomplete', unmatched.length ? [] : used);
  if (allow.wholeTool && refusable?.isGuarded) return prompt('protected_path');
  const isReadable = reading.obstacle !== 'unparsed' || (deny.isEmpty && ask.isEmpty);
  const whole = (isReadable && allow.wholeTool) || (reading.takesExactRule && allow.exactly(reading.line));
  if (whole) return { outcome: 'allow', reason: 'allow_rule', rules: [whole] };

  const isOutside = reading.absolutePaths.some((path) => !rules.directories.some((folder) => isWithin(path, folder)));
  // Where the shell stood decides these, so the rules are looked at first.
  const isOfPlace = reading.obstacle === 'outside_directory' || (isOutside && reading.obstacle === 'changes_directory');
  if (reading.obstacle && !isOfPlace) return prompt(reading.obstacle);
  if (unmatched.length) {
    return prompt(
      unmatched.every((step) => !step.isReadOnly && hasReadOnlyForms(step.words)) ? 'unfamiliar_option' : 'no_rule',
    );
  }
  if (isOutside || isOfPlace) return prompt(isOutside ? 'absolute_path' : 'outside_directory', used);
  return { outcome: 'allow', reason: used.length ? 'allow_rule' : 'read_only', rules: used };
}

function refusing(list: RuleList, line: string, { spellings, reads, writes }: Refusable): string | undefined {
  return (
    list.wholeTool ??
    list.exactly(line) ??
    list.matching(spellings)[0] ??
    list.paths.find(({ tool, pattern }) => (tool === 'Read' ? reads : writes).some((path) => coversPath(pattern, path)))
      ?.text
  );
}

function isWithin(path: string, folder: string): boolean {
  return isAbsolute(folder) && `${path}/`.startsWith(folder.replace(/\/?$/, '/'));
}
