import { sql } from 'kysely';
import type { Range } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { HOUR } from '../../tallies/time-buckets.ts';
import type { Sql } from '../compile.ts';
import type { Connection } from '../connection.ts';

export interface Survey {
  readonly table: string;
  /** Selects the rows of a range. */
  where(range: Range): Sql;
  /** What a window may hold, in rows unless each has a `weight`. */
  readonly most: number;
  readonly weight?: Sql;
  readonly descending?: boolean;
}

/**
 * Cuts a range into windows that can each be read at once, in order, and leaves out where nothing is. Only the rows of
 * one millisecond are never parted. Rows that await a merge count too, which keeps this cheap.
 */
export async function* windows(
  connection: Connection,
  survey: Survey,
  range: Range,
  step = HOUR,
): AsyncGenerator<Range> {
  const { table, most, weight = sql`1`, descending } = survey;
  const slots = await connection.rows<{ slot: number; held: number }>(
    queryFile('clickhouse/slots', { table: sql.id(table), step, weight, where: survey.where(range) }),
  );
  let open: (Range & { held: number }) | undefined;
  for (const { slot, held } of descending ? slots.reverse() : slots) {
    const own = { from: Math.max(range.from, slot * step), to: Math.min(range.to, (slot + 1) * step), held };
    if (open && open.held + held <= most) {
      open = { from: Math.min(open.from, own.from), to: Math.max(open.to, own.to), held: open.held + held };
      continue;
    }
    if (open) yield open;
    open = held > most && step > 1 ? undefined : own;
    if (!open) yield* windows(connection, survey, own, Math.ceil(step / 600));
  }
  if (open) yield open;
}
