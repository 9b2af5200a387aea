import { Refusal } from '../../otlp/refusal.ts';
import { countRejected, describeRejected, type Rejections, reject } from '../../otlp/rejections.ts';
import { Problem } from '../../runtime/problem.ts';
import type { Privacy } from '../../sources/privacy/privacy.ts';
import { Scrubber } from '../../sources/privacy/scrubber.ts';
import type { StoreWriter } from '../../store/contract.ts';
import { FOREIGN_COUNTER } from '../counters.ts';
import { type PreparedExport, prepareExport } from '../prepare-export.ts';
import type { FilePiece } from './file-piece.ts';
import { readExportFile } from './read-export-file.ts';
import { readTranscripts, type SkippedLines } from './read-transcripts.ts';

/** Requests of this many bytes are written at once, so that small ones share a commit. */
const AHEAD_BYTES = 8 * 1024 * 1024;

interface Listeners {
  /** Takes the size of each further part that has been read. */
  onRead(bytes: number): void;
  /** Takes a place and a cause. What can be read is still stored. */
  onProblem(problem: string): void;
  /** Takes what `export` wrote beside the records, and gives the privacy from there on. */
  onState?(state: unknown): Promise<Privacy>;
}

/** A store, or a service that is sent the scrubbed records. */
export type Destination = Pick<StoreWriter, 'write'>;

export const importFile = (store: Destination, privacy: Privacy, file: string, listeners: Listeners) =>
  importPieces(store, privacy, readExportFile(file, listeners.onRead), listeners);

/** `user` is whose they are. Problems name their file. */
export async function importTranscripts(
  store: Destination,
  privacy: Privacy,
  { files, user }: { files: readonly string[]; user?: string | undefined },
  listeners: Listeners,
) {
  const skipped: SkippedLines = { broken: 0, unknown: 0, too_long: 0 };
  const { records } = await importPieces(
    store,
    privacy,
    readTranscripts(files, user, skipped, listeners.onRead),
    listeners,
  );
  return { records, skipped };
}

async function importPieces(
  store: Destination,
  privacy: Privacy,
  pieces: AsyncIterable<FilePiece>,
  { onProblem, onState }: Listeners,
) {
  let scrubber = new Scrubber(privacy);
  const totals = { records: 0, foreign: 0 };
  let writes: Promise<void>[] = [];
  let ahead = 0;
  let place: string | undefined;

  async function write(at: string, { entries, counts }: PreparedExport, rejections: Rejections) {
    const refused = await store.write(entries, counts);
    totals.records += entries.length - countRejected(refused);
    totals.foreign += counts[FOREIGN_COUNTER] ?? 0;
    for (const [reason, count] of refused) reject(rejections, reason, count);
    if (rejections.size > 0) onProblem(`${at}: ${describeRejected(rejections)}`);
  }

  try {
    for await (const piece of pieces) {
      place = piece.place;
      if ('problem' in piece) {
        onProblem(`${place}: ${piece.problem}`);
        continue;
      }
      if ('state' in piece) {
        try {
          if (onState) scrubber = new Scrubber(await onState(piece.state));
        } catch (error) {
          if (!(error instanceof Problem && error.kind === 'invalid')) throw error;
          // The records would be stored under other settings than they had.
          onProblem(`${place}: ${error.message}`);
          break;
        }
        continue;
      }
      let prepared: PreparedExport;
      try {
        prepared = prepareExport(piece.signal, piece.request, scrubber, piece.rejections);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        onProblem(`${place}: ${error.message}`);
        continue;
      }
      const written = write(place, prepared, piece.rejections);
      // It is awaited below; until then, its failure must not count as unhandled.
      written.catch(() => {});
      writes.push(written);
      ahead += piece.request.length;
      if (ahead < AHEAD_BYTES) continue;
      await Promise.all(writes);
      [writes, ahead] = [[], 0];
    }
  } catch (error) {
    const isOfFile = error instanceof Refusal || (error instanceof Error && 'errno' in error);
    if (error instanceof Problem || !isOfFile) throw error;
    onProblem(`${place ? `stopped after ${place}` : 'cannot be read'}: ${error.message}`);
  }
  await Promise.all(writes);
  return totals;
}
