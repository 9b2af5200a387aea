import { DANGERS } from '../../shell/programs/entry.ts';

/** Why a rule is never proposed. */
export const WITHHELD = {
  ...DANGERS,
  secrets: 'It covers secrets, settings or hooks',
  breadth: 'It covers a whole home or system folder, or tools that are yet to come',
  mode: 'It lets Claude edit any file of any project, so it is proposed only with --modes',
} as const;

export type Withheld = keyof typeof WITHHELD;

/** A rule, an additional directory or a mode that would cover something that a call needs. */
export interface PossibleRule {
  /** As in a settings file. */
  readonly rule: string;
  readonly tool: string;
  /** All that it matches if it is exact, and otherwise how that starts, with the space or slash that follows. */
  readonly start: string;
  readonly isExact: boolean;
  /** With one, it is never proposed as an allow rule. */
  readonly danger: Withheld | undefined;
  /** It is the rule that a person would think of first, such as `git push *`. */
  readonly isFamily: boolean;
  readonly runsRepositoryCode: boolean;
  /** Ask rules that must go with it, for what its wildcard would otherwise admit. */
  readonly fences: readonly string[];
  /** What it lets Claude do unasked. */
  readonly exposes: string;
}

export const PLAIN_RULE = { danger: undefined, isFamily: false, runsRepositoryCode: false, fences: [] } as const;

/** Whether `wide` matches all that `narrow` does. */
export function includes(wide: PossibleRule, narrow: PossibleRule): boolean {
  if (wide.rule === narrow.rule) return true;
  return wide.tool === narrow.tool && !wide.isExact && `${narrow.start} `.startsWith(wide.start);
}

/** For sorting: exact rules first, then longer prefixes. For one folder, `Read(…)` is before `additionalDirectories`. */
export const narrowestFirst = (a: PossibleRule, b: PossibleRule): number =>
  Number(b.isExact) - Number(a.isExact) ||
  b.start.length - a.start.length ||
  Number(a.tool === 'Edit') - Number(b.tool === 'Edit') ||
  (a.rule < b.rule ? -1 : 1);
