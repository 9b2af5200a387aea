/** What one export may hold. Each is well above what real clients and Collectors send; docs/ingest.md lists them. */
export const LIMITS = {
  /** After decompression. */
  bodyBytes: 64 * 1024 * 1024,
  recordsPerRequest: 200_000,
  /** Resources and scopes, counted once for each record: a store may have to keep them with each. */
  repeatedSourceBytes: 256 * 1024 * 1024,
  /** Objects, arrays and commas in a JSON body. Parsed, they cost far more memory than their bytes. */
  jsonValues: 5_000_000,
  /** Per resource, record, span event or link. */
  attributes: 1024,
  eventsAndLinks: 1024,
  /** Levels of arrays and maps in one attribute value. */
  nesting: 32,
  /** Values in the arrays and maps of one attribute. */
  nestedValues: 100_000,
  /** An upload that sends nothing for this long is dropped, and what it held is freed. Exporters give up by then. */
  stalledUploadMs: 10_000,
  uploadMs: 120_000,
  /** While the queue is full, an upload gives up its place if it has taken this long over its last 64 KiB. */
  slowUploadMs: 2000,
  /** One zstd frame of a file, after decompression. The `zstd` program makes one of a whole file. */
  fileFrameBytes: 512 * 1024 * 1024,
  /** How long a stopping service waits for its clients. Docker kills after 10 s. */
  stopMs: 8000,
} as const;
