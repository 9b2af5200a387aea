import { ProtobufLogsSerializer } from '@opentelemetry/otlp-transformer';
import { failureOf } from '../../shell/meaning/failure-of.ts';
import { CLAUDE_CODE } from '../claude-code/claude-code.ts';
import { CAUSE, EXIT_CODE } from '../claude-code/meaning.ts';
import { hostOf, isShell, subjectKeyOf } from '../claude-code/tool-input.ts';
import { type Ending, outputOf } from './ending.ts';
import { numberIn, objectIn, type Row, textIn } from './rows.ts';
import { ROW, TRANSCRIPT_CALL, TRANSCRIPT_COST, TRANSCRIPT_REQUEST } from './transcripts.ts';

// What a transcript tells is archived as OTLP events, with telemetry's attribute names wherever it has one.

type Attributes = Record<string, string | number | boolean | undefined>;

export interface TranscriptEvent {
  readonly name: string;
  readonly time: number;
  readonly attributes: Attributes;
}

/** Those that have a value. An object spread would take longer than reading the transcript does. */
function attributesOf(...parts: (Attributes | undefined)[]): Attributes {
  const all: Attributes = {};
  for (const part of parts) for (const key in part) if (part[key] !== undefined) all[key] = part[key];
  return all;
}

/** A `tool_use` block. */
export interface CallStart {
  readonly row: Row;
  readonly block: Row;
  /** Its row and place there, which a forked session keeps. */
  readonly identity: string;
  readonly time: number;
  readonly mode: string | undefined;
}

interface CallEnd {
  /** The `tool_result` block, and its row. */
  readonly result: Row;
  readonly row: Row;
  readonly ending: Ending;
  /** What ran, where a hook may have rewritten it. */
  readonly input: unknown;
  /** When its turn came, when it started if a row says so, and when it ended. */
  readonly asked: number;
  readonly started: number | undefined;
  readonly ended: number;
}

/** By how a `reasonCode` begins. */
const PROMPT_REASONS = [
  ['bashMiss:no-rule-match', 'no_rule'],
  ['rule:', 'ask_rule'],
  ['hook', 'hook'],
  ['workingDir', 'outside_working_directory'],
] as const;

const whereFrom = (row: Row): Attributes => ({
  'session.id': textIn(objectIn(row.forkedFrom).sessionId) ?? textIn(row.sessionId),
  'app.version': textIn(row.version),
  'app.entrypoint': textIn(row.entrypoint),
  agent_id: textIn(row.agentId) ?? (row.isSidechain === true ? 'unnamed' : undefined),
  model: textIn(objectIn(row.message).model),
});

/** Of a call's input, only what says what it acted on, and how it ran. */
function actedOn(tool: string | undefined, input: Row): Attributes {
  const key = subjectKeyOf(tool);
  const subject = key && textIn(input[key]);
  const details = {
    ...(subject && { [key]: key === 'url' ? `https://${hostOf(subject) ?? ''}` : subject }),
    ...(input.run_in_background === true && { run_in_background: true }),
    ...(input.dangerouslyDisableSandbox === true && { dangerouslyDisableSandbox: true }),
  };
  return {
    full_command: isShell(tool) ? textIn(input.command) : undefined,
    tool_input: Object.keys(details).length > 0 ? JSON.stringify(details) : undefined,
  };
}

export function callEvent({ row, block, identity, time, mode }: CallStart, end?: CallEnd): TranscriptEvent {
  const tool = textIn(block.name);
  const input = objectIn(end?.input ?? block.input);
  const failure =
    end?.ending.success === false
      ? failureOf(tool ?? null, textIn(input.command) ?? null, outputOf(end.result))
      : undefined;
  const own = {
    [ROW]: end ? `${identity}:ended` : identity,
    tool_use_id: textIn(block.id),
    tool_name: tool,
    permission_mode: mode,
    cwd: textIn(row.cwd),
    [CAUSE]: failure?.cause ?? undefined,
    [EXIT_CODE]: failure?.exitCode ?? undefined,
  };
  const attributes = attributesOf(whereFrom(row), own, actedOn(tool, input), end && outcomeOf(time, end));
  return { name: TRANSCRIPT_CALL, time, attributes };
}

