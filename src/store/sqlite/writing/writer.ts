import type { JoinSettings } from '../../../calls/call.ts';
import { Threads } from '../../../runtime/thread.ts';
import type { Gathering, StoreWriter } from '../../contract.ts';
import { faultProblem } from '../../faults.ts';
import { diskFault, watchFile } from '../database-file.ts';
import { ChunkBuilder } from './chunk-builder.ts';
import { EntryPacker } from './packed-entries.ts';
import type { WriterMethods } from './writer-thread.ts';

type Call = Threads<WriterMethods>['call'];

/** Writes run in a thread of their own, so that a commit stalls neither decoding nor questions. */
export async function openSqliteWriter(file: string, settings: JoinSettings): Promise<StoreWriter> {
  const thread = new Threads<WriterMethods>('store/sqlite/writing/writer-thread.js', {
    workerData: { file, settings },
    resourceLimits: { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 },
  });
  try {
    await thread.call('open', []);
  } catch (error) {
    await thread.stop();
    throw error;
  }
  const watched = watchFile(file);
  const call = (async (...args) => {
    if (!thread.isRunning) watched.forgetLog();
    watched.check();
    const result = await thread.call(...args);
    watched.check();
    return result;
  }) as Call;
  return {
    gather: () => gather(call),
    write(entries, counts) {
      const gathering = gather(call);
      for (const entry of entries) gathering.add(entry);
      return gathering.write(counts);
    },
    putDocuments: (documents) => call('putDocuments', [documents]),
    setRoster: (roster) => call('setRoster', [roster]),
    rebuild: (changed, privacy) => call('rebuild', [changed, privacy]),
    restore: (lasting) => call('restore', [lasting]),
    upgrade: () => call('upgrade', []),
    prune: (retention) => call('prune', [retention]),
    forget: (erasure) => call('forget', [erasure]),
    check() {
      watched.check();
      const cause = diskFault(file);
      if (cause) throw faultProblem(cause);
    },
    async close() {
      await thread.call('close', []).finally(() => thread.stop());
      watched.close();
    },
  };
}

/** A Map is quickest with small integers for keys. */
const LOW_BITS = 2 ** 30 - 1;

function gather(call: Call): Gathering {
  const packer = new EntryPacker();
  const builder = new ChunkBuilder();
  const times: number[] = [];
  const fingerprints: number[] = [];
  const byLowBits = new Map<number, number>();
  return {
    add(entry) {
      const { time, fingerprint } = entry;
      packer.add(entry);
      // A Collector's batch often holds an export and its retry. Leaving that out here spares editing a chunk later.
      const alike = byLowBits.get(fingerprint & LOW_BITS);
      if (alike === undefined || times[alike] !== time || fingerprints[alike] !== fingerprint)
        builder.add(entry, times.length);
      byLowBits.set(fingerprint & LOW_BITS, times.length);
      times.push(time);
      fingerprints.push(fingerprint);
    },
    write(counts) {
      const entries = packer.finish();
      const chunks = builder.chunks();
      // Small buffers are quicker to copy than to move.
      const large = [entries.numbers, ...chunks.map(({ body }) => body)].filter(
        ({ byteLength }) => byteLength > 16_384,
      );
      return call(
        'write',
        [{ entries, chunks, counts }],
        large.map(({ buffer }) => buffer),
      );
    },
  };
}
