import { brotliDecompressSync } from 'node:zlib';
import { CallLog } from '../../call-log.ts';
import type { Grouping, Selection, Tallied } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { Groups } from '../../tallies/groups.ts';
import { addRollup, chooseTallies, type Rollup } from '../../tallies/rollup.ts';
import { Tally } from '../../tallies/tally.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { FIGURES, KIND } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { FactScan, type Selected } from './fact-scan.ts';

const SEALED_DAYS = 'SELECT day FROM sealed_days WHERE day BETWEEN :first AND :last';
const SEALED = 'SELECT groups, tallies FROM sealed_days WHERE day = ?';
const ROLLUP = 'SELECT groups, tallies FROM rollups WHERE day = ? AND days = ?';

const at = (columns: Selected['columns'], index: number, row: number) =>
  (columns[index] as Float64Array)[row] as number;

function callAdder(lookups: Lookups) {
  const bitsOf = lookups.columns.countBits();
  return (tally: Tally, columns: Selected['columns'], row: number) =>
    tally.add(
      bitsOf(at(columns, KIND, row)),
      at(columns, FIGURES, row),
      at(columns, FIGURES + 1, row),
      at(columns, FIGURES + 2, row),
      at(columns, FIGURES + 3, row),
    );
}

export function tallyCalls(
  connection: Connection,
  lookups: Lookups,
  selection: Selection,
  grouping: Grouping,
): Tallied<Tally> {
  const log = new CallLog();
  const groups = new Groups(grouping.buckets, () => new Tally(log));
  const scan = new FactScan(connection, lookups, 'calls', selection, grouping.by);
  const days = { first: Math.floor(selection.from / DAY), last: Math.floor((selection.to - 1) / DAY) };
  const stored = {
    watermark: connection.setting('watermark'),
    sealed: connection
      .prepare<{ day: number }>(SEALED_DAYS)
      .all(days)
      .map(({ day }) => day),
    rollups: connection.all<{ day: number; days: number }>(queryFile('sqlite/rollups', days)),
  };
  const { sealed, rollups, scans, isPartial } = chooseTallies(stored, selection, grouping, groups);
  for (const day of sealed) {
    connection.deadline.check();
    const [index, tallies] = connection.row(SEALED, day) as [Buffer, Buffer];
    const rollup = { groups: brotliDecompressSync(index).toString(), tallies: brotliDecompressSync(tallies) };
    addRollup(groups, day * DAY, rollup, selection, grouping);
  }
  for (const { day, days: length } of rollups) {
    addRollup(groups, day * DAY, connection.prepare(ROLLUP).get(day, length) as Rollup, selection, grouping);
  }
  const addCall = callAdder(lookups);
  for (const range of scans) scan.tally(range, groups, addCall);
  return { groups: groups.list(), isPartial };
}

/** The groups of a UTC day, or of several, from their calls, however many they are. */
export function tallyDay(connection: Connection, lookups: Lookups, day: number, by: Grouping['by'], days = 1) {
  const selection = { from: day * DAY, to: (day + days) * DAY, filters: [] };
  const groups = new Groups(undefined, () => new Tally(), Number.POSITIVE_INFINITY);
  new FactScan(connection, lookups, 'calls', selection, by).tally(selection, groups, callAdder(lookups));
  return groups.list();
}
