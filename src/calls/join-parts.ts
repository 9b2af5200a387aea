import { isSdkPart, joinSdkParts } from '../sources/claude-sdk/sdk-parts.ts';
import { toMicrosecond } from '../sources/coerce.ts';
import type { Call, DecidedBy, JoinSettings } from './call.ts';
import { mergeOrigins } from './origin.ts';
import { compareParts, PART_KINDS, type Part, type PartKind } from './part.ts';

/** One call from its distinct parts (at least one), whatever their order. docs/figures.md states these rules. */
export function joinParts(parts: readonly Part[], settings: JoinSettings): Call {
  if (parts.every(isSdkPart)) return joinSdkParts(parts);
  const latest: (Part | undefined)[] = PART_KINDS.map(() => undefined);
  let earliest = Number.POSITIVE_INFINITY;
  let waited: number | null = null;
  for (const part of parts) {
    const index = PART_KINDS.indexOf(part.kind);
    const other = latest[index];
    if (!other || compareParts(part, other) > 0) latest[index] = part;
    earliest = Math.min(earliest, part.time);
    if (part.kind === 'wait' && part.duration_ms !== null) waited = toMicrosecond((waited ?? 0) + part.duration_ms);
  }
  const of = (kind: PartKind) => latest[PART_KINDS.indexOf(kind)];
  const [tool, execution, wait, result, decided] = [
    of('tool'),
    of('execution'),
    of('wait'),
    of('result'),
    of('decision'),
  ];
  const ranked = latest.filter((part) => part !== undefined);
  const said = ranked.reduce(fillGaps, { ...(ranked[0] as Part) });

  const wait_ms = waited ?? estimateWait(tool, execution);
  const deciders = [wait, decided, result];
  const decider = deciders.find((part) => part?.source);
  const source = decider?.source ?? null;
  const decision =
    decider?.decision ?? deciders.find((part) => part?.decision)?.decision ?? (execution || result ? 'accept' : null);
  const success = decision === 'reject' && said.success === false ? null : said.success;
  const classed =
    ranked.find((part) => part.bash_command_class && !part.is_derived) ?? ranked.find((part) => part.is_derived);
  const unclassed = said.tool_name === 'Bash' ? 'unknown' : null;
  const hasEvents = result || decided;

  return {
    time: Math.floor(tool?.time ?? earliest),
    origin: said.origin,
    traits: {
      tool_name: said.tool_name,
      bash_command_class: classed?.bash_command_class ?? unclassed,
      bash_argv0: said.bash_argv0 ?? unclassed,
      class_source: classed ? (classed.is_derived ? 'derived' : 'reported') : null,
      environment: 'local',
      agent: said.agent_id ? 'subagent' : said.names_agent ? 'main' : null,
      decision,
      source,
      decided_by: whoDecided(source, wait_ms, said.classifier_verdict, settings),
      permission_mode: said.permission_mode,
      classifier_verdict: said.classifier_verdict,
      classifier_category: said.classifier_category,
      outcome: success === null ? null : success ? 'succeeded' : 'failed',
      error_class: decision === 'reject' ? null : said.error_class,
      wait_source: wait_ms === null ? null : waited === null ? 'estimated' : 'measured',
      seen_in: hasEvents ? (tool || execution || wait ? 'both' : 'events') : 'spans',
    },
    trace_id: said.trace_id,
    agent_id: said.agent_id,
    parent_agent_id: said.parent_agent_id,
    wait_ms,
    execution_ms: execution?.duration_ms ?? result?.duration_ms ?? null,
    duration_ms: tool?.duration_ms ?? null,
    command: said.command,
    facts: null,
  };
}

function fillGaps(said: Part, part: Part): Part {
  said.origin = mergeOrigins(said.origin, part.origin);
  said.trace_id ??= part.trace_id;
  said.tool_name ??= part.tool_name;
  said.success ??= part.success;
  said.permission_mode ??= part.permission_mode;
  said.bash_argv0 ??= part.bash_argv0;
  said.names_agent ||= part.names_agent;
  said.agent_id ??= part.agent_id;
  said.parent_agent_id ??= part.parent_agent_id;
  said.command ??= part.command;
  said.error_class ??= part.error_class;
  said.classifier_verdict ??= part.classifier_verdict;
  said.classifier_category ??= part.classifier_category;
  return said;
}

function estimateWait(tool: Part | undefined, execution: Part | undefined): number | null {
  const whole = tool?.duration_ms ?? null;
  const running = execution?.duration_ms ?? null;
  return whole === null || running === null ? null : Math.max(0, toMicrosecond(whole - running));
}

/** A saved rule, or a program that answers prompts, also gives a `user_` source: only the wait tells them from a person. */
function whoDecided(
  source: string | null,
  wait: number | null,
  verdict: string | null,
  settings: JoinSettings,
): DecidedBy {
  if (source?.startsWith('user_') && (wait === null || wait >= settings.minPromptMs)) return 'person';
  if (verdict !== null) return 'classifier';
  if (source === 'hook') return 'hook';
  return source === null ? 'unknown' : 'config';
}
