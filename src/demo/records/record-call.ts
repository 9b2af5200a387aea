import { pickInput } from '../model/action.ts';
import type { Call, Execution, Turn } from '../model/session.ts';
import { Random } from '../random.ts';
import type { Recorder } from './recorder.ts';

/** The three spans and two events of a call, and the events of hooks around it. */
export function recordCall(out: Recorder, turn: Turn, call: Call): void {
  const spanId = out.random.hex(16);
  const parameters = toolParameters(out, call);
  if (call.command && out.session.person.team.hasBashHook) {
    const outcome = call.permission.decidedBy === 'hook' ? 'num_blocking' : 'num_success';
    recordHook(out, turn, 'PreToolUse', call, call.start, out.random.between(20, 120), outcome);
  }
  if (call.formatting) {
    const { durationMs, succeeded } = call.formatting;
    const end = call.start + call.durationMs + durationMs;
    recordHook(out, turn, 'PostToolUse', call, end, durationMs, succeeded ? 'num_success' : 'num_non_blocking_error');
  }
  recordWait(out, turn, call, spanId);
  recordDecision(out, turn, call, parameters);
  if (call.execution) {
    recordExecution(out, turn, call, call.execution, spanId);
    recordResult(out, turn, call, call.execution, parameters);
  }
  recordTool(out, turn, call, spanId);
}

const description = 'Run the next step of the task';
const conversationOf = (out: Recorder, call: Call) => out.recent(call.request.subagent?.id ?? out.session.id);
const errorOf = (call: Call) => (call.command ? 'ShellError' : 'Error');

function toolParameters(out: Recorder, { command }: Call): string | undefined {
  if (!command || !out.quirks.sendsCommandText) return undefined;
  return JSON.stringify({ bash_command: command.text.split(' ', 1)[0], full_command: command.text, description });
}

/** Drawn from the call's id, so that it takes nothing from the draws that decide what happens. */
function inputOf({ quirks, session: { person, repository } }: Recorder, { tool, command, toolUseId }: Call) {
  if (command || !quirks.sendsCommandText) return undefined;
  const folder = `/home/${person.email.split('@')[0]}/work/${repository ?? 'scratch'}`;
  return pickInput(tool, folder, person.team.stack, new Random(Number.parseInt(toolUseId.slice(-7), 16)));
}

function recordTool(out: Recorder, turn: Turn, call: Call, spanId: string): void {
  const { sendsClass, sendsCommandText } = out.quirks;
  out.spans.push({
    name: 'claude_code.tool',
    traceId: turn.traceId,
    spanId,
    parentSpanId: call.request.subagent?.parentSpanId ?? turn.spanId,
    start: call.start,
    time: call.start + call.durationMs,
    attributes: {
      'gen_ai.provider.name': out.recent('anthropic'),
      'span.type': 'tool',
      tool_name: call.tool,
      tool_name_safe: sendsClass ? call.tool : undefined,
      'gen_ai.operation.name': out.recent('execute_tool'),
      'gen_ai.tool.name': out.recent(call.tool),
      'gen_ai.conversation.id': conversationOf(out, call),
      full_command: sendsCommandText ? call.command?.text : undefined,
      file_path: inputOf(out, call)?.file_path,
      bash_command_class: sendsClass ? call.command?.commandClass : undefined,
      bash_argv0: sendsClass ? call.command?.argv0 : undefined,
      agent_id: call.request.subagent?.id,
      tool_use_id: call.toolUseId,
      'gen_ai.tool.call.id': call.toolUseId,
      duration_ms: call.durationMs,
      'gen_ai.tool.type': out.recent('function'),
    },
  });
}

function recordWait(out: Recorder, turn: Turn, call: Call, parentSpanId: string): void {
  const { decision, source, waitMs } = call.permission;
  const { waitKnowsSource } = out.quirks;
  out.spans.push({
    name: 'claude_code.tool.blocked_on_user',
    traceId: turn.traceId,
    spanId: out.random.hex(16),
    parentSpanId,
    start: call.start,
    time: call.start + waitMs,
    attributes: {
      'gen_ai.provider.name': out.recent('anthropic'),
      'span.type': 'tool.blocked_on_user',
      tool_name: out.recent(call.tool),
      tool_name_safe: out.recent(call.tool),
      'gen_ai.conversation.id': conversationOf(out, call),
      tool_use_id: out.recent(call.toolUseId),
      'gen_ai.tool.call.id': out.recent(call.toolUseId),
      duration_ms: waitMs,
      decision: waitKnowsSource || decision === 'reject' ? decision : 'unknown',
      source: waitKnowsSource ? source : 'unknown',
    },
  });
}

