import { SHELL_TOOLS } from '../shell/shell-tools.ts';
import { type Call, type DecidedBy, type DraftCall, emptyCall, type JoinSettings, UNNAMED_MCP_TOOL } from './call.ts';
import { FIELD_NAMES, FIELDS, listText, membersOf } from './fields.ts';
import { toMicrosecond } from './limits.ts';
import { mergeOrigins } from './origin.ts';
import { compareParts, PART_KINDS, type Part, type PartKind } from './part.ts';
import { isSdkPart, joinSdkParts } from './sdk/join-sdk-parts.ts';
import { ASKED_WITHIN_MS, QUESTION_TOOLS } from './time-lost.ts';

/**
 * One call from its distinct parts (at least one), whatever their order. docs/figures.md states these rules. Its
 * `lost_ms` is that of a prompt with no neighbours: see `shareTimeLost`. `modes` are those of its session.
 */
export function joinParts(parts: readonly Part[], settings: JoinSettings, modes: readonly Part[] = []): Call {
  if (parts.every(isSdkPart)) return joinSdkParts(parts);
  const latest: (Part | undefined)[] = PART_KINDS.map(() => undefined);
  for (const part of parts) {
    const index = PART_KINDS.indexOf(part.kind);
    const other = latest[index];
    if (!other || compareParts(part, other) > 0) latest[index] = part;
  }
  const of: Latest = (kind) => latest[PART_KINDS.indexOf(kind)];
  const ranked = latest.filter((part) => part !== undefined);
  const call = firstValues(ranked, Math.floor((of('tool') ?? of('transcript_tool'))?.time ?? earliest(parts)));
  const { traits } = call;

  if (traits.tool_name === UNNAMED_MCP_TOOL) {
    traits.tool_name = ranked.find((part) => part.tool_name?.startsWith('mcp__'))?.tool_name ?? UNNAMED_MCP_TOOL;
  }
  settleCommand(call, of);
  const classed =
    ranked.find((part) => part.bash_command_class && !part.is_derived) ?? ranked.find((part) => part.is_derived);
  const unclassed = SHELL_TOOLS.includes(traits.tool_name ?? '') ? 'unknown' : null;
  traits.bash_command_class = classed?.bash_command_class ?? unclassed;
  traits.bash_argv0 ??= unclassed;
  traits.class_source = classed ? (classed.is_derived ? 'derived' : 'reported') : null;
  traits.environment = 'local';
  traits.permission_mode ??= modeAt(call.time, modes);
  traits.agent = call.agent_id ? 'subagent' : ranked.some((part) => part.names_agent) ? 'main' : null;
  const hasSpans = of('tool') || of('execution') || of('wait');
  if (of('result') || of('decision')) traits.seen_in = hasSpans ? 'both' : 'events';
  else traits.seen_in = hasSpans ? 'spans' : 'transcript';

  const waitStart = settleTimes(call, parts, of);
  settleDecision(call, of, settings);
  settleOutcome(call, ranked.find((part) => part.success !== null)?.success ?? null);
  settleTimeLost(call, waitStart, settings);
  return call;
}

/** The latest part of a kind. */
type Latest = (kind: PartKind) => Part | undefined;

const TYPES = new Map<string, string>(FIELD_NAMES.map((name) => [name, FIELDS[name].type]));
const earliest = (parts: readonly Part[]) =>
  parts.reduce((first, { time }) => Math.min(first, time), Number.POSITIVE_INFINITY);

/** Each field from the first part that has it, and each list from all of them. */
function firstValues(ranked: readonly Part[], time: number): DraftCall {
  const call = emptyCall(time, ranked.map((part) => part.origin).reduce(mergeOrigins));
  for (const part of ranked) {
    // V8 reads the keys of a for-in loop several times as fast as keys from a list.
    for (const name in part) {
      const value = part[name as keyof Part];
      const type = value === null ? undefined : TYPES.get(name);
      if (type === undefined) continue;
      const into = (type === 'trait' || type === 'list' ? call.traits : call) as Record<string, unknown>;
      const known = into[name];
      if (known === null) into[name] = value;
      else if (type === 'list' && known !== value) {
        into[name] = listText([...membersOf(known as string), ...membersOf(value as string)]);
      }
    }
  }
  return call;
}

