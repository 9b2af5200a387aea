/** What one record or call may hold; docs/ingest.md lists them. */
export const RECORD_LIMITS = {
  /** Characters in a name, an id, or any value that calls are grouped by. */
  label: 1024,
  /** Bytes of a record once it is scrubbed. */
  recordBytes: 8 * 1024 * 1024,
  /** Bytes of a resource and its scope. */
  sourceBytes: 64 * 1024,
  /** Characters of command text. A longer command is cut, and ends in `TRUNCATED`. */
  command: 32_768,
  /** Characters of a path or a host. A longer one is dropped. */
  subject: 4096,
  /** A tool span with its children. */
  partsPerCall: 100,
  /** Under one `tool_use_id`, which a gateway may give to every call of a session. */
  partsPerId: 25_000,
  earliest: Date.UTC(2000, 0, 1),
  latest: Date.UTC(2200, 0, 1),
  /** A longer duration comes from a broken clock, and counts as unknown. */
  durationMs: 366 * 86_400_000,
} as const;

export const TRUNCATED = '…[truncated]';

/** Durations are kept to the microsecond. */
export const toMicrosecond = (ms: number): number => Math.round(ms * 1000) / 1000;

/** How far a client's clock may be ahead before answers without a `to` leave its records out. */
export const CLOCK_SKEW_MS = 5 * 60_000;
