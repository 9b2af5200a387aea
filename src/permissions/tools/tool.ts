import { MASK } from '../../shell/secrets/mask-secrets.ts';
import type { Reason } from '../reasons.ts';
import type { Place } from './place.ts';

export const RULE_LISTS = ['allow', 'ask', 'deny'] as const;
export type ListName = (typeof RULE_LISTS)[number];

export interface ToolCall {
  readonly tool: string;
  /** The command, or the subject: a file's path, a host or URL, a skill, a subagent's type. */
  readonly text?: string | null | undefined;
  /** Only for rules on an input, such as `Agent(model:opus)`. A stored call has none. */
  readonly input?: Readonly<Record<string, unknown>> | undefined;
  readonly cwd?: string | null | undefined;
  readonly home?: string | null | undefined;
}

/** One thing in a call that a rule can match: a command of its line, a file to read or edit, a host, the tool itself. */
export interface Need {
  /** The name that a rule for it has: `Edit` for a file that `Write` or a redirection writes. */
  readonly tool: string;
  /** What a rule is written for. A path is absolute, under the folders of `place`. */
  readonly text: string;
  /** All the texts that a rule may match. */
  readonly spellings: readonly string[];
  /** Why the call prompts while nothing covers this. */
  readonly reason: Reason;
  /** Only a path has one. */
  readonly place?: Place;
  /** It needs no rule in the default mode, or with `acceptEdits`. For a path: if a working directory holds it. */
  readonly isFreeIn?: 'default' | 'acceptEdits' | undefined;
  /** The call that could edit this file instead of reading it: where that is allowed, so is this. */
  readonly asEdit?: () => Reading;
  /** It is a whole command line, which only an exact rule matches. */
  readonly isLine?: true;
  /** Where its folders are unknown, any that could be them will do. */
  readonly isGuess?: true;
}

/** All that can be said of a call before any rule is known. */
export interface Reading {
  readonly call: ToolCall;
  /** Each must be covered for the call to run unasked. */
  readonly needs: readonly Need[];
  /** Why that is not enough. */
  readonly obstacle?: Reason | undefined;
  /** What an allow rule can match besides: commands that are read-only, files in the working directory. */
  readonly free?: readonly Need[];
  /** An exact rule for it allows the call, whatever its commands are. */
  readonly line?: Need | undefined;
  /** It reads files that cannot be placed, after a `cd` or behind `xargs`. That prompts where a Read rule denies any. */
  readonly readsUnseen?: boolean;
  readonly hasBackgroundJob?: boolean;
  /** Deny and ask rules look further than allow rules do. `isGuarded` prompts even where the whole tool is allowed. */
  refusable(): { readonly deny: readonly Need[]; readonly ask: readonly Need[]; readonly isGuarded?: boolean };
}

/** What stands between a rule's parentheses. */
export interface Pattern {
  /** Words that every match has among its `wordsOf`. Rules are found by them. */
  readonly words: readonly string[];
  matches(text: string, need: Need, directories?: readonly string[]): boolean;
  /** A pattern that matches all of these, which have `ANYTHING` for its wildcards, matches all that this one does. */
  examples(): readonly Need[];
  /** Only a command has one: it is the whole pattern. */
  readonly exact?: string;
}

export const ANYTHING = '\u{e000}'.repeat(40);

/** Why the client ignores a rule, or why the rule cannot match what it seems to. */
export interface Fault {
  readonly problem: string;
  readonly fix: string;
  /** The rule that was meant, where that is plain. */
  readonly meant?: string;
}

export interface Tool {
  /** The input that holds a call's text. */
  readonly input?: string;
  read(call: ToolCall): Reading;
  /** Without it, a rule for the tool takes no pattern. `all` is a pattern for every call. */
  pattern?(content: string, list: ListName, layer: string): Pattern | Fault | 'all';
  wordsOf?(text: string): readonly string[];
}

export const needOf = (tool: string, text: string, reason: Reason = 'no_rule'): Need => ({
  tool,
  text,
  spellings: [text],
  reason,
});

const INCOMPLETE = new RegExp(
  String.raw`${MASK}|(?:…|\.\.\.) ?\[(?:\d+ chars|truncated)|\[TRUNCATED|[<[]REDACTED[>\]]|…$`,
);

export const isIncomplete = (text: string) => INCOMPLETE.test(text);

export const meant = (problem: string, rule: string): Fault => ({ problem, fix: `Write ${rule}.`, meant: rule });
