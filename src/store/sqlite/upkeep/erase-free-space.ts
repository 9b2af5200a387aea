import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../../runtime/problem.ts';
import { whenUnlocked } from '../../faults.ts';
import { explain } from '../connection.ts';
import type { Transactions } from '../writing/transactions.ts';

/** A file of this size is written anew in about a second, for which exports must wait. */
const QUICKLY_REWRITTEN_BYTES = 64 * 2 ** 20;
const PAGES_AT_ONCE = 500;
const LONGEST_READ_MS = 60_000;

/** Leaves nothing that was deleted in free pages or the log. Writing the file anew also clears the gaps within pages. */
export async function eraseFreeSpace(transactions: Transactions, isAnew = false): Promise<void> {
  const { db } = transactions.connection;
  const pragma = (name: string) => db.pragma(name, { simple: true }) as number;
  if (isAnew || pragma('page_count') * pragma('page_size') <= QUICKLY_REWRITTEN_BYTES) {
    await whenUnlocked(() => {
      try {
        db.exec('VACUUM');
      } catch (error) {
        throw explain(error);
      }
    });
  } else {
    const steps = Array.from({ length: Math.ceil(pragma('freelist_count') / PAGES_AT_ONCE) });
    await transactions.inTurns(steps, () => db.exec(`PRAGMA incremental_vacuum(${PAGES_AT_ONCE})`));
  }
  for (const end = performance.now() + LONGEST_READ_MS; !transactions.emptyLog(); await sleep(1000)) {
    if (performance.now() > end)
      throw new Problem('unavailable', 'a long read keeps old pages in the log; run this again when it has ended');
  }
}
