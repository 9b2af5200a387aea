import { existsSync, realpathSync } from 'node:fs';
import { Database } from './driver.ts';

/**
 * Held by the one server of a database file that runs schedules and alerts. It is SQLite's own lock on an empty file
 * beside the database, so the system releases it however the process ends, and no clock has a say.
 */
export function reportingLock(db: string) {
  const file = `${realpathSync(db)}-reporting`;
  let held: InstanceType<typeof Database> | undefined;
  return {
    /** A server with nothing to run only makes sure that no other holds it, and so makes no file. */
    take(hasWork: boolean): boolean {
      if (held || (!hasWork && !existsSync(file))) return true;
      const lock = new Database(file, { timeout: 0 });
      try {
        lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
        held = lock;
        return true;
      } catch (error) {
        lock.close();
        if ((error as NodeJS.ErrnoException).code === 'SQLITE_BUSY') return false;
        throw error;
      }
    },
    release(): void {
      held?.close();
      held = undefined;
    },
  };
}
