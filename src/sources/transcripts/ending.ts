import { blocksOf, objectIn, type Row, textIn } from './rows.ts';

/** What became of a call, in telemetry's words. What is absent is unknown. */
export interface Ending {
  readonly decision?: string | undefined;
  readonly source?: string | undefined;
  readonly classifier_verdict?: string | undefined;
  readonly success?: boolean | undefined;
}

const BY_PERSON: Ending = { decision: 'reject', source: 'user_reject' };
const BY_CONFIG: Ending = { decision: 'reject', source: 'config' };

/** By `toolDenialKind`. `permission-rule` is also what a headless run calls a person's or a hook's refusal. */
const DENIALS = new Map<unknown, Ending>([
  ['user-rejected', BY_PERSON],
  ['automode-blocked', { ...BY_CONFIG, classifier_verdict: 'block' }],
  ['automode-unavailable', { ...BY_CONFIG, classifier_verdict: 'unavailable' }],
]);

/** Old clients tell only by how an error's text begins. A command's own output comes after `Exit code`. */
const TEXTS: readonly (readonly [RegExp, Ending])[] = [
  [/^The user doesn't want to (?:proceed with this tool use|take this action right now)/, BY_PERSON],
  [/^Permission to use \S+ .*has been (?:auto-)?denied/s, BY_CONFIG],
  [/^(?:<tool_use_error>)?[^\n]*denied by your permission settings/, BY_CONFIG],
  [/^Claude requested permissions to .* you haven't granted it yet/s, BY_CONFIG],
  [
    /^(?:PreToolUse:\S+ hook (?:blocking )?error|Hook PreToolUse:\S+ denied|\S+ operation blocked by hook)/,
    { decision: 'reject', source: 'hook' },
  ],
  [/^(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel tool call)/, { decision: 'cancelled' }],
  [/^\[Request interrupted by user/, {}],
];

export function outputOf(result: Row): string {
  return (
    textIn(result.content) ??
    blocksOf(result)
      .flatMap(({ text }) => textIn(text) ?? [])
      .join('\n')
  );
}

/** Takes a `tool_result` block, its row, and whether the call is known to have started. */
export function endingOf(result: Row, row: Row, hasStarted: boolean): Ending {
  const isError = result.is_error === true;
  const output = isError ? outputOf(result) : '';
  const told = isError
    ? (DENIALS.get(row.toolDenialKind) ?? TEXTS.find(([text]) => text.test(output))?.[1])
    : undefined;
  const isStopped = told !== undefined || row.toolDenialKind !== undefined;
  const success = isStopped || objectIn(row.toolUseResult).interrupted === true ? undefined : !isError;

  const { decision, source, reasonType } = objectIn(row.permissionDecision);
  if (textIn(decision)) {
    const isAccepted = decision === 'accept';
    return {
      decision: textIn(decision),
      // Nobody was asked where a rule decided, though `source` then names the person who saved the rule.
      source: reasonType === 'rule' ? 'config' : textIn(source),
      classifier_verdict: isAccepted && reasonType === 'classifier' ? 'allow' : told?.classifier_verdict,
      success: isAccepted ? success : undefined,
    };
  }
  if (hasStarted) return { decision: 'accept', success };
  if (isStopped) return told ?? { decision: 'reject' };
  // The client turns invalid input away before anything is decided.
  return output.startsWith('<tool_use_error>') ? { success } : { decision: 'accept', success };
}
