import type { Log, OtlpRecord, Point, Span } from '../otlp/records.ts';
import { spanDuration } from '../sources/claude-code/parts-of.ts';
import { amount, label, milliseconds } from '../sources/coerce.ts';

export const USAGE_AMOUNTS = [
  'cost_usd',
  'input_tokens',
  'output_tokens',
  'cache_read_tokens',
  'cache_creation_tokens',
] as const;
export type UsageAmount = (typeof USAGE_AMOUNTS)[number];
export type Amounts = Record<UsageAmount, number | null>;

/**
 * Usage arrives up to three times. An event and a span with one `request_id` merge; what has no id counts only in a
 * session that has nothing of a higher rank. Without a session id, the person stands in for the session.
 */
export const USAGE_RANKS = { metric: 0, unmatchedSpan: 1, request: 2 } as const;

/** One model request, or one metric point. */
export interface Usage extends Amounts {
  from: 'event' | 'span' | 'delta' | 'cumulative';
  /** Null for a point, and for a request that had none. */
  request_id: string | null;
  /** Whole milliseconds since 1970: when the request ended, or the point was taken. */
  time: number;
  /** When a cumulative series began. Its points hold running totals. */
  start: number | null;
  model: string | null;
  duration_ms: number | null;
  agent_id: string | null;
}

const TOKEN_TYPES = new Map<unknown, UsageAmount>([
  ['input', 'input_tokens'],
  ['output', 'output_tokens'],
  ['cacheRead', 'cache_read_tokens'],
  ['cacheCreation', 'cache_creation_tokens'],
]);

export function usageRank({ from, request_id }: Usage): number {
  if (from === 'delta' || from === 'cumulative') return USAGE_RANKS.metric;
  return from === 'span' && request_id === null ? USAGE_RANKS.unmatchedSpan : USAGE_RANKS.request;
}

export function usageOf(record: OtlpRecord, name: string, time: number): Usage | null {
  if (record.signal === 'logs') return name === 'api_request' ? requestOf(record, 'event', time) : null;
  if (record.signal === 'metrics') return pointOf(record, name);
  const isSdk = name.startsWith('anthropic.');
  if (!isSdk && name !== 'claude_code.llm_request') return null;
  const end = time + (milliseconds(record.end - time) ?? 0);
  const request = isSdk ? sdkRequestOf(record, end) : requestOf(record, 'span', end);
  // A request that failed has a span, but no tokens and no `api_request` event.
  const hasUsage = USAGE_AMOUNTS.some((key) => request[key]);
  return hasUsage || record.attributes.get('success') === true ? request : null;
}

/** Which of two reports of one request counts: the event before the span, and else the later. */
export const outranks = (a: Usage, b: Usage): boolean => (a.from === b.from ? a.time >= b.time : a.from === 'event');

const SHARED = [...USAGE_AMOUNTS, 'model', 'duration_ms', 'agent_id'] as const;

/** Gives the report that counts what only the other has; a span of an old client has no cost. Returns whether it did. */
export function fillGaps(winner: Usage, other: Usage): boolean {
  let isChanged = false;
  for (const key of SHARED) {
    if (winner[key] !== null || other[key] === null) continue;
    Object.assign(winner, { [key]: other[key] });
    isChanged = true;
  }
  return isChanged;
}

/** The event and the span of one request as one. */
export function mergeRequests<T extends Usage>(a: T, b: T): T {
  const [winner, other] = outranks(a, b) ? [{ ...a }, b] : [{ ...b }, a];
  fillGaps(winner, other);
  return winner;
}

/** What a cumulative point adds to the one before it. A total that fell was reset. */
export function increase(total: number, before: number): number {
  return total >= before ? total - before : total;
}

/** Spans and metrics add the context size, as in `claude-opus-5[1m]`; events do not. */
function modelName(value: string | null): string | null {
  return value?.endsWith(']') ? value.replace(/\[\w{1,8}\]$/, '') : value;
}

function requestOf(record: Span | Log, from: Usage['from'], time: number): Usage {
  const { attributes } = record;
  return {
    from,
    request_id: label(attributes.get('request_id')),
    time: Math.floor(time),
    start: null,
    model: modelName(label(attributes.get('model'))),
    duration_ms: record.signal === 'traces' ? spanDuration(record) : milliseconds(attributes.get('duration_ms')),
    agent_id: label(attributes.get('agent_id')),
    cost_usd: amount(attributes.get('cost_usd')),
    input_tokens: amount(attributes.get('input_tokens')),
    output_tokens: amount(attributes.get('output_tokens')),
    cache_read_tokens: amount(attributes.get('cache_read_tokens')),
    cache_creation_tokens: amount(attributes.get('cache_creation_tokens')),
  };
}

/** In the `gen_ai` conventions, input tokens include the cached ones. */
function sdkRequestOf(span: Span, time: number): Usage {
  const tokens = (kind: string) => amount(span.attributes.get(`gen_ai.usage.${kind}_tokens`));
  const input = tokens('input');
  const read = tokens('cache_read.input');
  const written = tokens('cache_write.input') ?? tokens('cache_creation.input');
  return {
    ...requestOf(span, 'span', time),
    request_id: label(span.attributes.get('gen_ai.response.id')) ?? span.traceId + span.spanId,
    model: label(span.attributes.get('gen_ai.response.model') ?? span.attributes.get('gen_ai.request.model')),
    input_tokens: input === null ? null : Math.max(0, input - (read ?? 0) - (written ?? 0)),
    output_tokens: tokens('output'),
    cache_read_tokens: read,
    cache_creation_tokens: written,
  };
}

function pointOf({ attributes, time, start, value, cumulative }: Point, name: string): Usage | null {
  const tokens = name === 'claude_code.token.usage' ? TOKEN_TYPES.get(attributes.get('type')) : undefined;
  const key = name === 'claude_code.cost.usage' ? 'cost_usd' : tokens;
  if (!key || amount(value) === null) return null;
  const usage: Usage = {
    from: cumulative ? 'cumulative' : 'delta',
    request_id: null,
    time: Math.floor(time),
    start: cumulative ? start : null,
    model: modelName(label(attributes.get('model'))),
    duration_ms: null,
    agent_id: null,
    cost_usd: null,
    input_tokens: null,
    output_tokens: null,
    cache_read_tokens: null,
    cache_creation_tokens: null,
  };
  usage[key] = value;
  return usage;
}
