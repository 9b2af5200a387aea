import { METRIC_INTERVAL_MS } from '../calls/unmatched-usage.ts';
import { isSum, USAGE_AMOUNTS, USAGE_RANKS, type Usage, type UsageAmount } from '../calls/usage.ts';
import type { Attributes } from '../otlp/protobuf/attributes.ts';
import { editRecord } from '../otlp/protobuf/edit-record.ts';
import type { Log, OtlpRecord, Point, Span } from '../otlp/records.ts';
import { spanDuration } from './claude-code/parts-of.ts';
import { amount, label, milliseconds } from './coerce.ts';

const spellings = (own: string, ...others: string[]) => [
  own,
  ...[own, ...others].map((name) => `gen_ai.usage.${name}`),
];

/** Claude Code's name, and those of the `gen_ai` conventions, which the Claude SDK uses and Collectors rename to. */
const ATTRIBUTES: Record<UsageAmount, readonly string[]> = {
  cost_usd: spellings('cost_usd', 'cost'),
  input_tokens: spellings('input_tokens', 'prompt_tokens'),
  output_tokens: spellings('output_tokens', 'completion_tokens'),
  cache_read_tokens: spellings('cache_read_tokens', 'cache_read.input_tokens', 'cache_read_input_tokens'),
  cache_creation_tokens: spellings(
    'cache_creation_tokens',
    'cache_write.input_tokens',
    'cache_creation.input_tokens',
    'cache_creation_input_tokens',
  ),
};
/** Names that the conventions do not have, and so show that the input tokens are counted as Claude Code does. */
const OWN_COUNTS = ['input_tokens', ...spellings('cache_read_tokens'), ...spellings('cache_creation_tokens')];
/** What a sum counted when retention removed the records that it rested on. */
const COUNTED = 'toolscope.counted';
const MODEL = ['model', 'gen_ai.response.model', 'gen_ai.request.model'];

/** A request that failed has a span, but no tokens. */
export function requestOfSpan(span: Span, time: number): Usage | null {
  const request = requestOf(span, USAGE_RANKS.span, time + (milliseconds(span.end - time) ?? 0));
  return USAGE_AMOUNTS.some((key) => request[key]) || span.attributes.get('success') === true ? request : null;
}

function firstOf(attributes: Attributes, keys: readonly string[]) {
  for (const key of keys) {
    const value = attributes.get(key);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Spans and metrics add the context size, as in `claude-opus-5[1m]`; events do not. */
function modelOf(attributes: Attributes): string | null {
  const model = label(firstOf(attributes, MODEL));
  return model?.endsWith(']') ? model.replace(/\[\w{1,8}\]$/, '') : model;
}

/** A request that ended at `time` or, with the rank of a sum, the cost of the `duration_ms` before it. */
export function requestOf(record: Span | Log, rank: number, time: number): Usage {
  const { attributes } = record;
  const usage: Usage = {
    rank,
    request_id: label(attributes.get('request_id')),
    time: Math.floor(time),
    duration_ms: record.signal === 'traces' ? spanDuration(record) : milliseconds(attributes.get('duration_ms')),
    total: null,
    model: modelOf(attributes),
    agent_id: label(attributes.get('agent_id')),
    cost_usd: amount(firstOf(attributes, ATTRIBUTES.cost_usd)),
    input_tokens: amount(firstOf(attributes, ATTRIBUTES.input_tokens)),
    output_tokens: amount(firstOf(attributes, ATTRIBUTES.output_tokens)),
    cache_read_tokens: amount(firstOf(attributes, ATTRIBUTES.cache_read_tokens)),
    cache_creation_tokens: amount(firstOf(attributes, ATTRIBUTES.cache_creation_tokens)),
  };
  // In the conventions, input tokens include the cached ones. Claude Code's, if they were only renamed, do not.
  if (record.signal === 'traces' && firstOf(attributes, OWN_COUNTS) === undefined) {
    const cached = (usage.cache_read_tokens ?? 0) + (usage.cache_creation_tokens ?? 0);
    if (usage.input_tokens !== null && usage.input_tokens >= cached) usage.input_tokens -= cached;
  }
  return isSum(usage) ? asSettled(usage, attributes, 'cost_usd') : usage;
}

/** One amount, summed from a point's start to its time. */
export function sumOf(
  { attributes, time, start, value, cumulative }: Point,
  rank: number,
  name: UsageAmount,
): Usage | null {
  if (amount(value) === null) return null;
  const hasStart = start < time && (cumulative || start > 0);
  const usage: Usage = {
    rank,
    request_id: null,
    time: Math.floor(time),
    duration_ms: hasStart ? Math.floor(time) - Math.floor(start) : METRIC_INTERVAL_MS,
    total: cumulative ? value : null,
    model: modelOf(attributes),
    agent_id: null,
    cost_usd: null,
    input_tokens: null,
    output_tokens: null,
    cache_read_tokens: null,
    cache_creation_tokens: null,
  };
  usage[name] = value;
  return asSettled(usage, attributes, name);
}

export const withCounted = (record: OtlpRecord, counted: number): OtlpRecord =>
  editRecord(record, { attributes: new Map([[COUNTED, counted]]) });

function asSettled(usage: Usage, attributes: Attributes, name: UsageAmount): Usage {
  const counted = amount(attributes.get(COUNTED));
  if (counted !== null) usage[name] = counted;
  usage.duration_ms = counted === null ? (usage.duration_ms ?? METRIC_INTERVAL_MS) : null;
  return usage;
}
