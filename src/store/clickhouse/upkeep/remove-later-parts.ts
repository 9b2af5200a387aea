import { sql } from 'kysely';
import { gatherCalls } from '../../../calls/gather-calls.ts';
import { sharedKeyOf } from '../../../calls/part.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { callLink, isPart } from '../format/piece.ts';
import { piecesUnder, withLinked } from '../writing/linked-pieces.ts';
import { markChanged } from '../writing/rollups.ts';

/** A call that began before the watermark is in its day's rollup. Its later records go too, or a rebuild would count it again. */
export async function removeLaterParts(connection: Connection, generation: number, watermark: number): Promise<void> {
  const calls = await connection.rows<{ session_id: string; key: string }>(
    sql`SELECT session_id, key FROM calls FINAL
      WHERE generation = ${generation} AND day < ${watermark / DAY} AND NOT is_gone AND last_time >= ${watermark}`,
  );
  for (const slice of slices(calls, 1000)) {
    const links = slice.map(({ session_id, key }) => callLink(session_id || null, sharedKeyOf(key)));
    const own = await piecesUnder(connection, generation, links);
    const sealed = new Set(slice.map(({ session_id, key }) => callLink(session_id || null, key).link));
    const later = gatherCalls((await withLinked(connection, generation, own)).filter(isPart))
      .filter(({ session, key }) => sealed.has(callLink(session, key).link))
      .flatMap(({ members }) => members.filter(({ time }) => time >= watermark));
    for (const pieces of slices(later, 1000)) {
      const times = pieces.map(({ time }) => time);
      const prints = pieces.map(({ fingerprint }) => fingerprint);
      const positions = pieces.map(({ position }) => position);
      const isListed = sql`time IN ${times} AND fingerprint IN ${prints}`;
      const records = sql`${isListed} AND parts = 1`;
      await connection.insert(
        'retired',
        await connection.rows<object>(sql`SELECT time, fingerprint FROM records WHERE ${records}`),
      );
      await connection.remove('records', records);
      await markChanged(
        connection,
        generation,
        times.map((time) => Math.floor(time / DAY)),
      );
      await connection.remove(
        'pieces',
        sql`${isListed} AND has(arrayZip(${prints}, ${positions}), (fingerprint, toInt64(position)))`,
      );
    }
  }
}
