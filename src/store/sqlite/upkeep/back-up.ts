import { closeSync, fsyncSync, openSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { invalid } from '../../../runtime/problem.ts';
import { Threads } from '../../../runtime/thread.ts';
import type { BackUpMethods } from './back-up-thread.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PARTIAL = /\.toolscope-(\d+)\.partial(?:-journal)?$/;

/**
 * Copies one snapshot. The copy gets its name only when it is whole, so a kill leaves nothing that passes for one. A
 * thread makes it, so that this one is free to clear up at a signal.
 */
export async function backUp(database: string, file: string): Promise<void> {
  const partial = `${file}.toolscope-${process.pid}.partial`;
  const clearUp = () => {
    for (const each of [partial, `${partial}-journal`]) rmSync(each, { force: true });
  };
  const stop = (signal: NodeJS.Signals) => {
    try {
      clearUp();
    } finally {
      process.kill(process.pid, signal);
    }
  };
  const unlisten = () => {
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  for (const signal of SIGNALS) process.once(signal, stop);
  let descriptor: number;
  try {
    removeAbandoned(dirname(file));
    descriptor = openSync(partial, 'wx', 0o600);
  } catch (error) {
    unlisten();
    const { code } = error as NodeJS.ErrnoException;
    throw invalid(
      `cannot create ${file}: its folder ${code === 'ENOENT' ? 'does not exist' : `is not writable (${code})`}`,
    );
  }
  const thread = new Threads<BackUpMethods>('store/sqlite/upkeep/back-up-thread.js');
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing)
      throw invalid(`${file} ${existing.isDirectory() ? 'is a folder' : 'exists already'}; name a new file`);
    await thread.call('copy', [database, partial, file]);
    fsyncSync(descriptor);
    renameSync(partial, file);
  } finally {
    closeSync(descriptor);
    await thread.stop();
    clearUp();
    unlisten();
  }
}

/** What a backup that was killed outright left behind. */
function removeAbandoned(folder: string): void {
  for (const name of readdirSync(folder)) {
    const pid = Number(PARTIAL.exec(name)?.[1]);
    if (pid && (pid === process.pid || !isRunning(pid))) rmSync(join(folder, name), { force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
