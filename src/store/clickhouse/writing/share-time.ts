import { sql } from 'kysely';
import { ASKED_WITHIN_MS, neighbourhood, type Prompt, shareTimeLost } from '../../../calls/time-lost.ts';
import { HOUR } from '../../tallies/time-buckets.ts';
import { distinct, slices } from '../compile.ts';
import type { Connection } from '../connection.ts';
import { factsWhere } from '../reading/conditions.ts';
import type { Generation } from '../state.ts';
import type { CallRow } from './join-calls.ts';

type Row = Prompt & { id: number; session_id: string; day: number };

/** As many of the longest ids as fit in one parameter. */
const SESSIONS_AT_ONCE = 100;
const rowId = sql`toInt64(bitShiftRight(cityHash64(session_id, key), 12))`;

/**
 * Corrects `lost_us` around calls that were just stored, and resolves with the days that it may have changed. A writer
 * reads again after each correction, so of several at one session, the last to store leaves it right.
 */
export async function shareTime(connection: Connection, generation: Generation, calls: readonly CallRow[]) {
  // A call has a row, if only a cancelled one, in each hour where it ever began to wait.
  const changed = calls.filter(({ mayHaveAsked, session_id }) => mayHaveAsked && session_id !== null);
  const hours = distinct(changed.map(({ hour }) => hour));
  const first = Math.min(...hours) * HOUR;
  const { from, to } = neighbourhood(first, (Math.max(...hours) + 1) * HOUR, generation.settings);
  const range = { from: from - ASKED_WITHIN_MS, to: to + ASKED_WITHIN_MS };

  const days = slices(distinct(changed.map(({ session_id }) => session_id)), SESSIONS_AT_ONCE).map(async (values) => {
    const where = sql`${factsWhere(generation.id, { ...range, filters: [{ dimension: 'session_id', values }] })}
      AND asked_at >= ${from} AND asked_at < ${to}`;
    for (;;) {
      const prompts = await connection.rows<Row>(sql`SELECT ${rowId} AS id, session_id, day, key, asked_at,
        wait_us / 1000 AS wait_ms, lost_us / 1000 AS lost_ms FROM calls FINAL WHERE ${where}`);
      const wrong = values.flatMap((session) =>
        shareTimeLost(
          prompts.filter(({ session_id }) => session_id === session),
          first,
          generation.settings,
        ),
      );
      if (wrong.length === 0) return prompts.map(({ day }) => day);
      for (const slice of slices(wrong)) {
        const ids = slice.map(({ id }) => id);
        const lost = slice.map(({ lost_ms }) => Math.round((lost_ms as number) * 1000));
        // Of two rows with one revision, the later counts.
        await connection.run(sql`INSERT INTO calls SELECT * REPLACE (${lost}[indexOf(${ids}, ${rowId})] AS lost_us)
          FROM calls FINAL WHERE ${where} AND ${rowId} IN ${ids}`);
      }
    }
  });
  return (await Promise.all(days)).flat();
}
