import { remembered } from '../calls/remembered.ts';
import type { OtlpRecord, Source } from '../otlp/records.ts';
import { label } from './coerce.ts';

export const CLAUDE_CODE = 'claude_code.';
export const CLAUDE_SDK = 'anthropic.';
const CLAUDE_CODE_SCOPE = 'com.anthropic.claude_code';
const CLAUDE_SDK_SCOPE = 'com.anthropic.sdk';
const CALL_EVENTS = new Set(['tool_result', 'tool_decision']);

const eventName = remembered((text) =>
  /^claude_code\.\S+$/.test(text) ? label(text.slice(CLAUDE_CODE.length)) : null,
);
const withoutPrefix = (value: unknown) => (typeof value === 'string' ? eventName(value) : null);

const hasScope = ({ scopeBytes }: Source, prefix: string) => scopeBytes.includes(prefix);

/**
 * The name of a Claude Code or Claude SDK record, or null for another program's. Events are named without their
 * prefix. Records are recognised by name, because `service.name` varies.
 */
export function recordName(record: OtlpRecord): string | null {
  const { name, source } = record;
  if (record.signal !== 'logs') {
    const isSdk =
      name.startsWith(`${CLAUDE_SDK}messages`) || (name.startsWith(CLAUDE_SDK) && hasScope(source, CLAUDE_SDK_SCOPE));
    return name.startsWith(CLAUDE_CODE) || (isSdk && record.signal === 'traces') ? label(name) : null;
  }
  const attribute = record.attributes.get('event.name');
  const named = withoutPrefix(attribute) ?? withoutPrefix(name) ?? withoutPrefix(record.body);
  if (named !== null) return named;
  // A Collector may have replaced the body, which is where the prefix was.
  const bare = typeof attribute === 'string' ? attribute : name;
  const isOurs =
    hasScope(source, CLAUDE_CODE_SCOPE) ||
    source.resource.get('service.name') === 'claude-code' ||
    (CALL_EVENTS.has(bare) && record.attributes.keys.includes('tool_use_id'));
  return isOurs ? label(bare) : null;
}

/** A record's time; for an event that has none, its `event.timestamp`. */
export function recordTime(record: OtlpRecord): number {
  return record.time || Date.parse(String(record.attributes.get('event.timestamp')));
}
