import { sql } from 'kysely';
import { RECORD_LIMITS } from '../../../calls/limits.ts';
import { isSdkPart } from '../../../calls/sdk/join-sdk-parts.ts';
import { type Rejections, reject } from '../../../otlp/rejections.ts';
import type { Entry } from '../../../sources/entry.ts';
import { counterRises } from '../../group-commit.ts';
import { TOO_MANY_PARTS, TOO_OLD } from '../../refused-entries.ts';
import { archive, asArchived, firstFormatEntries, foundIn, recordId } from '../archive.ts';
import { distinct, slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { isPart, type Link, linksOf, piecesOf } from '../format/piece.ts';
import { underOneState, WRITES_HEED } from '../state.ts';
import { derive, newBatch } from './derive.ts';
import { keepable } from './keepable.ts';
import { underLinks } from './linked-pieces.ts';

export interface Write {
  readonly entries: readonly Entry[];
  readonly counts: Readonly<Record<string, number>>;
}

/** Stores a group of writes and raises the counters. Resolves with what each had rejected. */
export async function commitWrites(connection: Connection, writes: readonly Write[]): Promise<Rejections[]> {
  const entries = writes.flatMap((write) => write.entries);
  const { refused, added } = await storeEntries(connection, entries);
  let duplicates = entries.length - added;
  const rejections = writes.map((write) => {
    const rejected: Rejections = new Map();
    for (const entry of refused.size > 0 ? write.entries : []) {
      const reason = refused.get(recordId(entry));
      if (reason === undefined) continue;
      reject(rejected, reason);
      duplicates--;
    }
    return rejected;
  });
  const rises = counterRises(writes, rejections, duplicates);
  await connection.insert(
    'counters',
    rises.map(([name, count]) => ({ name, count, last: Date.now() })),
  );
  return rejections;
}

/**
 * Archives entries and derives from them. Resolves with how many were new, and the reason for each `recordId` that
 * was turned away. One that is already archived is derived again, since its first writer may have died half way: but
 * as it was archived, for a repeat may name another session, as that of a forked transcript does.
 */
export async function storeEntries(connection: Connection, entries: readonly Entry[]) {
  const unique = new Map<string, Entry>();
  for (const entry of entries) if (!unique.has(recordId(entry))) unique.set(recordId(entry), entry);
  if (unique.size === 0) return { refused: new Map<string, string>(), added: 0 };
  const archived = await foundIn(connection, 'records', [...unique.values()]);
  const repeats = [...unique.values()].filter((entry) => archived.has(recordId(entry)));
  for (const [id, first] of await asArchived(connection, repeats)) if (unique.has(id)) unique.set(id, first);
  const batch = newBatch();

  return underOneState(connection, WRITES_HEED, async (state) => {
    const { generation, next, closed, commandsBefore } = state;
    if (closed > 0) {
      const late = [...unique.values()].filter(({ time }) => time >= closed);
      for (const id of await foundIn(connection, 'retired', late)) unique.delete(id);
    }
    if (state.upgradedShare !== null) {
      for (const times of slices(distinct([...unique.values()].map(({ time }) => time)))) {
        for (const old of await firstFormatEntries(connection, sql`time IN ${times}`)) unique.delete(recordId(old));
      }
      // The upgrade may have just copied some.
      for (const id of await foundIn(connection, 'records', [...unique.values()])) archived.add(id);
    }
    const refused = new Map<string, string>();
    const fresh = [...unique].filter(([id, { time }]) => time >= closed && !archived.has(id));
    const crowded = await pastPartLimit(connection, generation.id, batch, new Map(fresh));
    const kept: Entry[] = [];
    const added: Entry[] = [];
    for (const [id, entry] of unique) {
      if (entry.time < closed || crowded.has(id)) refused.set(id, crowded.has(id) ? TOO_MANY_PARTS : TOO_OLD);
      else {
        kept.push(keepable(entry, commandsBefore));
        if (!archived.has(id)) added.push(kept.at(-1) as Entry);
      }
    }
    await archive(connection, added, commandsBefore);
    for (const each of next ? [generation, next] : [generation]) await derive(connection, each, state, kept, batch);
    return { refused, added: added.length };
  });
}

/** The entries that would take a `tool_use_id`, or a tool span with its children, past the limit on parts. */
async function pastPartLimit(connection: Connection, generation: number, batch: number, entries: Map<string, Entry>) {
  const { partsPerCall, partsPerId } = RECORD_LIMITS;
  const wanted = [...entries]
    // However often a call of the Claude SDK is seen, it has two parts.
    .filter(([, { parts }]) => parts.some(({ part }) => !isSdkPart(part) && part.kind !== 'mode'))
    // Tool spans go first, so that their children do not crowd them out.
    .sort(([, a], [, b]) => Number(b.parts[0]?.span !== null) - Number(a.parts[0]?.span !== null))
    .map(([id, entry]): [string, (Link & { most: number })[]] => [
      id,
      piecesOf(entry)
        .filter(isPart)
        .flatMap((piece) =>
          linksOf(piece).map((link, at) => ({
            ...link,
            most: at === 0 && piece.key !== null ? partsPerId : partsPerCall,
          })),
        ),
    ]);
  const reads = underLinks(
    generation,
    wanted.flatMap(([, links]) => links),
  ).map((where) =>
    connection.rows<{ link: number; held: number }>(
      sql`SELECT link, uniqExact(time, fingerprint) AS held FROM pieces WHERE ${where} AND batch != ${batch} GROUP BY link`,
    ),
  );
  const held = new Map((await Promise.all(reads)).flat().map((row) => [row.link, row.held]));
  const crowded = new Set<string>();
  for (const [id, links] of wanted) {
    if (links.some(({ link, most }) => (held.get(link) ?? 0) >= most)) crowded.add(id);
    else for (const { link } of links) held.set(link, (held.get(link) ?? 0) + 1);
  }
  return crowded;
}
