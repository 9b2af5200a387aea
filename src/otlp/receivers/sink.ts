import type { Signal } from '../records.ts';
import type { Refusal } from '../refusal.ts';
import type { Rejections } from '../rejections.ts';
import type { Encoding } from './replies.ts';

/** A place in the queue for one export. */
export interface Slot {
  /**
   * Counts bytes against the queue's bound; throws a retryable `Refusal` when it is full. Until `store`, the queue may
   * take the place back from a slow upload, and then calls `evict`.
   */
  hold(bytes: number, evict: (refusal: Refusal) => void): void;
  /**
   * Resolves once the records are durably stored, with those that were not. `open` gives the decompressed body, and is
   * called only when it is this export's turn.
   */
  store(signal: Signal, encoding: Encoding, open: () => Promise<Buffer>): Promise<Rejections>;
  /** Gives back what was held. Always called. */
  release(): void;
}

/** Where both receivers deliver. */
export interface Sink {
  /** Takes a request's `Authorization` value; throws a `Refusal` if it may not write. */
  admit(authorization: string | undefined): Slot;
  refused(refusal: Refusal): void;
  /** A client spoke one port's protocol to the other, or sent to a path that takes no exports. */
  misdirected(mistake: 'grpc_to_http_port' | 'http_to_grpc_port' | 'wrong_path'): void;
}
