import { sql } from 'kysely';
import type { Range, Selection } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { ABSENT } from '../../tallies/sums.ts';
import { DAY, HOUR } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { blockDecoder, type Columns, toColumns } from '../format/block.ts';
import { type FactTable, TIME } from '../format/fact-tables.ts';
import { allOf, columnSql, rowConditions, type Sql } from './conditions.ts';

const ROWS_AT_ONCE = 4096;
const BLOCK = 'SELECT body, columns FROM blocks WHERE facts = ? AND hour = ?';

/** Reads some columns of a fact table as numbers. Each batch holds only until the next. */
export class FactRows {
  readonly #connection: Connection;
  readonly #facts: FactTable;
  readonly #names: readonly string[];
  readonly #decode: ReturnType<typeof blockDecoder>;

  constructor(connection: Connection, facts: FactTable, names: readonly string[]) {
    this.#connection = connection;
    this.#facts = facts;
    this.#names = names;
    this.#decode = blockDecoder(names);
  }

  /**
   * At least the rows of a range: from the blocks of its days, but for the `stale` hours, which come from the table.
   * With `origins`, which is not 0 at the ids that are wanted, blocks that have none of those are not read.
   */
  *fromBlocks(range: Range, stale: Iterable<number>, origins?: Int32Array): Generator<Columns> {
    const unread = new Set(stale);
    const staleDays = new Set([...unread].map((hour) => Math.floor(hour / 24)));
    const blocks = queryFile('sqlite/blocks', {
      facts: this.#facts,
      first: Math.floor(range.from / DAY) * 24,
      last: Math.ceil(range.to / DAY) * 24 - 1,
      origins: origins ? sql`origins` : sql`NULL`,
    });
    for (const [hour, ids] of this.#connection.arrays<[number, Buffer]>(blocks)) {
      if (origins && !hasAny(ids, origins)) continue;
      const [body, stored] = this.#connection.row(BLOCK, this.#facts, hour) as [Buffer, string];
      // Until the upgrade has made them again, format 1's blocks have an hour each, and say nothing of texts.
      if (this.#names.includes('text') && !stored.includes('text')) {
        unread.add(hour);
        continue;
      }
      const block = this.#decode(body, stored, hour * HOUR);
      yield staleDays.has(Math.floor(hour / 24)) ? without(unread, block) : block;
    }
    for (const hour of unread) {
      const [from, to] = [Math.max(range.from, hour * HOUR), Math.min(range.to, (hour + 1) * HOUR)];
      if (from < to) yield* this.fromTable({ from, to, filters: [] });
    }
  }

  /** The selected rows. `extra` gives one more column: a value in SQL, and the number that stands for it. */
  *fromTable(selection: Selection, extra?: { value: Sql; numberOf(value: string): number }): Generator<Columns> {
    const columns = [...this.#names.map(columnSql), ...(extra ? [extra.value] : [])];
    const query = queryFile('sqlite/figures', {
      columns: sql.join(columns),
      facts: sql.table(this.#facts),
      where: allOf(rowConditions(this.#facts, selection)),
    });
    const rows: unknown[][] = [];
    for (const row of this.#connection.iterate(query)) {
      if (extra) row.push(extra.numberOf(row.pop() as string));
      if (rows.push(row) === ROWS_AT_ONCE) yield toColumns(rows.splice(0), columns.length);
    }
    if (rows.length > 0) yield toColumns(rows, columns.length);
  }
}

function hasAny(ids: Buffer, wanted: Int32Array): boolean {
  for (let at = 0; at < ids.length; at += 4) if (wanted[ids.readInt32LE(at)]) return true;
  return false;
}

/** The rows of those hours get a time that no range holds. */
function without(hours: ReadonlySet<number>, block: Columns): Columns {
  const times = block.columns[TIME] as Float64Array;
  for (let row = 0; row < block.length; row++) {
    if (hours.has(Math.floor((times[row] as number) / HOUR))) times[row] = ABSENT;
  }
  return block;
}
