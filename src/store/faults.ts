import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../runtime/problem.ts';

/** Why a store takes no writes: what is said of it, and what cures it. */
export const FAULTS = {
  disk_full: ['cannot grow: the disk is full', 'Free space on its disk, or set retention. Writing resumes by itself.'],
  read_only: [
    'cannot be opened for writing: its disk is read-only, or the permissions of the file or its folder forbid it',
    'Make it writable for the account that runs the service. Writing resumes by itself.',
  ],
  disk_failing: [
    'cannot be read or written: the disk is full or failing',
    "Check the disk's space and quota, and the system's log. Writing resumes by itself.",
  ],
  file_replaced: [
    'was deleted or replaced while in use',
    'Put the file back, or restart the service. If you put another database in its place, first remove the -wal and -shm files beside it.',
  ],
  store_locked: [
    'is locked by another process',
    'Let the `rebuild` or other program finish. Writing resumes by itself.',
  ],
  long_read: [
    'cannot empty its log while another program keeps reading',
    'Let the backup, export or SQL client finish. Writing resumes by itself.',
  ],
  store_unavailable: ['is unavailable', 'Make the store reachable again. Writing resumes by itself.'],
} as const;

export interface Fault {
  readonly cause: keyof typeof FAULTS;
  readonly message: string;
}

export const faultProblem = (cause: Fault['cause'], subject = 'the database'): Problem =>
  new Problem('unavailable', `${subject} ${FAULTS[cause][0]}`);

/** Only a Problem's kind and message pass between threads, so the cause is read from that. */
export function faultOf(error: unknown): Fault | undefined {
  if (!(error instanceof Problem && error.kind === 'unavailable')) return undefined;
  const { message } = error;
  const causes = Object.keys(FAULTS) as Fault['cause'][];
  return { cause: causes.find((cause) => message.endsWith(FAULTS[cause][0])) ?? 'store_unavailable', message };
}

/** Tries `work` until no other process has the store locked, as `rebuild` does for as long as it runs. */
export async function whenUnlocked<T>(work: () => T | Promise<T>, onWait = () => {}): Promise<T> {
  for (; ; await sleep(20)) {
    try {
      return await work();
    } catch (error) {
      if (faultOf(error)?.cause !== 'store_locked') throw error;
      onWait();
    }
  }
}
