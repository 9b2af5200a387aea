import { remembered } from '../../calls/remembered.ts';
import { USAGE_RANKS, type Usage, type UsageAmount } from '../../calls/usage.ts';
import type { OtlpRecord } from '../../otlp/records.ts';
import { label } from '../coerce.ts';
import type { RecordSource } from '../record-source.ts';
import { requestOf, requestOfSpan, sumOf } from '../usage-of.ts';
import { partsOf } from './parts-of.ts';

export const CLAUDE_CODE = 'claude_code.';
const SCOPE = 'com.anthropic.claude_code';
const CALL_EVENTS = new Set(['tool_result', 'tool_decision']);

const eventName = remembered((text) =>
  /^claude_code\.\S+$/.test(text) ? label(text.slice(CLAUDE_CODE.length)) : null,
);
const withoutPrefix = (value: unknown) => (typeof value === 'string' ? eventName(value) : null);

/** Records are recognised by name, because `service.name` varies. */
function nameOf(record: OtlpRecord): string | null {
  const { name, source } = record;
  if (record.signal !== 'logs') return name.startsWith(CLAUDE_CODE) ? label(name) : null;
  const attribute = record.attributes.get('event.name');
  const named = withoutPrefix(attribute) ?? withoutPrefix(name) ?? withoutPrefix(record.body);
  if (named !== null) return named;
  // A Collector may have replaced the body, which is where the prefix was.
  const bare = typeof attribute === 'string' ? attribute : name;
  const isOurs =
    source.scopeBytes.includes(SCOPE) ||
    source.resource.get('service.name') === 'claude-code' ||
    (CALL_EVENTS.has(bare) && record.attributes.keys.includes('tool_use_id'));
  return isOurs ? label(bare) : null;
}

const TOKEN_TYPES = new Map<unknown, UsageAmount>([
  ['input', 'input_tokens'],
  ['output', 'output_tokens'],
  ['cacheRead', 'cache_read_tokens'],
  ['cacheCreation', 'cache_creation_tokens'],
]);

function usageOf(record: OtlpRecord, name: string, time: number): Usage | null {
  if (record.signal === 'logs') return name === 'api_request' ? requestOf(record, USAGE_RANKS.event, time) : null;
  if (record.signal === 'traces') return name === 'claude_code.llm_request' ? requestOfSpan(record, time) : null;
  const tokens = name === 'claude_code.token.usage' ? TOKEN_TYPES.get(record.attributes.get('type')) : undefined;
  const summed = name === 'claude_code.cost.usage' ? 'cost_usd' : tokens;
  return summed ? sumOf(record, USAGE_RANKS.metric, summed) : null;
}

/** Its events are named without their prefix, so it comes last among the sources. */
export const claudeCode: RecordSource = { prefix: '', nameOf, partsOf, usageOf };
