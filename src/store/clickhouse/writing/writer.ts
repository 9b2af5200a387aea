import type { JoinSettings } from '../../../calls/call.ts';
import type { Rejections } from '../../../otlp/rejections.ts';
import { Problem } from '../../../runtime/problem.ts';
import type { Entry } from '../../../sources/entry.ts';
import type { StoreWriter } from '../../contract.ts';
import type { ClickHouseAddress } from '../address.ts';
import { Connection } from '../connection.ts';
import { saveRoster } from '../roster.ts';
import { forget } from '../upkeep/forget.ts';
import { restore } from '../upkeep/lasting.ts';
import { migrate } from '../upkeep/migrate.ts';
import { pruneStep } from '../upkeep/prune.ts';
import { rebuild } from '../upkeep/rebuild.ts';
import { commitWrites, type Write } from './commit.ts';
import { Roller } from './roller.ts';

interface Queued extends Write {
  resolve(rejections: Rejections): void;
  reject(error: unknown): void;
}

/** ClickHouse likes few large inserts, so writes that arrive during a commit share the next one. */
export async function openClickHouseWriter(address: ClickHouseAddress, settings: JoinSettings): Promise<StoreWriter> {
  const cluster = await migrate(address, settings);
  const prompt = Object.assign(new Connection(address, { prompt: true }), { cluster });
  const patient = Object.assign(new Connection(address), { cluster });
  const roller = new Roller(Object.assign(new Connection(address), { cluster }));
  const queue: Queued[] = [];
  let draining: Promise<void> | undefined;

  async function commit(group: Queued[]): Promise<void> {
    try {
      const rejections = await commitWrites(prompt, group);
      for (const [index, each] of group.entries()) each.resolve(rejections[index] as Rejections);
    } catch (error) {
      // While ClickHouse is out, those who wait should hear so now, and not after a timeout of their own.
      if (error instanceof Problem) for (const each of [...group, ...queue.splice(0)]) each.reject(error);
      // If one write of a group runs into a defect of ours, the others still get through.
      else if (group.length > 1) for (const each of group) await commit([each]);
      else group[0]?.reject(error);
    }
  }

  async function drain(): Promise<void> {
    do {
      await new Promise(setImmediate);
      await commit(queue.splice(0));
      roller.wake();
    } while (queue.length > 0);
    draining = undefined;
  }

  const write: StoreWriter['write'] = (entries, counts) =>
    new Promise((resolve, reject) => {
      queue.push({ entries, counts, resolve, reject });
      draining ??= drain();
    });

  return {
    write,
    gather() {
      const entries: Entry[] = [];
      return { add: (entry) => entries.push(entry), write: (counts) => write(entries, counts) };
    },
    putDocuments: (documents) => prompt.insert('documents', documents),
    setRoster: (roster) => saveRoster(prompt, roster),
    rebuild: (changed) => rebuild(patient, changed),
    restore: (lasting) => restore(patient, lasting),
    prune: (retention) => pruneStep(patient, retention),
    check() {},
    forget: (erasure) => forget(patient, erasure).finally(() => roller.wake()),
    async close() {
      await draining;
      await roller.close();
      await Promise.all([prompt.close(), patient.close()]);
    },
  };
}