function recordExecution(out: Recorder, turn: Turn, call: Call, execution: Execution, parentSpanId: string): void {
  const start = call.start + call.permission.waitMs;
  const error = execution.succeeded ? undefined : errorOf(call);
  out.spans.push({
    name: 'claude_code.tool.execution',
    traceId: turn.traceId,
    spanId: execution.spanId,
    parentSpanId,
    start,
    time: start + execution.durationMs,
    error,
    attributes: {
      'gen_ai.provider.name': out.recent('anthropic'),
      'span.type': 'tool.execution',
      tool_name: out.recent(call.tool),
      tool_name_safe: out.recent(call.tool),
      'gen_ai.conversation.id': conversationOf(out, call),
      tool_use_id: call.toolUseId,
      'gen_ai.tool.call.id': call.toolUseId,
      duration_ms: execution.durationMs,
      success: execution.succeeded,
      'error.type': out.recent(error && 'tool_error'),
      error,
      error_class: out.quirks.sendsClass ? error : undefined,
    },
  });
}

function recordDecision(out: Recorder, turn: Turn, call: Call, parameters: string | undefined): void {
  const { permission, request } = call;
  out.event('tool_decision', call.start + permission.waitMs, turn, {
    decision: permission.decision,
    source: permission.source,
    tool_name: call.tool,
    tool_use_id: call.toolUseId,
    tool_source: out.quirks.sendsClass ? 'builtin' : undefined,
    tool_parameters: parameters,
    classifier_verdict: permission.verdict,
    permission_mode: out.recent(turn.mode),
    request_id: out.recent(request.id),
    model: out.recent(request.model),
    agent_id: out.recent(request.subagent?.id),
    canonical_model: out.recent(request.model),
  });
}

function recordResult(out: Recorder, turn: Turn, call: Call, execution: Execution, parameters?: string): void {
  const { permission, request, command } = call;
  out.event('tool_result', call.start + permission.waitMs + execution.durationMs, turn, {
    tool_name: call.tool,
    tool_use_id: call.toolUseId,
    success: String(execution.succeeded),
    duration_ms: String(execution.durationMs),
    error_type: execution.succeeded ? undefined : errorOf(call),
    tool_parameters: parameters,
    tool_input: JSON.stringify(parameters ? { command: command?.text, description } : inputOf(out, call)),
    tool_input_size_bytes: String(command ? command.text.length + 60 : out.random.around(200, 1)),
    tool_result_size_bytes: execution.succeeded ? String(out.random.around(700, 1.4)) : undefined,
    decision_source: out.quirks.isTerminal ? permission.source : undefined,
    decision_type: out.quirks.isTerminal ? permission.decision : undefined,
    request_id: out.recent(request.id),
    agent_id: out.recent(request.subagent?.id),
  });
}

const hookCounts = {
  num_success: '0',
  num_blocking: '0',
  num_non_blocking_error: '0',
  num_cancelled: '0',
  stdout_chars: '0',
  additional_context_chars: '0',
  system_message_chars: '0',
  initial_user_message_chars: '0',
  num_outputs_persisted: '0',
};

function recordHook(
  out: Recorder,
  turn: Turn,
  event: string,
  { tool }: Call,
  end: number,
  durationMs: number,
  outcome: keyof typeof hookCounts,
): void {
  const hook = {
    hook_event: event,
    hook_name: `${event}:${tool}`,
    num_hooks: '1',
    managed_only: 'false',
    hook_source: 'merged',
    safe_mode: 'false',
  };
  out.event('hook_execution_start', end - durationMs, turn, hook);
  const ended = { ...hook, ...hookCounts, [outcome]: '1', total_duration_ms: String(durationMs) };
  out.event('hook_execution_complete', end, turn, ended);
}
