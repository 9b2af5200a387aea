import { createReadStream } from 'node:fs';
import { encodeEvents, type TranscriptEvent } from '../../sources/transcripts/events.ts';
import { objectIn } from '../../sources/transcripts/rows.ts';
import { TranscriptReader } from '../../sources/transcripts/transcript-reader.ts';
import type { FilePiece } from './file-piece.ts';
import { linesOf } from './lines.ts';

/** Far above the largest image that the client keeps in a row. */
export const LONGEST_ROW_BYTES = 32 * 1024 * 1024;
const EVENTS_AT_ONCE = 2000;

/** Lines that were passed over. None of them is a fault: the last line of a file in use is often half written. */
export interface SkippedLines {
  broken: number;
  unknown: number;
  too_long: number;
}

/** The transcripts as OTLP requests. `user` is whose they are, and `onRead` takes the bytes of each chunk. */
export async function* readTranscripts(
  files: readonly string[],
  user: string | undefined,
  skipped: SkippedLines,
  onRead: (bytes: number) => void,
): AsyncGenerator<FilePiece> {
  const events: TranscriptEvent[] = [];
  const decoder = new TextDecoder();
  const piece = (place: string): FilePiece => ({
    place,
    signal: 'logs',
    request: encodeEvents(events.splice(0), user),
    rejections: new Map(),
  });

  function read(line: Buffer | null, transcript: TranscriptReader): keyof SkippedLines | undefined {
    if (line === null) return 'too_long';
    onRead(line.length + 1);
    const text = decoder.decode(line);
    let row: unknown;
    try {
      row = JSON.parse(text);
    } catch {
      return text.trim() === '' ? undefined : 'broken';
    }
    return transcript.add(objectIn(row)) ? undefined : 'unknown';
  }

  for (const file of files) {
    const transcript = new TranscriptReader((event) => events.push(event));
    try {
      for await (const lines of linesOf(createReadStream(file, { highWaterMark: 1 << 19 }), LONGEST_ROW_BYTES)) {
        for (const line of lines) {
          const why = read(line, transcript);
          if (why) skipped[why]++;
        }
        if (events.length >= EVENTS_AT_ONCE) yield piece(file);
      }
    } catch (error) {
      if (!(error instanceof Error && 'errno' in error)) throw error;
      yield { place: file, problem: `cannot be read: ${error.message}` };
    }
    transcript.finish();
  }
  if (events.length > 0) yield piece(files.at(-1) as string);
}
