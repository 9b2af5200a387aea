import { workerData } from 'node:worker_threads';
import type { JoinSettings } from '../../../calls/call.ts';
import type { Roster } from '../../../calls/person.ts';
import { threadOf } from '../../../runtime/thread.ts';
import type { Privacy } from '../../../sources/privacy/privacy.ts';
import type { DocumentChange, Erasure, Lasting, Retention } from '../../contract.ts';
import { inSteps } from '../../in-steps.ts';
import { openForWriting } from '../open-database.ts';
import { eraseFreeSpace } from '../upkeep/erase-free-space.ts';
import { forget } from '../upkeep/forget.ts';
import { restore } from '../upkeep/lasting.ts';
import { pruneStep } from '../upkeep/prune.ts';
import { rebuild } from '../upkeep/rebuild.ts';
import { scrubArchive } from '../upkeep/scrub.ts';
import { upgrade } from '../upkeep/upgrade.ts';
import type { Write } from './commit.ts';
import { Transactions } from './transactions.ts';

const { file, settings } = workerData as { file: string; settings: JoinSettings };
let opened: Promise<Transactions> | undefined;
let wasPruning = false;

function open(): Promise<Transactions> {
  opened ??= openForWriting(file, settings).then((connection) => new Transactions(connection));
  return opened;
}

const methods = {
  open: async (): Promise<void> => void (await open()),
  write: async (write: Write) => (await open()).write(write),
  putDocuments: async (documents: readonly DocumentChange[]) =>
    (await open()).run((connection) => {
      for (const { kind, id, body } of documents) {
        if (body === null) connection.prepare('DELETE FROM documents WHERE kind = ? AND id = ?').run(kind, id);
        else connection.prepare('INSERT OR REPLACE INTO documents VALUES (?, ?, ?)').run(kind, id, body);
      }
    }),
  setRoster: async (roster: Roster) =>
    (await open()).reshape((connection) => {
      connection.db.exec('DELETE FROM roster');
      for (const [user, team] of roster)
        connection.prepare('INSERT OR REPLACE INTO roster VALUES (?, ?)').run(user, team);
    }),
  rebuild: async (changed: Partial<JoinSettings> | undefined, privacy: Privacy | undefined) => {
    const transactions = await open();
    const rebuilt = transactions.reshape((connection) => {
      if (privacy) scrubArchive(connection, privacy);
      return rebuild(connection, changed);
    });
    if (privacy) await eraseFreeSpace(transactions, true);
    return rebuilt;
  },
  restore: async (lasting: Lasting) => (await open()).run((connection) => restore(connection, lasting)),
  upgrade: inSteps(async function* () {
    yield* upgrade(await open());
  }),
  prune: async (retention: Retention) => {
    const transactions = await open();
    const hasMore = transactions.reshape((connection, lookups) => pruneStep(connection, lookups, retention));
    if (wasPruning && !hasMore) transactions.emptyLog();
    wasPruning = hasMore;
    return hasMore;
  },
  forget: async (erasure: Erasure) => forget(await open(), erasure),
  close: async () => (await open()).close(),
};

export type WriterMethods = typeof methods;
export default threadOf(methods);
