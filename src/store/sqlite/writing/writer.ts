import type { JoinSettings } from '../../../calls/call.ts';
import { Thread } from '../../../runtime/thread.ts';
import type { Gathering, StoreWriter } from '../../contract.ts';
import { Shelves } from '../reading/shelves.ts';
import { EntryPacker } from './packed-entries.ts';
import type { WriterMethods } from './writer-thread.ts';

/** Writes run in a thread of their own, so that a commit stalls neither decoding nor questions. */
export async function openSqliteWriter(file: string, settings: JoinSettings): Promise<StoreWriter> {
  const thread = new Thread<WriterMethods>(
    'store/sqlite/writing/writer-thread.js',
    { file, settings },
    { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1024 },
  );
  try {
    await thread.call('open', []);
  } catch (error) {
    await thread.stop();
    throw error;
  }
  return {
    gather: () => gather(thread),
    write(entries, counts) {
      const gathering = gather(thread);
      for (const entry of entries) gathering.add(entry);
      return gathering.write(counts);
    },
    putDocuments: (documents) => thread.call('putDocuments', [documents]),
    setRoster: (roster) => thread.call('setRoster', [roster]),
    rebuild: (changed) => thread.call('rebuild', [changed]),
    restore: (lasting) => thread.call('restore', [lasting]),
    prune: (retention) => thread.call('prune', [retention]),
    forget: (ids) => thread.call('forget', [ids]),
    close: () => thread.call('close', []).finally(() => thread.stop()),
  };
}

/** A Map is quickest with small integers for keys. */
const LOW_BITS = 2 ** 30 - 1;

function gather(thread: Thread<WriterMethods>): Gathering {
  const packer = new EntryPacker();
  const shelves = new Shelves();
  const times: number[] = [];
  const fingerprints: number[] = [];
  const byLowBits = new Map<number, number>();
  return {
    add(entry) {
      const { time, fingerprint } = entry;
      packer.add(entry);
      // A Collector's batch often holds an export and its retry. Leaving that out here spares editing a piece later.
      const alike = byLowBits.get(fingerprint & LOW_BITS);
      if (alike === undefined || times[alike] !== time || fingerprints[alike] !== fingerprint)
        shelves.add(entry, times.length);
      byLowBits.set(fingerprint & LOW_BITS, times.length);
      times.push(time);
      fingerprints.push(fingerprint);
    },
    write(counts) {
      const entries = packer.finish();
      const pieces = shelves.pieces();
      // Small buffers are quicker to copy than to move.
      const large = [entries.numbers, ...pieces.map(({ body }) => body)].filter(
        ({ byteLength }) => byteLength > 16_384,
      );
      return thread.call(
        'write',
        [{ entries, pieces, counts }],
        large.map(({ buffer }) => buffer),
      );
    },
  };
}
