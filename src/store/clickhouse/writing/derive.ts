import type { Entry } from '../../../sources/entry.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { keyOfOrigin } from '../format/origin-columns.ts';
import { encodePiece, isPart, linksOf, piecesOf, type UsagePiece } from '../format/piece.ts';
import type { Generation, State } from '../state.ts';
import { firstSightings } from './first-sightings.ts';
import { callRows } from './join-calls.ts';
import { saveUsage } from './join-usage.ts';
import { withLinked } from './linked-pieces.ts';
import { markChanged } from './rollups.ts';
import { shareTime } from './share-time.ts';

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
  const calls = callRows(generation, linked.filter(isPart), cuts.commandsBefore);
  const ofUsage = linked.filter((piece): piece is UsagePiece => !isPart(piece));
  await Promise.all([
    connection.insert('calls', calls),
    saveUsage(connection, generation.id, ofUsage, new Set(pieces), cuts.watermark),
  ]);
  const shared = await shareTime(connection, generation, calls);
  const days = entries.map(({ time }) => Math.floor(time / DAY)).concat(calls.map(({ day }) => day));
  await markChanged(connection, generation.id, days.concat(shared));
}

function sessionRows(generation: number, entries: readonly Entry[]): object[] {
  type Row = { first_time: number; last_time: number };
  const bySession = new Map<string | null, Map<string, Row>>();
  for (const { session, origin, time } of entries) {
    const byOrigin = bySession.get(session) ?? new Map<string, Row>();
    const key = keyOfOrigin(origin);
    let row = byOrigin.get(key);
    if (!row) {
      const labels = { generation, session_id: session, origin: key, ...origin };
      row = { ...labels, first_time: time, last_time: time };
      bySession.set(session, byOrigin.set(key, row));
    }
    row.first_time = Math.min(row.first_time, time);
    row.last_time = Math.max(row.last_time, time);
  }
  return [...bySession.values()].flatMap((byOrigin) => [...byOrigin.values()]);
}
