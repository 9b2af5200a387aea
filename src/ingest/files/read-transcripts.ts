import { Threads } from '../../runtime/thread.ts';
import type { FilePiece } from './file-piece.ts';
import type { SkippedLines } from './transcript-pieces.ts';
import type { TranscriptMethods } from './transcripts-thread.ts';

/** `transcriptPieces`, from a thread that reads ahead. `onRead` takes the size of each further part that it has read. */
export async function* readTranscripts(
  workerData: { files: readonly string[]; user?: string | undefined },
  skipped: SkippedLines,
  onRead: (bytes: number) => void,
): AsyncGenerator<FilePiece> {
  const thread = new Threads<TranscriptMethods>('ingest/files/transcripts-thread.js', { workerData });
  try {
    for (let [next, read] = [thread.call('next', []), 0]; ; ) {
      const { piece, ...progress } = await next;
      onRead(progress.bytes - read);
      read = progress.bytes;
      Object.assign(skipped, progress.skipped);
      if (!piece) return;
      next = thread.call('next', []);
      // If the pieces are not taken to their end, stopping the thread fails this call.
      next.catch(() => {});
      yield 'request' in piece ? { ...piece, request: Buffer.from(piece.request) } : piece;
    }
  } finally {
    await thread.stop();
  }
}
