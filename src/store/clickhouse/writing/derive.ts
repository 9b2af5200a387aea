import { usageRank } from '../../../calls/usage.ts';
import type { Entry } from '../../../sources/entry.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { keyOfOrigin } from '../format/origin-columns.ts';
import { encodePiece, isPart, linksOf, type Piece, piecesOf, type UsagePiece } from '../format/piece.ts';
import type { Generation, State } from '../state.ts';
import { firstSightings } from './first-sightings.ts';
import { callRows } from './join-calls.ts';
import { usageRows } from './join-usage.ts';
import { withLinked } from './linked-pieces.ts';
import { markChanged } from './rollups.ts';
import { shareTime } from './share-time.ts';

const NO_USAGE = -1;

/** How far retention has come. */
type Cuts = Pick<State, 'watermark' | 'commandsBefore'>;

/** Marks the pieces of one write. */
export const newBatch = (): number => Math.floor(Math.random() * 2 ** 48);

/**
 * Brings one generation's tables up to date with some distinct entries. It stores their pieces first and reads the
 * linked ones after, so of several writers with pieces of one call, the last to store sees them all.
 */
export async function derive(
  connection: Connection,
  generation: Generation,
  cuts: Cuts,
  entries: readonly Entry[],
  batch = newBatch(),
): Promise<void> {
  const pieces = await firstSightings(connection, generation.id, entries.flatMap(piecesOf));
  const rows = pieces.flatMap((piece) => {
    const links = linksOf(piece);
    const row = links.length > 0 && encodePiece(piece);
    return links.map((link) => ({ generation: generation.id, batch, user: piece.origin.user, ...link, ...row }));
  });
  await Promise.all([
    connection.insert('pieces', rows),
    connection.insert('sessions', sessionRows(generation.id, entries)),
  ]);
  const linked = await withLinked(connection, generation.id, pieces, batch);
  const facts = joinPieces(generation, cuts, linked, new Set(pieces));
  await saveFacts(connection, facts);
  const shared = await shareTime(connection, generation, facts.calls);
  const days = entries.map(({ time }) => Math.floor(time / DAY)).concat(facts.calls.map(({ day }) => day));
  await markChanged(connection, generation.id, days.concat(shared));
}

export function joinPieces(generation: Generation, cuts: Cuts, pieces: Piece[], changed = new Set(pieces)) {
  const ofUsage = pieces.filter((piece): piece is UsagePiece => !isPart(piece));
  return {
    calls: callRows(generation, pieces.filter(isPart), cuts.commandsBefore),
    usage: usageRows(generation.id, ofUsage, changed, cuts.watermark),
  };
}

export async function saveFacts(connection: Connection, facts: ReturnType<typeof joinPieces>) {
  await Promise.all([connection.insert('calls', facts.calls), connection.insert('usage', facts.usage)]);
}

function sessionRows(generation: number, entries: readonly Entry[]): object[] {
  type Row = { first_time: number; last_time: number; usage_rank: number };
  const bySession = new Map<string | null, Map<string, Row>>();
  for (const { session, origin, time, usage } of entries) {
    const byOrigin = bySession.get(session) ?? new Map<string, Row>();
    const key = keyOfOrigin(origin);
    let row = byOrigin.get(key);
    if (!row) {
      const labels = { generation, session_id: session, origin: key, ...origin };
      row = { ...labels, first_time: time, last_time: time, usage_rank: NO_USAGE };
      bySession.set(session, byOrigin.set(key, row));
    }
    row.first_time = Math.min(row.first_time, time);
    row.last_time = Math.max(row.last_time, time);
    if (usage) row.usage_rank = Math.max(row.usage_rank, usageRank(usage));
  }
  return [...bySession.values()].flatMap((byOrigin) => [...byOrigin.values()]);
}
