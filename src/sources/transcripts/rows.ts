// A transcript's format is unpublished and changes, so every value is checked where it is read.

/** A row, or an object inside one. */
export type Row = Readonly<Record<string, unknown>>;

const NOTHING: Row = {};

export const objectIn = (value: unknown): Row =>
  typeof value === 'object' && value !== null ? (value as Row) : NOTHING;
export const textIn = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined);
export const numberIn = (value: unknown) => (typeof value === 'number' && value >= 0 ? value : undefined);
export const timeOf = (row: Row) => numberIn(Date.parse(textIn(row.timestamp) ?? ''));

/** The blocks of a message or of a tool's result. */
export const blocksOf = ({ content }: Row): Row[] => (Array.isArray(content) ? content.map(objectIn) : []);

/** Rows that say nothing of calls, requests or cost. */
export const IGNORED_TYPES = new Set([
  ...['summary', 'system', 'progress', 'mode', 'last-prompt', 'queue-operation', 'tools-used', 'declined-call'],
  ...['api-request', 'api-request-blob', 'api-request-route', 'api-request-shape', 'atis-latch'],
  ...['file-history-snapshot', 'file-history-delta', 'custom-title', 'ai-title', 'agent-name', 'tag', 'pr-link'],
]);

/** Whether a file that starts with this text is a transcript. */
export const isTranscript = (head: string): boolean =>
  /^\s*\{\s*"(?:type|parentUuid)"\s*:/.test(head) || (/"sessionId"\s*:/.test(head) && /"type"\s*:/.test(head));
