import type { JoinSettings } from '../../../calls/call.ts';
import type { Entry } from '../../../sources/entry.ts';
import type { StoreWriter } from '../../contract.ts';
import { groupCommit } from '../../group-commit.ts';
import { inSteps } from '../../in-steps.ts';
import type { ClickHouseAddress } from '../address.ts';
import { Connection } from '../connection.ts';
import { saveRoster } from '../roster.ts';
import { forget } from '../upkeep/forget.ts';
import { restore } from '../upkeep/lasting.ts';
import { migrate } from '../upkeep/migrate.ts';
import { pruneStep } from '../upkeep/prune.ts';
import { rebuild } from '../upkeep/rebuild.ts';
import { scrubArchive } from '../upkeep/scrub.ts';
import { upgrade } from '../upkeep/upgrade.ts';
import { commitWrites, type Write } from './commit.ts';
import { Roller } from './roller.ts';

export async function openClickHouseWriter(address: ClickHouseAddress, settings: JoinSettings): Promise<StoreWriter> {
  const cluster = await migrate(address, settings);
  const prompt = new Connection(address, { cluster, prompt: true });
  const patient = new Connection(address, { cluster });
  const roller = new Roller(new Connection(address, { cluster }));
  const commits = groupCommit((writes: Write[]) => commitWrites(prompt, writes).finally(() => roller.wake()));
  const write: StoreWriter['write'] = (entries, counts) => commits.write({ entries, counts });

  return {
    write,
    gather() {
      const entries: Entry[] = [];
      return { add: (entry) => entries.push(entry), write: (counts) => write(entries, counts) };
    },
    putDocuments: (documents) => prompt.insert('documents', documents),
    setRoster: (roster) => saveRoster(prompt, roster),
    async rebuild(changed, privacy) {
      if (privacy) await scrubArchive(patient, privacy);
      return rebuild(patient, changed);
    },
    restore: (lasting) => restore(patient, lasting),
    upgrade: inSteps(() => upgrade(patient)),
    prune: (retention) => pruneStep(patient, retention),
    check() {},
    forget: (erasure) => forget(patient, erasure).finally(() => roller.wake()),
    async close() {
      await commits.drained();
      await roller.close();
      await Promise.all([prompt.close(), patient.close()]);
    },
  };
}
