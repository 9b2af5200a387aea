import { sql } from 'kysely';
import { JOIN_SETTING_NAMES } from '../calls/call.ts';
import { textHash } from '../calls/text-hash.ts';
import { invalid } from '../runtime/problem.ts';
import type { Entry } from '../sources/entry.ts';
import { entriesIn } from './chunk-entries.ts';
import type { ClickHouseAddress } from './clickhouse/address.ts';
import { Connection } from './clickhouse/connection.ts';
import { readRoster, saveRoster } from './clickhouse/roster.ts';
import { changeState, readState } from './clickhouse/state.ts';
import { restore } from './clickhouse/upkeep/lasting.ts';
import { migrate } from './clickhouse/upkeep/migrate.ts';
import { storeEntries } from './clickhouse/writing/commit.ts';
import { rollUp } from './clickhouse/writing/rollups.ts';
import type { StoreReader, Summary } from './contract.ts';
import { SqliteReader } from './sqlite/reading/reader.ts';

const ENTRIES_AT_ONCE = 10_000;

export type OnProgress = (moved: number, total: number) => void;

/** Differs when the archive does. */
const markOf = ({ records }: Summary) => String(textHash(JSON.stringify(records)));

/**
 * Copies a SQLite store, which it only reads, into a ClickHouse one, which may already be taking telemetry. Run again,
 * it goes on where it stopped; or from the start, if the source has changed since.
 */
export async function moveUp(file: string, address: ClickHouseAddress, onProgress: OnProgress) {
  const source = new SqliteReader(file);
  const target = new Connection(address);
  try {
    const summary = await source.summary();
    target.cluster = await migrate(address, summary.settings);
    const lasting = await source.lasting();
    const { watermark, sealedDays, documents } = lasting;
    await checkFits(target, summary, watermark);

    // What the new service has written meanwhile is newer, and stays.
    await restore(target, lasting);
    await changeState(target, { movedCounters: summary.counters });
    if ((await readRoster(target)).size === 0) await saveRoster(target, await source.roster());

    const records = await moveArchive(source, target, summary, watermark, onProgress);
    await rollUp(target, (await readState(target)).generation.id);
    if (markOf(await source.summary()) !== markOf(summary)) {
      throw invalid(`${file} changed while it was copied: stop the service that writes to it, and run this again`);
    }
    return { records, sealedDays: sealedDays.length, documents: documents.length };
  } finally {
    await Promise.all([source.close(), target.close()]);
  }
}

async function checkFits(target: Connection, { settings }: Summary, watermark: number): Promise<void> {
  const { generation, closed } = await readState(target);
  for (const name of JOIN_SETTING_NAMES.filter((each) => generation.settings[each] !== settings[each])) {
    const flag = `--${name.replaceAll('_', '-')}`;
    throw invalid(
      `the two stores differ in ${flag}: run \`toolscope rebuild ${flag} ${settings[name]}\` on ClickHouse first`,
    );
  }
  if (closed > watermark) throw sealedFurther();
  const early = await target.value(sql`SELECT count() FROM records WHERE time >= ${closed} AND time < ${watermark}`);
  if (early > 0)
    throw invalid('ClickHouse has records of days that the SQLite store has sealed: move into a new database');
}

const sealedFurther = () =>
  invalid(
    'retention in ClickHouse has sealed days that are still to be moved: move into a new database, and start the main process last',
  );

/** From the newest records to the oldest, so that recent figures are right first. */
async function moveArchive(
  source: StoreReader,
  target: Connection,
  summary: Summary,
  watermark: number,
  onProgress: OnProgress,
): Promise<number> {
  const total = summary.records.reduce((sum, { count }) => sum + count, 0);
  const { move } = await readState(target);
  const start = { source: markOf(summary), last: Number.MAX_SAFE_INTEGER, records: 0 };
  const done = move?.source === start.source ? { ...move } : start;
  let entries: Entry[] = [];
  const store = async () => {
    if ((await storeEntries(target, entries)).refused.size > 0) throw sealedFurther();
    done.records += entries.length;
    entries = [];
    await changeState(target, { move: done });
    onProgress(done.records, total);
  };
  const resumeBelow = done.last;
  for await (const { signal, last, request } of source.archive({ from: watermark, to: resumeBelow })) {
    if (last >= resumeBelow) continue;
    // Only between chunks that end at different times, since that time is all that marks the place.
    if (entries.length >= ENTRIES_AT_ONCE && last < done.last) await store();
    for (const entry of entriesIn(signal, request)) if (entry.time >= watermark) entries.push(entry);
    done.last = last;
  }
  await store();
  return done.records;
}
