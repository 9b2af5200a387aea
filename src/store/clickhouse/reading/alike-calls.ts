import { sql } from 'kysely';
import type { Traits } from '../../../calls/call.ts';
import { TRAIT_NAMES, type TraitName } from '../../../calls/fields.ts';
import { type AlikeCalls, QUICK_ANSWER_MS } from '../../alike-calls.ts';
import type { Selection } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { ABSENT, SUMMED_FIELDS } from '../../tallies/sums.ts';
import { columnOf } from '../format/call-columns.ts';
import { labelsOf } from '../format/origin-columns.ts';
import { factsWhere } from './conditions.ts';
import { type CallSource, callWindows } from './list-calls.ts';

type Row = Pick<AlikeCalls, 'command' | 'subject' | 'cwd' | 'quick' | 'last'> &
  Record<TraitName, string> &
  Record<'alike' | 'waited' | 'lost', number> & { origins: [string, string][]; durations: number[] };

/** Calls are grouped among this many at once, which bounds a reply. */
const WINDOW = 50_000;
const traits = sql.join(TRAIT_NAMES.map((name) => sql.id(name)));
const DURATIONS = sql`groupArrayArray([${sql.join(SUMMED_FIELDS.map((name) => sql.id(columnOf(name))))}])`;

export async function* alikeCalls(source: CallSource, selection: Selection, withDurations: boolean) {
  const known = new Map<string, AlikeCalls['origins'][number]>();
  const originOf = ([user, repository]: [string, string]) => {
    const key = `${user}\n${repository}`;
    const origin = known.get(key) ?? { user: user || null, repository: repository || null };
    known.set(key, origin);
    return origin;
  };
  for await (const window of callWindows(source, selection, WINDOW, false)) {
    const query = queryFile('clickhouse/alike-calls', {
      traits,
      quick: QUICK_ANSWER_MS * 1000,
      durations: withDurations ? DURATIONS : sql`[]`,
      where: factsWhere(source.generation, window),
    });
    yield (await source.connection.rows<Row>(query)).map(
      (row): AlikeCalls => ({
        command: row.command,
        subject: row.subject,
        cwd: row.cwd,
        traits: labelsOf(row, TRAIT_NAMES) as Traits,
        origins: row.origins.map(originOf),
        calls: row.alike,
        quick: row.quick,
        wait_ms: row.waited / 1000,
        lost_ms: row.lost / 1000,
        last: row.last,
        durations: withDurations ? row.durations.map((each) => (each === ABSENT ? each : each / 1000)) : undefined,
      }),
    );
  }
}
