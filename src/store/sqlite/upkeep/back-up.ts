import { closeSync, fsyncSync, openSync, renameSync, rmSync, statSync } from 'node:fs';
import { invalid } from '../../../runtime/problem.ts';
import { type Connection, explain } from '../connection.ts';

/** Copies one snapshot. The copy gets its name only when it is whole, so a kill leaves nothing that passes for one. */
export function backUp({ db }: Connection, file: string): void {
  const partial = `${file}.${process.pid}.partial`;
  let descriptor: number;
  try {
    descriptor = openSync(partial, 'wx', 0o600);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw invalid(
      `cannot create ${file}: its folder ${code === 'ENOENT' ? 'does not exist' : `is not writable (${code})`}`,
    );
  }
  try {
    const existing = statSync(file, { throwIfNoEntry: false });
    if (existing)
      throw invalid(`${file} ${existing.isDirectory() ? 'is a folder' : 'exists already'}; name a new file`);
    db.prepare('VACUUM INTO ?').run(partial);
    fsyncSync(descriptor);
    renameSync(partial, file);
  } catch (error) {
    throw explain(error, file);
  } finally {
    closeSync(descriptor);
    rmSync(partial, { force: true });
  }
}
