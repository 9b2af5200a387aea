import type { Attributes } from './protobuf/attributes.ts';

export const SIGNALS = ['traces', 'logs', 'metrics'] as const;
export type Signal = (typeof SIGNALS)[number];

export type Value = string | number | boolean | null | readonly Value[] | { readonly [key: string]: Value };

/** The resource and scope that a run of records shares. */
export interface Source {
  readonly resource: Attributes;
  readonly scope: Attributes;
  /** The encoded `Resource` and `InstrumentationScope`. */
  readonly resourceBytes: Buffer;
  readonly scopeBytes: Buffer;
}

interface Common {
  readonly source: Source;
  /** A span's or metric's name, or a log record's `event_name` field. May be empty. */
  readonly name: string;
  /** Milliseconds since 1970, to the microsecond; 0 if absent. A span's start. */
  readonly time: number;
  readonly attributes: Attributes;
  /** The encoded `Span`, `LogRecord`, or `Metric` with this one point. */
  readonly bytes: Buffer;
}

/** Ids are lower-case hex. */
export interface Span extends Common {
  readonly signal: 'traces';
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | null;
  readonly end: number;
  readonly statusMessage: string;
  /** The attributes of its events and links. */
  readonly nested: readonly Attributes[];
}

export interface Log extends Common {
  readonly signal: 'logs';
  readonly traceId: string | null;
  readonly body: Value;
}

export interface Point extends Common {
  readonly signal: 'metrics';
  readonly start: number;
  /** Null for histograms and summaries. */
  readonly value: number | null;
  readonly cumulative: boolean;
}

export type OtlpRecord = Span | Log | Point;
