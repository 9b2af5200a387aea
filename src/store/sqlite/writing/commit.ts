import { type Rejections, reject } from '../../../otlp/rejections.ts';
import { counterRises } from '../../group-commit.ts';
import { TOO_MANY_PARTS, TOO_OLD } from '../../refused-entries.ts';
import { HOUR } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { Archiver } from './archive.ts';
import type { NewChunk } from './chunk-builder.ts';
import { derive } from './derivation.ts';
import { EntryUnpacker, type PackedEntries } from './packed-entries.ts';
import type { Seen } from './seen.ts';

export interface Write {
  readonly entries: PackedEntries;
  readonly chunks: readonly NewChunk[];
  readonly counts: Readonly<Record<string, number>>;
}

const COUNT =
  'INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count, last = excluded.last';

/** Entries are unpacked and joined about this many at a time, so that their objects are garbage while still young. */
const ENTRIES_AT_ONCE = 200;

/** A write, and what has become of its entries so far. */
interface Open {
  readonly write: Write;
  readonly entries: EntryUnpacker;
  /** By entry: its time, or null if it is not to be archived. */
  readonly times: (number | null)[];
  readonly rejected: Rejections;
}

interface Fresh {
  readonly open: Open;
  readonly entry: number;
}

/** Stores a group of writes inside the caller's transaction. Returns what each had rejected, and the hours made stale. */
export function commitWrites(
  connection: Connection,
  lookups: Lookups,
  writes: readonly Write[],
): { rejections: Rejections[]; stale: string[] } {
  const opened = writes.map(
    (write): Open => ({ write, entries: new EntryUnpacker(write.entries), times: [], rejected: new Map() }),
  );
  const { bySession, duplicates } = recognise(connection, lookups.seen, opened);

  const stale: string[] = [];
  let slice: Fresh[] = [];
  for (const [index, fresh] of bySession.entries()) {
    slice = slice.concat(fresh);
    if (slice.length < ENTRIES_AT_ONCE && index < bySession.length - 1) continue;
    for (const hour of deriveSlice(connection, lookups, slice)) stale.push(hour);
    slice = [];
  }

  const archiver = new Archiver(connection);
  for (const { write, times } of opened) for (const chunk of write.chunks) archiver.add(chunk, times);
  archiver.save();
  lookups.seen.save();
  const rejections = opened.map(({ rejected }) => rejected);
  for (const rise of counterRises(writes, rejections, duplicates)) connection.prepare(COUNT).run(...rise, Date.now());
  return { rejections, stale };
}

/** Finds the entries that are new, and gathers them by session. */
function recognise(
  connection: Connection,
  seen: Seen,
  opened: readonly Open[],
): { bySession: Fresh[][]; duplicates: number } {
  const watermark = connection.setting('watermark');
  const bySession = new Map<string | null, Fresh[]>();
  let duplicates = 0;
  const cleared = connection.setting('commands_dropped_before');
  const lateHours = new Set<number>();
  for (const open of opened) {
    const { entries, times, rejected } = open;
    for (let entry = 0; entry < entries.length; entry++) {
      const time = entries.time(entry);
      const isFresh = time >= watermark && seen.add(time, entries.fingerprint(entry));
      times.push(isFresh ? time : null);
      if (isFresh) {
        if (time < cleared) lateHours.add(Math.floor(time / HOUR));
        const session = entries.session(entry);
        if (!bySession.get(session)?.push({ open, entry })) bySession.set(session, [{ open, entry }]);
      } else if (time < watermark) reject(rejected, TOO_OLD);
      else duplicates++;
    }
  }
  // A late record may bring command text into an hour that was already cleared of it.
  for (const hour of lateHours) connection.prepare('INSERT OR IGNORE INTO uncleared_hours VALUES (?)').run(hour);
  return { bySession: [...bySession.values()], duplicates };
}

function deriveSlice(connection: Connection, lookups: Lookups, slice: readonly Fresh[]): string[] {
  const values = slice.map(({ open, entry }) => open.entries.values(entry));
  const { refused, stale } = derive(connection, lookups, values);
  if (refused.size === 0) return stale;
  for (const [index, each] of values.entries()) {
    if (!refused.has(each)) continue;
    const { open, entry } = slice[index] as Fresh;
    reject(open.rejected, TOO_MANY_PARTS);
    open.times[entry] = null;
    lookups.seen.remove(each.time, each.fingerprint);
  }
  return stale;
}
