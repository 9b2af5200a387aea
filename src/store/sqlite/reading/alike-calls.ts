import { sql } from 'kysely';
import { type AlikeCalls, QUICK_ANSWER_MS } from '../../alike-calls.ts';
import type { Selection } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { ABSENT, SUMMED_FIELDS } from '../../tallies/sums.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { allOf, rowConditions } from './conditions.ts';

type Text = string | null;
type Row = [Text, Text, Text, number, string, number, number, number, number, number, Text];

const BATCH = 2000;
/** No deadline can stop a sort, so one covers at most this. */
const WINDOW = 32 * DAY;
const DURATIONS = sql.raw(
  `group_concat(${SUMMED_FIELDS.map((name) => `coalesce(f.${name}, ${ABSENT})`).join(" || ',' || ")})`,
);

export function* alikeCalls(
  connection: Connection,
  lookups: Lookups,
  selection: Selection,
  withDurations: boolean,
): Generator<AlikeCalls[]> {
  const firstFrom = (time: number) =>
    connection.arrays<[number | null]>(sql`SELECT min(time) FROM calls WHERE time >= ${time}`)[0]?.[0] ?? selection.to;
  const originOf = (id: string) => lookups.origins.get(Number(id));
  for (let from = firstFrom(selection.from); from < selection.to; from = firstFrom(from + WINDOW)) {
    const where = allOf(rowConditions('calls', { ...selection, from, to: Math.min(selection.to, from + WINDOW) }));
    const query = queryFile('sqlite/alike-calls', {
      where,
      quick: QUICK_ANSWER_MS,
      durations: withDurations ? DURATIONS : sql`NULL`,
    });
    let batch: AlikeCalls[] = [];
    for (const row of connection.iterate<Row>(query)) {
      const [command, subject, cwd, traits, origins, calls, quick, wait_ms, lost_ms, last, durations] = row;
      batch.push({
        command,
        subject,
        cwd,
        traits: lookups.traits.get(traits),
        origins: calls === 1 ? [originOf(origins)] : Array.from(new Set(origins.split(',')), originOf),
        calls,
        quick,
        wait_ms,
        lost_ms,
        last,
        durations: durations?.split(',').map(Number),
      });
      if (batch.length < BATCH) continue;
      connection.deadline.check();
      yield batch;
      batch = [];
    }
    if (batch.length > 0) yield batch;
  }
}
