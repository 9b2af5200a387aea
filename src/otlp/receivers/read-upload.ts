import type { Readable } from 'node:stream';
import { tooLarge } from '../compression/decompress.ts';
import { LIMITS } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import type { Slot } from './sink.ts';

export interface Upload {
  readonly stream: Readable;
  /** Bytes that the transport puts around the body. */
  readonly framing: number;
  /** Breaks the upload off, in a way that makes its client retry. */
  drop(): void;
}

/**
 * Reads an upload, and holds each byte in `slot` as it comes. After a refusal the rest is read and thrown away, so
 * that the client gets to see the reply.
 */
export function readUpload({ stream, framing, drop }: Upload, slot: Slot): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const finish = (error?: unknown) => {
      clearTimeout(stalled);
      clearTimeout(overdue);
      stream.off('data', onData).off('end', finish).off('close', onClose);
      if (error) reject(error);
      else resolve(Buffer.concat(chunks.splice(0), size));
    };
    const onClose = () => finish(new Refusal('interrupted', 'the upload stopped before its end'));
    const giveUp = () => {
      drop();
      onClose();
    };
    const stalled = setTimeout(giveUp, LIMITS.stalledUploadMs);
    const overdue = setTimeout(giveUp, LIMITS.uploadMs);
    const onData = (chunk: Buffer) => {
      stalled.refresh();
      try {
        size += chunk.length;
        if (size > LIMITS.bodyBytes + framing) throw tooLarge();
        slot.hold(chunk.length, finish);
        chunks.push(chunk);
      } catch (error) {
        finish(error);
      }
    };
    if (stream.destroyed) onClose();
    else stream.on('data', onData).on('end', finish).on('close', onClose).resume();
  });
}
