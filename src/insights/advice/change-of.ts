import type { Traits } from '../../calls/call.ts';
import { DOUBTS, judge, REASONS, type Verdict } from '../../permissions/judge.ts';
import { MODE } from '../../permissions/proposals/settings-of.ts';
import type { Reading } from '../../permissions/tools/tool.ts';
import { BASH } from '../../shell/shell-tools.ts';
import { isUnasking, perReading } from './history.ts';
import type { RulesAndMode } from './settings-body.ts';

export const UNJUDGED = {
  no_command_text: 'The client sent no command text',
  no_subject: 'The client did not say what it acted on',
  unknown_decision: 'Nothing says who decided',
  unknown_mode: 'It ran unasked, in a permission mode that may have let it',
  unknown_settings: 'Config refused it, and a deny rule that stays in force would refuse it again',
  ...REASONS,
} as const;

export type Unjudged = keyof typeof UNJUDGED;

/** What the rules would have changed for one call. */
export type Change =
  | { readonly kind: 'none' | 'allowed' | 'prompted' | 'blocked' }
  | { readonly kind: 'unjudged'; readonly reason: Unjudged };

const NONE: Change = { kind: 'none' };

/**
 * Judges calls under some rules, and sets that beside what happened. `isMerged` says that the rules are added to those
 * that were in force, which then still decide what they did. Otherwise they replace them.
 */
export function changesUnder(rules: RulesAndMode, isMerged: boolean) {
  const verdictOf = perReading((reading, mode): Verdict => {
    const verdict = judge(reading, rules, mode);
    if (verdict.rules.length > 0) return verdict;
    // A directory or a mode decides as a rule does, so it is named as one.
    const isByDirectory =
      verdict.outcome === 'allow' &&
      rules.directories.length > 0 &&
      judge(reading, { ...rules, directories: [] }, mode).outcome !== 'allow';
    if (isByDirectory) return { ...verdict, reason: 'allow_rule', rules: ['additionalDirectories'] };
    const mayBeByMode = verdict.reason === 'absolute_path' && verdict.unmet.every(({ isFreeIn }) => isFreeIn === mode);
    const isByMode =
      mode === 'acceptEdits' && rules.defaultMode === mode && (verdict.reason === 'accept_edits' || mayBeByMode);
    return isByMode ? { ...verdict, rules: [MODE + mode] } : verdict;
  });
  return (traits: Traits, reading: Reading) => {
    const own = traits.permission_mode ?? 'default';
    const verdict = verdictOf(reading, own === 'default' ? (rules.defaultMode ?? own) : own);
    const change = changeOf(traits, verdict, isMerged);
    const lacksText = verdict.reason === 'incomplete' && !reading.call.text;
    if (!lacksText || (change.kind === 'none' && reading.call.tool !== BASH)) return { verdict, change };
    const reason = reading.call.tool === BASH ? 'no_command_text' : 'no_subject';
    return { verdict, change: { kind: 'unjudged', reason } as Change };
  };
}

function changeOf(traits: Traits, { outcome, reason }: Verdict, isMerged: boolean): Change {
  const { decided_by, decision, permission_mode: mode, prompt_reason } = traits;
  const isPrompt = decided_by === 'person';
  const wasBlocked = decision === 'reject' && !isPrompt;
  if (outcome === 'deny') return wasBlocked ? NONE : { kind: 'blocked' };
  if (decided_by === 'unknown') return { kind: 'unjudged', reason: 'unknown_decision' };
  if (reason === 'ask_rule') {
    if (isPrompt || wasBlocked) return NONE;
    return { kind: mode === 'dontAsk' ? 'blocked' : 'prompted' };
  }

  if (isPrompt || wasBlocked) {
    if (isPrompt && (prompt_reason === 'hook' || (isMerged && prompt_reason === 'ask_rule'))) return NONE;
    if (DOUBTS.has(reason)) return { kind: 'unjudged', reason };
    // What needs no rule, or is in a mode that does not ask, was stopped by a rule, a hook or the classifier.
    const isFree = reason === 'read_only' || (reason === 'accept_edits' && mode === 'acceptEdits');
    const wasByRule = isFree || (isUnasking(traits) && (isPrompt || decided_by === 'config'));
    const stands = wasByRule && (isMerged || decided_by === 'hook' || decided_by === 'classifier');
    if (outcome !== 'allow' || stands) return NONE;
    return isMerged && decided_by === 'config' ? { kind: 'unjudged', reason: 'unknown_settings' } : { kind: 'allowed' };
  }

  if (outcome === 'allow' || isMerged || decided_by !== 'config' || isUnasking(traits)) return NONE;
  if (DOUBTS.has(reason)) return { kind: 'unjudged', reason };
  if (mode === null) return { kind: 'unjudged', reason: 'unknown_mode' };
  return { kind: mode === 'dontAsk' ? 'blocked' : 'prompted' };
}
