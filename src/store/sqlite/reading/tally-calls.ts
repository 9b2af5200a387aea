import { brotliDecompressSync } from 'node:zlib';
import { CallLog } from '../../call-log.ts';
import type { Grouping, Selection, Tallied } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { Groups } from '../../tallies/groups.ts';
import { addRollup, canRollUp, isWholeDay, ROLLUP_DIMENSIONS, SEALED_DIMENSIONS } from '../../tallies/rollup.ts';
import { Tally } from '../../tallies/tally.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { FIGURES } from '../format/fact-tables.ts';
import { type AddRow, FactScan } from './fact-scan.ts';

const ROLLUP = 'SELECT groups, tallies FROM rollups WHERE day = ? AND days = ?';

const figureAt = (columns: readonly Float64Array[], index: number, row: number) =>
  (columns[FIGURES + index] as Float64Array)[row] as number;

const addCall: AddRow<Tally> = (tally, columns, row, bits) => {
  tally.add(
    bits,
    figureAt(columns, 0, row),
    figureAt(columns, 1, row),
    figureAt(columns, 2, row),
    figureAt(columns, 3, row),
  );
};

/** Whole days come from rollups where those can answer, and the rest from a scan. */
export function tallyCalls(connection: Connection, selection: Selection, grouping: Grouping): Tallied<Tally> {
  const log = new CallLog();
  const groups = new Groups(grouping.buckets, () => new Tally(log));
  const scan = new FactScan(connection, 'calls', selection, grouping, groups, addCall);
  const days = { first: Math.floor(selection.from / DAY), last: Math.floor((selection.to - 1) / DAY) };

  let isPartial = false;
  for (const [day, index, tallies] of connection.iterate<[number, Buffer, Buffer]>(
    queryFile('sqlite/sealed-days', days),
  )) {
    if (canRollUp(SEALED_DIMENSIONS, selection, grouping) && isWholeDay(day * DAY, selection, groups)) {
      const rollup = { groups: brotliDecompressSync(index).toString(), tallies: brotliDecompressSync(tallies) };
      addRollup(groups, day * DAY, rollup, selection, grouping);
    } else isPartial = true;
    connection.deadline.check();
  }

  let from = Math.max(selection.from, connection.setting('watermark'));
  if (canRollUp(ROLLUP_DIMENSIONS, selection, grouping)) {
    for (const [day, length] of connection.arrays<[number, number]>(queryFile('sqlite/rollups', days))) {
      if (day * DAY < from || !isWholeDay(day * DAY, selection, groups, length)) continue;
      scan.add({ from, to: day * DAY });
      const [index, tallies] = connection.row(ROLLUP, day, length) as [string, Buffer];
      addRollup(groups, day * DAY, { groups: index, tallies }, selection, grouping);
      from = (day + length) * DAY;
    }
  }
  scan.add({ from, to: selection.to });
  return { groups: groups.list(), isPartial };
}

/** The groups of a UTC day, or of several, from their calls, however many they are. */
export function tallyDay(connection: Connection, day: number, by: Grouping['by'], days = 1) {
  const selection = { from: day * DAY, to: (day + days) * DAY, filters: [] };
  const groups = new Groups(undefined, () => new Tally(), Number.POSITIVE_INFINITY);
  new FactScan(connection, 'calls', selection, { by }, groups, addCall).add(selection);
  return groups.list();
}
