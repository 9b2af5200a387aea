import type { FoundFiles } from '../ingest/files/find-files.ts';
import type { SkippedLines } from '../ingest/files/read-transcripts.ts';
import { counted } from '../insights/rows/in-words.ts';
import { bar, printable, progress } from './terminal.ts';

const MOST_PROBLEMS_SHOWN = 20;
const BAR_CELLS = 30;

/** Shows how far the reading of some files is, and names their problems, which make the exit status 1. */
export function watchReading({ transcripts, exports, problems }: FoundFiles) {
  const total = [...transcripts, ...exports].reduce((sum, { bytes }) => sum + bytes, 0);
  const line = progress();
  let [read, percent, shown] = [0, 0, 0];
  const watcher = {
    clear: line.clear,
    onRead(bytes: number): void {
      read += bytes;
      const share = Math.min(1, read / total);
      if (!(100 * share >= percent + 1)) return;
      percent = Math.floor(100 * share);
      line.show(`Reading ${bar(share, BAR_CELLS).padEnd(BAR_CELLS, '·')} ${percent}%`);
    },
    onProblem(problem: string): void {
      line.clear();
      if (++shown <= MOST_PROBLEMS_SHOWN) console.error(printable(`toolscope: ${problem}`));
      else if (shown === MOST_PROBLEMS_SHOWN + 1) console.error('toolscope: further problems are not shown');
      process.exitCode = 1;
    },
  };
  for (const problem of problems) watcher.onProblem(problem);
  return watcher;
}

/** Such as "1 incomplete line" and "2 unknown rows". */
export const skippedInWords = ({ broken, unknown, too_long }: SkippedLines): string[] =>
  (
    [
      [broken, 'incomplete line'],
      [unknown, 'unknown row'],
      [too_long, 'overlong line'],
    ] as const
  ).flatMap(([count, noun]) => (count > 0 ? counted(count, noun) : []));

export const noTranscripts = (folders: readonly string[]): string =>
  `No transcripts of Claude Code are in ${folders.join(' or ')}. CLAUDE_CONFIG_DIR names another place.`;
