import { threadOf } from '../../../runtime/thread.ts';
import { explain } from '../connection.ts';
import { openForReading } from '../open-database.ts';

const methods = {
  /** Faults are reported under `name`. */
  copy(database: string, target: string, name: string): void {
    const { db } = openForReading(database);
    try {
      db.prepare('VACUUM INTO ?').run(target);
    } catch (error) {
      throw explain(error, name);
    } finally {
      db.close();
    }
  },
};

export type BackUpMethods = typeof methods;
export default threadOf(methods);
