import { UNNAMED_MCP_TOOL } from '../../calls/call.ts';
import { RECORD_LIMITS } from '../../calls/limits.ts';
import type { Origin } from '../../calls/origin.ts';
import {
  type AddressedPart,
  emptyPart,
  MODE_KEY,
  NO_ID_KEY,
  type Part,
  type PartKind,
  spanTag,
} from '../../calls/part.ts';
import { textHash } from '../../calls/text-hash.ts';
import type { Attributes } from '../../otlp/protobuf/attributes.ts';
import type { Log, OtlpRecord, Span } from '../../otlp/records.ts';
import { amount, known, label, milliseconds, truth } from '../coerce.ts';
import { sessionOf } from '../origin-of.ts';
import { readFailure, readMeaning } from './meaning.ts';
import { commandOf, detailOf, subjectOf } from './tool-input.ts';
import { FIRST_VERSION_WITH_AGENT_ON_EVENTS, isAtLeast } from './versions.ts';

const SPAN_KINDS = new Map<string, PartKind>([
  ['claude_code.tool', 'tool'],
  ['claude_code.tool.execution', 'execution'],
  ['claude_code.tool.blocked_on_user', 'wait'],
]);
const EVENT_KINDS = new Map<string, PartKind>([
  ['tool_result', 'result'],
  ['tool_decision', 'decision'],
]);
const NONE: readonly AddressedPart[] = [];

/** The parts of calls that a scrubbed record holds. */
export function partsOf(record: OtlpRecord, name: string, time: number, origin: Origin): readonly AddressedPart[] {
  if (record.signal === 'traces') {
    const kind = SPAN_KINDS.get(name);
    return kind ? [spanPart(record, emptyPart(kind, record.spanId, time, origin))] : NONE;
  }
  if (name === 'permission_mode_changed') return modeParts(record, emptyPart('mode', null, time, origin));
  const kind = EVENT_KINDS.get(name);
  return kind && record.signal === 'logs' ? [eventPart(record, emptyPart(kind, null, time, origin))] : NONE;
}

/** A span's `duration_ms`; if that is absent or not a number ≥ 0, end − start. */
export function spanDuration(span: Span): number | null {
  return milliseconds(span.attributes.get('duration_ms')) ?? milliseconds(span.end - span.time);
}

function spanPart(span: Span, part: Part): AddressedPart {
  const { attributes, traceId, parentSpanId } = span;
  const key = label(attributes.get('tool_use_id'));
  const parent = parentSpanId && traceId + parentSpanId;
  readShared(part, attributes);
  part.trace_id = traceId;
  part.duration_ms = spanDuration(span);
  if (part.kind !== 'tool') part.sequence = spanTag(parentSpanId);
  if (part.kind === 'wait') {
    part.decision = known(attributes.get('decision'));
    part.source = known(attributes.get('source'));
    return { part, key, parent, span: null };
  }
  if (part.kind === 'execution') {
    part.success = truth(attributes.get('success'));
    part.error_class = known(attributes.get('error_class'));
    readFailure(part, attributes);
    return { part, key, parent: key ? null : parent, span: null };
  }
  part.names_agent = true;
  readCommand(part, attributes);
  const own = traceId + span.spanId;
  return { part, key: key ?? keyWithoutId(span, part), parent: null, span: own };
}

/** Without a session either, a person's day stands in for one. */
const keyWithoutId = (record: OtlpRecord, { origin, time }: Part) =>
  sessionOf(record) === null
    ? `${NO_ID_KEY}${textHash(origin.user ?? '')} ${Math.floor(time / 86_400_000)}`
    : NO_ID_KEY;

function eventPart(event: Log, part: Part): AddressedPart {
  const { attributes, traceId } = event;
  readShared(part, attributes);
  readCommand(part, attributes);
  part.trace_id = traceId;
  part.sequence = amount(attributes.get('event.sequence'));
  part.names_agent = isAtLeast(part.origin.version, FIRST_VERSION_WITH_AGENT_ON_EVENTS);
  if (part.kind === 'result') {
    part.duration_ms = milliseconds(attributes.get('duration_ms'));
    part.success = truth(attributes.get('success'));
    // As spans spell it: `Error_ENOENT` for `Error:ENOENT`.
    part.error_class = known(attributes.get('error_type'))?.replace(/\W/g, '_') ?? null;
    readFailure(part, attributes);
    part.decision = known(attributes.get('decision_type'));
    part.source = known(attributes.get('decision_source'));
  } else {
    part.decision = known(attributes.get('decision'));
    part.source = known(attributes.get('source'));
    part.model = known(attributes.get('model'));
    part.permission_mode = known(attributes.get('permission_mode'));
    part.classifier_verdict = known(attributes.get('classifier_verdict'));
    part.classifier_category = known(attributes.get('classifier_category'));
  }
  return { part, key: label(attributes.get('tool_use_id')) ?? keyWithoutId(event, part), parent: null, span: null };
}

function modeParts(record: OtlpRecord, part: Part): readonly AddressedPart[] {
  const { attributes } = record;
  part.sequence = amount(attributes.get('event.sequence'));
  part.mode_before = known(attributes.get('from_mode'));
  part.permission_mode = known(attributes.get('to_mode'));
  return sessionOf(record) === null ? NONE : [{ part, key: MODE_KEY, parent: null, span: null }];
}

export function readShared(part: Part, attributes: Attributes): void {
  part.tool_name = known(attributes.get('tool_name'));
  if (part.tool_name?.startsWith('mcp_')) readMcpNames(part, attributes);
  part.agent_id = label(attributes.get('agent_id'));
  part.parent_agent_id = label(attributes.get('parent_agent_id'));
}

/** Events call every MCP tool `mcp_tool`, and give the names, as the server spells them, among its parameters. */
function readMcpNames(part: Part, attributes: Attributes): void {
  const [server, tool] = ['mcp_server_name', 'mcp_tool_name'].map((key) => {
    const name = detailOf(attributes, key);
    return typeof name === 'string' && name !== ''
      ? name.slice(0, RECORD_LIMITS.label / 4).replace(/[^\w-]/g, '_')
      : null;
  });
  if (part.tool_name === UNNAMED_MCP_TOOL && server && tool) part.tool_name = `mcp__${server}__${tool}`;
  part.mcp_server = /^mcp__(.+?)__/.exec(part.tool_name ?? '')?.[1] ?? server ?? null;
}

export function readCommand(part: Part, attributes: Attributes): void {
  part.command = commandOf(attributes);
  part.subject = subjectOf(attributes);
  readMeaning(part, attributes);
}