function outcomeOf(time: number, { row, ending, asked, started, ended }: CallEnd): Attributes {
  // Without a start, wait and execution cannot be told apart. A refused call's whole time is its wait.
  const answered = started ?? (ending.decision === 'reject' ? ended : undefined);
  const code = textIn(objectIn(row.permissionDecision).reasonCode);
  const reason = PROMPT_REASONS.find(([start]) => code?.startsWith(start))?.[1];
  const isDenied = ending.source === 'config' && ending.decision === 'reject' && reason === 'ask_rule';
  return attributesOf(ending as Attributes, {
    prompt_reason: ending.source?.startsWith('user_') ? reason : isDenied ? 'deny_rule' : undefined,
    duration_ms: numberIn(ended - time),
    wait_ms: answered && Math.max(0, answered - asked),
    execution_ms: started && numberIn(ended - started),
    answered_ms: answered && numberIn(answered - time),
  });
}

export function requestEvent(row: Row, time: number): TranscriptEvent {
  const message = objectIn(row.message);
  const usage = objectIn(message.usage);
  const id = textIn(row.requestId) ?? textIn(message.id) ?? textIn(row.uuid);
  const attributes = attributesOf(whereFrom(row), {
    [ROW]: textIn(row.uuid) ?? id,
    request_id: id,
    input_tokens: numberIn(usage.input_tokens),
    output_tokens: numberIn(usage.output_tokens),
    cache_read_tokens: numberIn(usage.cache_read_input_tokens),
    cache_creation_tokens: numberIn(usage.cache_creation_input_tokens),
  });
  return { name: TRANSCRIPT_REQUEST, time, attributes };
}

const endOf = ({ startTime, totalDuration }: Row) =>
  (numberIn(startTime) ?? Number.NaN) + (numberIn(totalDuration) ?? 0);

/** What a `cost-state` row adds to the one before it, for each model. A total that fell was started again. */
export function costEvents(row: Row, previous: Row): TranscriptEvent[] {
  const totals = ['totalCostUSD', 'totalAPIDuration', 'totalDuration'];
  const before = totals.every((key) => (numberIn(row[key]) ?? 0) >= (numberIn(previous[key]) ?? 0)) ? previous : {};
  const costOf = (state: Row, model: string) => numberIn(objectIn(objectIn(state.modelUsage)[model]).costUSD) ?? 0;
  const time = endOf(row);
  return Object.keys(objectIn(row.modelUsage)).flatMap((model) => {
    const cost_usd = costOf(row, model) - costOf(before, model);
    const attributes = attributesOf(whereFrom(row), {
      [ROW]: `${row.startTime}:${model}`,
      model,
      cost_usd,
      duration_ms: numberIn(time - (endOf(before) || (row.startTime as number))),
    });
    return cost_usd > 0 && time > 0 ? [{ name: TRANSCRIPT_COST, time, attributes }] : [];
  });
}

/**
 * An OTLP protobuf request for logs. Transcripts name no person, so `user` says whose they are. The serializer is typed
 * for the SDK's live objects, but reads only the fields given here.
 */
export function encodeEvents(events: readonly TranscriptEvent[], user: string | undefined): Buffer {
  const resource = { attributes: user ? { [user.includes('@') ? 'user.email' : 'enduser.id']: user } : {} };
  const instrumentationScope = { name: 'toolscope.transcripts' };
  const records = events.map(({ name, time, attributes }) => ({
    resource,
    instrumentationScope,
    hrTime: [Math.floor(time / 1000), Math.round((time % 1000) * 1e6)],
    hrTimeObserved: [0, 0],
    body: CLAUDE_CODE + name,
    attributes,
    droppedAttributesCount: 0,
  }));
  return Buffer.from(ProtobufLogsSerializer.serializeRequest(records as never) ?? []);
}
