import { closeSync, existsSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { invalid } from '../../runtime/problem.ts';
import { isTranscript } from '../../sources/transcripts/rows.ts';

export interface FoundFile {
  readonly path: string;
  readonly bytes: number;
}

export interface FoundFiles {
  /** Oldest first, so that what a forked session repeats stays with the session that it was forked from. */
  readonly transcripts: FoundFile[];
  readonly exports: FoundFile[];
  /** Other files in the folders. */
  skipped: number;
  /** Each names what cannot be read, and why. */
  readonly problems: string[];
}

const HEAD_BYTES = 16_384;
const DEEPEST = 32;
/** In a folder, how the names of OTLP files end that are not plain JSON, and how those that are begin. */
const BINARY_EXPORT = /\.(?:(?:pb|binpb|proto?buf)(?:\.gz|\.zst)?|(?:nd)?jsonl?\.(?:gz|zst))$/i;
const JSON_EXPORT = /^[\s[]*\{\s*"resource_?(?:spans|logs|metrics)"/i;

/** Where Claude Code keeps this person's transcripts. */
export function ownTranscriptFolders(): string[] {
  const { CLAUDE_CONFIG_DIR: chosen } = process.env;
  const homes = chosen ? [chosen] : [join(homedir(), '.claude'), join(homedir(), '.config', 'claude')];
  return homes.map((home) => join(home, 'projects'));
}

function headOf(path: string): Buffer {
  const [descriptor, head] = [openSync(path, 'r'), Buffer.allocUnsafe(HEAD_BYTES)];
  try {
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** Sorts the files and the folders' files by their content. A file that is named, and is no transcript, is an export. */
export function findFiles(paths: readonly string[]): FoundFiles {
  const found: FoundFiles = { transcripts: [], exports: [], skipped: 0, problems: [] };
  const born = new Map<string, number>();
  const folders = new Set<string>();

  function sort(path: string, stats: Stats, isNamed: boolean): void {
    const file = { path, bytes: stats.size };
    const isLines = /\.jsonl$/i.test(path);
    const mayMatter = isNamed || isLines || /\.(?:nd)?json$/i.test(path);
    // A pipe can be read only once.
    const head = mayMatter && stats.isFile() ? new TextDecoder().decode(headOf(path)) : '';
    if ((isNamed || isLines) && isTranscript(head)) {
      found.transcripts.push(file);
      born.set(path, stats.birthtimeMs);
    } else if (isNamed || JSON_EXPORT.test(head) || (isLines && head.includes('\0')) || BINARY_EXPORT.test(path))
      found.exports.push(file);
    else found.skipped++;
  }

  function visit(path: string, depth: number): void {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats && depth === 0) throw invalid(`${path} does not exist`);
      if (!stats || (depth > 0 && !stats.isFile() && !stats.isDirectory()) || depth > DEEPEST) found.skipped++;
      else if (!stats.isDirectory()) sort(path, stats, depth === 0);
      else if (!folders.has(`${stats.dev}:${stats.ino}`)) {
        folders.add(`${stats.dev}:${stats.ino}`);
        for (const name of readdirSync(path).sort()) visit(join(path, name), depth + 1);
      }
    } catch (error) {
      if (!(error instanceof Error && 'errno' in error)) throw error;
      found.problems.push(`${path}: cannot be read: ${error.message}`);
    }
  }

  for (const path of paths) visit(path, 0);
  found.transcripts.sort((a, b) => (born.get(a.path) ?? 0) - (born.get(b.path) ?? 0));
  return found;
}

/** Nothing but transcripts: the client also keeps the output of tools there, which can be anything. */
export function findOwnTranscripts(): FoundFiles {
  return { ...findFiles(ownTranscriptFolders().filter(existsSync)), exports: [], skipped: 0 };
}