/** A tool span has the command from before a hook rewrote it, and a length limit may have cut it. */
function settleCommand(call: DraftCall, of: Latest): void {
  const later = [of('decision'), of('result'), of('transcript_tool')].filter((part) => part !== undefined);
  const ran = later.find((part) => part.command !== null)?.command;
  const first = call.command;
  // The client takes `cd <working directory> &&` off a command before it judges it.
  const isSame = first && ran?.startsWith('cd ') && ran.endsWith(`&& ${first}`);
  if (ran && !isSame) call.command = ran;
  // These outlive the text, so they cannot depend on comparing it.
  const told = later.filter((part) => part.purpose !== null);
  if (told.length === 0) return;
  call.traits.purpose = told[0]?.purpose ?? null;
  call.traits.risks = told.every(({ risks }) => risks === told[0]?.risks)
    ? (told[0]?.risks ?? null)
    : listText(told.flatMap(({ risks }) => membersOf(risks)));
  call.traits.outcome_hidden_by = told.find((part) => part.outcome_hidden_by)?.outcome_hidden_by ?? null;
}

function modeAt(time: number, modes: readonly Part[]): string | null {
  if (modes.length === 0) return null;
  const changes = modes.toSorted(compareParts);
  const last = changes.findLast((change) => change.time <= time);
  return last ? last.permission_mode : (changes[0] as Part).mode_before;
}

/** Returns when the wait began. */
function settleTimes(call: DraftCall, parts: readonly Part[], of: Latest): number {
  const durationOf = (kind: PartKind) => of(kind)?.duration_ms ?? null;
  const [whole, running] = [durationOf('tool'), durationOf('execution')];
  const estimate = whole === null || running === null ? null : Math.max(0, toMicrosecond(whole - running));
  const waitsOf = (kind: PartKind) => parts.filter((part) => part.kind === kind && part.duration_ms !== null);
  const measured = waitsOf('wait');
  const waits = measured.length > 0 || estimate !== null ? measured : waitsOf('transcript_wait');
  const waited = toMicrosecond(waits.reduce((sum, part) => sum + (part.duration_ms ?? 0), 0));

  call.wait_ms = waits.length > 0 ? waited : estimate;
  call.traits.wait_source = call.wait_ms === null ? null : measured.length > 0 ? 'measured' : 'estimated';
  call.execution_ms = running ?? durationOf('result') ?? durationOf('transcript_execution');
  call.duration_ms = whole ?? durationOf('transcript_tool');
  return waits.length > 0 ? earliest(waits) : call.time;
}

function settleDecision(call: DraftCall, of: Latest, settings: JoinSettings): void {
  const deciders = [of('wait'), of('decision'), of('result'), of('transcript_wait')];
  // Telemetry can name a person where a saved rule decided; a transcript tells the two apart.
  const isByRule = of('transcript_wait')?.source === 'config';
  const decider = deciders.find((part) => part?.source && !(isByRule && part.source.startsWith('user_')));
  const hasRun = of('execution') || of('result') || of('transcript_execution');
  call.traits.source = decider?.source ?? null;
  call.traits.decision =
    decider?.decision ?? deciders.find((part) => part?.decision)?.decision ?? (hasRun ? 'accept' : null);
  call.traits.decided_by = whoDecided(call, settings);
}

/** A saved rule, or a program that answers prompts, also gives a `user_` source: only the wait tells them from a person. */
function whoDecided({ traits, wait_ms, origin }: Call, settings: JoinSettings): DecidedBy {
  const { source } = traits;
  if (source === 'user_permanent' && wait_ms === null && origin.entrypoint?.startsWith('sdk')) return 'unknown';
  if (source?.startsWith('user_') && (wait_ms === null || wait_ms >= settings.min_prompt_ms)) return 'person';
  if (traits.classifier_verdict !== null) return 'classifier';
  if (source === 'hook') return 'hook';
  return source === null ? 'unknown' : 'config';
}

function settleOutcome({ traits }: DraftCall, success: boolean | null): void {
  const isRejected = traits.decision === 'reject';
  if (!success) traits.outcome_hidden_by = null;
  if (success) traits.outcome = traits.outcome_hidden_by ? null : 'succeeded';
  else traits.outcome = success === null || isRejected ? null : 'failed';
  if (traits.outcome !== 'failed') traits.failure_cause = null;
  if (isRejected) traits.error_class = null;
}

function settleTimeLost(call: DraftCall, waitStart: number, { away_after_ms }: JoinSettings): void {
  const { traits, wait_ms, time } = call;
  const isPrompt = traits.decided_by === 'person';
  if (isPrompt && wait_ms !== null && wait_ms > away_after_ms) traits.left_open = 'yes';
  if (QUESTION_TOOLS.includes(traits.tool_name)) call.lost_ms = 0;
  else if (!isPrompt) call.lost_ms = traits.decided_by === 'unknown' ? null : 0;
  else if (wait_ms !== null) {
    call.lost_ms = Math.min(wait_ms, away_after_ms);
    call.asked_at = Math.abs(waitStart - time) <= ASKED_WITHIN_MS ? waitStart : time;
  }
}
