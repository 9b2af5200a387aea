import { RECORD_LIMITS, toMicrosecond } from '../calls/limits.ts';
import type { Value } from '../otlp/records.ts';
import { BadRecord } from '../otlp/rejections.ts';

// One attribute has different types on spans, on events and after a Collector.

/** A name or id. Empty is absent. */
export function label(value: Value | undefined): string | null {
  if (value === undefined || value === '' || typeof value === 'object') return null;
  const text = String(value);
  if (text.length > RECORD_LIMITS.label) throw new BadRecord(`a name or id is over ${RECORD_LIMITS.label} characters`);
  return text;
}

/** A label for which the client says `unknown` when it has none. */
export function known(value: Value | undefined): string | null {
  return value === 'unknown' ? null : label(value);
}

/** A number from 0 to `most`. */
export function amount(value: Value | undefined, most = Number.MAX_SAFE_INTEGER): number | null {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
  return typeof number === 'number' && number >= 0 && number <= most ? number + 0 : null;
}

/** A duration, to the microsecond. */
export function milliseconds(value: Value | undefined): number | null {
  const number = amount(value, RECORD_LIMITS.durationMs);
  return number === null ? null : toMicrosecond(number);
}

export function truth(value: Value | undefined): boolean | null {
  if (typeof value === 'boolean') return value;
  const text = typeof value === 'object' ? '' : String(value).toLowerCase();
  if (text === 'true' || text === '1') return true;
  return text === 'false' || text === '0' ? false : null;
}

/** Any value as the text that filters compare and groups show. */
export function asText(value: Value | undefined): string | null {
  if (value === undefined || value === null) return null;
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}
