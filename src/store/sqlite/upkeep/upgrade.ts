import { dirname } from 'node:path';
import type { Signal } from '../../../otlp/records.ts';
import { entriesIn } from '../../chunk-entries.ts';
import { Connection } from '../connection.ts';
import { PACKED } from '../format/chunk-packing.ts';
import { Lookups, markReshaped } from '../format/lookup-table.ts';
import { readChunk } from '../writing/archive.ts';
import { derive } from '../writing/derivation.ts';
import { staleDays, summarise } from '../writing/summarise.ts';
import type { Transactions } from '../writing/transactions.ts';
import { removeHour } from './prune.ts';
import { clearCommandsAgain, DERIVED_TABLES } from './rebuild.ts';
import { settleSums } from './settle-sums.ts';

/** An earlier format's fingerprints differ too. */
const REMADE_TABLES = [...DERIVED_TABLES, 'seen', 'old_minutes'];
/** How long one step may keep a write waiting. */
const STEP_MS = 100;
/** Chunks that may be left for the last step. */
const FEW = 8;

/** `version` changes when the chunk is edited. */
type Chunk = { id: number; signal: Signal; packed: number; records: number; version: string };
const CHUNKS = `SELECT id, signal, packed, records, concat_ws(' ', id, first_time, last_time, records, length(body)) AS version
  FROM archive ORDER BY first_time`;

/**
 * Derives everything again after a migration, a step at a time, while the old tables are read and written. The new ones
 * grow in a temporary database, and replace them in one transaction; so a kill loses only the progress.
 */
export function* upgrade(transactions: Transactions): Generator<void> {
  const { connection } = transactions;
  while (connection.setting('is_upgrading')) {
    // If retention is midway through a day, only the old tables tell which later records belong to its sealed calls.
    while (transactions.reshape(removeHour)) yield;
    transactions.reshape(settleSums);
    const draft = draftOf(connection);
    try {
      for (const share of remake(draft)) {
        if (!connection.setting('is_upgrading')) return;
        transactions.run(() => connection.set('upgraded_share', share));
        yield;
      }
    } finally {
      draft.db.close();
    }
    transactions.reshape(() => {});
  }
}

/** Empty tables that hide those of the database, whose other tables stay in sight. */
function draftOf({ db }: Connection): Connection {
  const draft = new Connection('', false);
  // The system's folder for temporary files is often small, or in memory.
  draft.db.pragma(`temp_store_directory = '${dirname(db.name).replaceAll("'", "''")}'`);
  draft.db.exec('PRAGMA page_size = 8192; PRAGMA journal_mode = MEMORY; PRAGMA cache_size = -24000');
  const definitions = db
    .prepare<[string], string>(
      'SELECT sql FROM sqlite_master WHERE sql NOT NULL AND tbl_name IN (SELECT value FROM json_each(?))',
    )
    .pluck()
    .all(JSON.stringify(REMADE_TABLES));
  draft.db.exec(definitions.join(';'));
  draft.db.prepare('ATTACH ? AS live').run(db.name);
  draft.db.exec('PRAGMA live.synchronous = FULL; PRAGMA live.secure_delete = FAST');
  return draft;
}

/** Yields how far it is. Ends without effect if the archive was edited, or the settings changed, meanwhile. */
function* remake(draft: Connection): Generator<number> {
  const lookups = new Lookups(draft);
  const terms = () => JSON.stringify([draft.joinSettings(), draft.setting('watermark'), draft.setting('is_upgrading')]);
  const [firstTerms, watermark] = [terms(), draft.setting('watermark')];
  const done = new Set<string>();
  const list = () => draft.prepare<Chunk>(CHUNKS).all();
  const total = list().reduce((sum, { records }) => sum + records, 0);
  let records = 0;

  function add(chunk: Chunk): void {
    const entries = entriesIn(chunk.signal, readChunk(draft, chunk.id)).filter(({ time }) => time >= watermark);
    for (const { time, fingerprint } of entries) lookups.seen.add(time, fingerprint);
    lookups.seen.save();
    derive(draft, lookups, entries);
    done.add(chunk.version);
    records += chunk.records;
  }
  function* timed<T>(items: readonly T[], work: (item: T) => void): Generator<number> {
    for (let next = 0; next < items.length; yield Math.min(0.99, records / total)) {
      const end = performance.now() + STEP_MS;
      draft.db.transaction(() => {
        do work(items[next++] as T);
        while (next < items.length && performance.now() < end);
      })();
    }
  }

  // Writers still join loose chunks to others, so those wait for the last step.
  for (let left = Number.POSITIVE_INFINITY; left > FEW; ) {
    const packed = list().filter((chunk) => chunk.packed === PACKED && !done.has(chunk.version));
    yield* timed(packed, add);
    left = packed.length;
  }
  yield* timed(staleDays(draft), (day) => summarise(draft, lookups, day));
  draft.db
    .transaction(() => {
      const chunks = list();
      const left = chunks.filter(({ version }) => !done.has(version));
      if (chunks.length - left.length < done.size || terms() !== firstTerms) return;
      for (const chunk of left) add(chunk);
      for (const table of REMADE_TABLES)
        draft.db.exec(`DELETE FROM live.${table}; INSERT INTO live.${table} SELECT * FROM main.${table}`);
      clearCommandsAgain(draft);
      markReshaped(draft);
      draft.db.exec("DELETE FROM settings WHERE name IN ('is_upgrading', 'upgraded_share')");
    })
    .immediate();
}
