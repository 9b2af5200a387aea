import { workerData } from 'node:worker_threads';
import { threadOf } from '../../runtime/thread.ts';
import { type Progress, transcriptPieces } from './transcript-pieces.ts';

const progress: Progress = { bytes: 0, skipped: { broken: 0, unknown: 0, too_long: 0 } };
const pieces = transcriptPieces(workerData.files, workerData.user, progress);

const methods = {
  /** There is no piece after the last. */
  next: async () => ({ piece: (await pieces.next()).value, ...progress }),
};

export type TranscriptMethods = typeof methods;
export default threadOf(methods);
