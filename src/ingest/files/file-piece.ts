import { LIMITS } from '../../otlp/limits.ts';
import type { Signal } from '../../otlp/records.ts';
import type { Rejections } from '../../otlp/rejections.ts';

/** One request of a file, as protobuf, or why it cannot be read. `place` is like "line 3". */
export type FilePiece = { readonly place: string } & (
  | { readonly signal: Signal; readonly request: Buffer; readonly rejections: Rejections }
  | { readonly problem: string }
  /** What `export` writes beside the records. */
  | { readonly state: unknown }
);

export const TOO_LARGE = `a request is over ${LIMITS.bodyBytes / 2 ** 20} MiB`;
