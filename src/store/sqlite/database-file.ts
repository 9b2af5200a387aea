import { accessSync, closeSync, constants, openSync, readSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { faultProblem } from '../faults.ts';

/** With less than this, hardly an export can be stored. */
const LEAST_FREE_BYTES = 2 ** 20;
/** Where the header says 2 for a database with a log. A backup has 1. */
const JOURNAL_MODE_AT = 18;

export const logBytes = (file: string): number => statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0;

/** Some file systems do not say. */
export function freeBytes(file: string): number {
  try {
    const { blocks, bavail, bfree, bsize } = statfsSync(dirname(file));
    return blocks > 0 ? (process.getuid?.() === 0 ? bfree : bavail) * bsize : Number.POSITIVE_INFINITY;
  } catch {
    return Number.POSITIVE_INFINITY;
  }
}

/** What the system says of a database's disk, without writing to it. */
export function diskFault(file: string): 'read_only' | 'disk_full' | undefined {
  try {
    accessSync(file, constants.W_OK);
  } catch (error) {
    // Not EACCES, which says only that this account may just read.
    if (['EROFS', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return 'read_only';
  }
  return freeBytes(file) < LEAST_FREE_BYTES ? 'disk_full' : undefined;
}

const inodeOf = (file: string) => statSync(file, { bigint: true, throwIfNoEntry: false })?.ino;

/** Closing any descriptor of a file ends the whole process's locks on it, so all its writers share one. */
const descriptors = new Map<string, { descriptor: number; users: number }>();

/**
 * SQLite goes on writing to a file that has lost its name, or was overwritten, and all that is lost when it is closed.
 * `check` throws if `file` and its log are no longer those that were opened.
 */
export function watchFile(file: string) {
  const inode = inodeOf(file);
  let log = inodeOf(`${file}-wal`);
  const key = `${statSync(file).dev} ${inode}`;
  const shared = descriptors.get(key) ?? { descriptor: openSync(file, 'r'), users: 0 };
  descriptors.set(key, shared);
  shared.users++;
  const header = Buffer.alloc(1);
  return {
    check(): void {
      log ??= inodeOf(`${file}-wal`);
      const hasLog = readSync(shared.descriptor, header, 0, 1, JOURNAL_MODE_AT) === 1 && header[0] === 2;
      if (!hasLog || inodeOf(file) !== inode || inodeOf(`${file}-wal`) !== log) throw faultProblem('file_replaced');
    },
    /** For when the file is opened again, which may make a new log. */
    forgetLog(): void {
      log = undefined;
    },
    close(): void {
      if (--shared.users === 0 && descriptors.delete(key)) closeSync(shared.descriptor);
    },
  };
}
