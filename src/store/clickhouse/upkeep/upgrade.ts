import { sql } from 'kysely';
import { ALL_TIME, type Range } from '../../contract.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { archive, firstFormatEntries, inRange, OF_FIRST_FORMAT, WINDOW_BYTES } from '../archive.ts';
import type { Connection } from '../connection.ts';
import { changeState, readState } from '../state.ts';
import { keepable } from '../writing/keepable.ts';
import { rebuildSteps } from './rebuild.ts';
import { removeLaterParts } from './remove-later-parts.ts';
import { settleSums } from './settle-sums.ts';
import { windows } from './windows.ts';

/** Of the time that an upgrade takes, about. */
const ARCHIVE_SHARE = 0.3;

/**
 * After a migration, archives each record under its new fingerprint, a day at a time, and then rebuilds. A kill loses
 * only the progress of that day, or of the rebuild.
 */
export async function* upgrade(connection: Connection): AsyncGenerator<void> {
  const { upgradedShare, generation, watermark, commandsBefore } = await readState(connection);
  if (upgradedShare === null) return;
  await removeLaterParts(connection, generation.id, watermark);
  const report = async (share: number) => {
    // Another process may have finished.
    if ((await readState(connection)).upgradedShare !== null) await changeState(connection, { upgradedShare: share });
  };

  const where = (range: Range) => sql`${inRange(range)} AND ${OF_FIRST_FORMAT}`;
  const days = await connection.rows<{ day: number }>(
    sql`SELECT DISTINCT intDiv(time, ${DAY}) AS day FROM records WHERE ${where({ ...ALL_TIME, from: watermark })} ORDER BY day DESC`,
  );
  for (const [index, { day }] of days.entries()) {
    const range = { from: day * DAY, to: (day + 1) * DAY };
    const survey = { table: 'records', where, most: WINDOW_BYTES, weight: sql`size` };
    for await (const window of windows(connection, survey, range)) {
      const old = await firstFormatEntries(connection, inRange(window));
      const entries = old.map((entry) => ({ ...keepable(entry, commandsBefore), replaces: entry.replaces }));
      await archive(connection, entries, commandsBefore);
      yield;
    }
    await connection.remove('records', where(range));
    await report((ARCHIVE_SHARE * (index + 1)) / days.length);
  }

  await settleSums(connection, await readState(connection));
  const total = await connection.value(sql`SELECT count() FROM records`);
  for await (const records of rebuildSteps(connection)) {
    await report(Math.min(0.99, ARCHIVE_SHARE + ((1 - ARCHIVE_SHARE) * records) / total));
    yield;
  }
  await changeState(connection, { upgradedShare: null });
}
