import { label } from '../coerce.ts';
import type { RecordSource } from '../record-source.ts';
import { requestOfSpan } from '../usage-of.ts';
import { sdkPartsOf } from './sdk-parts.ts';

export const CLAUDE_SDK = 'anthropic.';
const SCOPE = 'com.anthropic.sdk';

export const claudeSdk: RecordSource = {
  prefix: CLAUDE_SDK,
  nameOf({ signal, name, source }) {
    if (signal !== 'traces' || !name.startsWith(CLAUDE_SDK)) return null;
    return name.startsWith(`${CLAUDE_SDK}messages`) || source.scopeBytes.includes(SCOPE) ? label(name) : null;
  },
  partsOf: (record, _name, time, origin) => (record.signal === 'traces' ? sdkPartsOf(record, time, origin) : []),
  usageOf(record, _name, time) {
    if (record.signal !== 'traces') return null;
    const request = requestOfSpan(record, time);
    const request_id = label(record.attributes.get('gen_ai.response.id')) ?? record.traceId + record.spanId;
    return request && { ...request, request_id };
  },
};
