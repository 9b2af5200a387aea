import { DOUBTS, REASONS, type Verdict } from '../../permissions/judge.ts';
import type { StoredCall } from '../../store/contract.ts';
import { isUnasking } from './history.ts';

export const UNJUDGED = {
  no_command_text: 'The client sent no command text',
  unknown_decision: 'Nothing says who decided',
  unknown_mode: 'It ran unasked, in a permission mode that may have let it',
  ...REASONS,
} as const;

export type Unjudged = keyof typeof UNJUDGED;

/** What the rules would have changed for one call. */
export type Change =
  | { readonly kind: 'none' | 'allowed' | 'prompted' | 'blocked' }
  | { readonly kind: 'unjudged'; readonly reason: Unjudged };

const NONE: Change = { kind: 'none' };

/**
 * `isMerged` says that the rules are added to those that were in force, which then still decide what they did.
 * Otherwise they replace them.
 */
export function changeOf(call: StoredCall, { outcome, reason }: Verdict, isMerged: boolean): Change {
  const { traits } = call;
  const { decided_by, decision, permission_mode: mode } = traits;
  const isPrompt = decided_by === 'person';
  const wasBlocked = decision === 'reject' && !isPrompt;
  if (outcome === 'deny') return wasBlocked ? NONE : { kind: 'blocked' };
  if (decided_by === 'unknown') return { kind: 'unjudged', reason: 'unknown_decision' };
  if (reason === 'ask_rule') {
    if (isPrompt || wasBlocked) return NONE;
    return { kind: mode === 'dontAsk' ? 'blocked' : 'prompted' };
  }

  if (isPrompt || wasBlocked) {
    if (DOUBTS.has(reason)) return { kind: 'unjudged', reason };
    // A read-only command, or one in a mode that does not ask, was stopped by a rule, a hook or the classifier.
    const wasByRule = reason === 'read_only' || (isUnasking(call) && (isPrompt || decided_by === 'config'));
    const stands = wasByRule && (isMerged || decided_by === 'hook' || decided_by === 'classifier');
    return outcome === 'allow' && !stands ? { kind: 'allowed' } : NONE;
  }

  if (outcome === 'allow' || isMerged || decided_by !== 'config' || isUnasking(call)) return NONE;
  if (DOUBTS.has(reason)) return { kind: 'unjudged', reason };
  const mayBeTheMode =
    mode === null ||
    (mode === 'acceptEdits' && /^(?:fs_mutation|text_transform)$/.test(traits.bash_command_class ?? ''));
  if (mayBeTheMode) return { kind: 'unjudged', reason: 'unknown_mode' };
  return { kind: mode === 'dontAsk' ? 'blocked' : 'prompted' };
}
