import { sql } from 'kysely';
import type { Dimension } from '../../../calls/dimensions.ts';
import { QUERY_LIMITS, type Range, type Selection } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { type Groups, tooManyGroups } from '../../tallies/groups.ts';
import { DAY, HOUR } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import type { Columns } from '../format/block.ts';
import { columnsOf, FACT_TABLES, type FactTable, KIND, ORIGIN, TEXT, TIME } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { hasCommand } from '../format/text-key.ts';
import { type Place, placeOf, valueSql } from './conditions.ts';
import { FactRows } from './fact-rows.ts';
import type { Slots } from './lookup-columns.ts';

const FIRST_CALL = 'SELECT min(time) FROM calls WHERE time >= ?';
/** More than a day has hours. */
const MOST_OPEN_BUCKETS = 32;

type Values = (string | null)[];

/** The selected rows among some columns. Those with the same slot have the same grouped values. */
export interface Selected {
  readonly columns: readonly Float64Array[];
  readonly rows: Int32Array;
  readonly slots: Float64Array;
}

/**
 * Finds the rows of a fact table for one question. The small lookup tables are filtered and grouped first; the rows
 * themselves are then only numbers, read from blocks wherever those are fresh and hold what is asked.
 */
export class FactScan {
  readonly #connection: Connection;
  readonly #lookups: Lookups;
  readonly #facts: FactTable;
  readonly #selection: Selection;
  readonly #by: readonly Dimension[];
  readonly #rows: FactRows;
  #slots: { origins: Slots | undefined; kinds: Slots } | undefined;
  /** The slots of the values that are grouped by and stand on each row, by their JSON. */
  readonly #rowSlots = new Map<string, number>();
  readonly #rowValues: Values[] = [];
  #found = { rows: new Int32Array(), slots: new Float64Array() };

  constructor(
    connection: Connection,
    lookups: Lookups,
    facts: FactTable,
    selection: Selection,
    by: readonly Dimension[] = [],
    withTexts = selection.search === '',
  ) {
    this.#connection = connection;
    this.#lookups = lookups;
    this.#facts = facts;
    this.#selection = selection;
    this.#by = by;
    this.#rows = new FactRows(connection, facts, columnsOf(facts, facts === 'calls' && withTexts));
  }

  /** Those of a part of the selection's range, in no order. Each batch holds only until the next. */
  *select(range: Range): Generator<Selected> {
    if (range.from >= range.to || this.#lookedUp().kinds.values.length === 0) return;
    for (const batch of this.#candidates(range)) {
      this.#connection.deadline.check();
      yield this.#selectIn(batch, range);
    }
  }

  /** Adds each selected row of a range to its group's tally. */
  tally<T>(range: Range, groups: Groups<T>, add: (tally: T, columns: Selected['columns'], row: number) => void): void {
    const open = [{ from: 0, to: 0, tallies: [] as T[] }];
    let bucket = open[0] as (typeof open)[number];
    for (const { columns, rows, slots } of this.select(range)) {
      const times = columns[TIME] as Float64Array;
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at] as number;
        const time = times[row] as number;
        if (time < bucket.from || time >= bucket.to) {
          const known = open.findLast(({ from, to }) => time >= from && time < to);
          bucket = known ?? { ...groups.bucketAt(time), tallies: [] };
          if (!known && open.push(bucket) > MOST_OPEN_BUCKETS) open.shift();
        }
        const slot = slots[at] as number;
        bucket.tallies[slot] ??= groups.tally(this.#valuesOf(slot), time);
        add(bucket.tallies[slot], columns, row);
      }
    }
  }

  #candidates(range: Range): Iterable<Columns> {
    const selection = { ...this.#selection, ...range };
    const ids = this.#groupedAt('row').map(valueSql);
    if (ids.length > 0) {
      const value = sql`json_array(${sql.join(ids)})`;
      return this.#rows.fromTable(selection, { value, numberOf: (json) => this.#rowSlotOf(json) });
    }
    const filters = this.#filtersAt('row');
    if (selection.search || filters.length > 0) return this.#rows.fromTable({ ...selection, filters });
    const hours = { facts: this.#facts, first: Math.floor(range.from / HOUR), last: Math.floor((range.to - 1) / HOUR) };
    const stale = this.#connection.arrays<[number]>(queryFile('sqlite/stale-hours', hours)).flat();
    const origins = this.#filtersAt('origin').length > 0 ? this.#lookedUp().origins?.ofId : undefined;
    return this.#rows.fromBlocks(range, stale, origins);
  }

  #selectIn({ length, columns }: Columns, { from, to }: Range): Selected {
    if (this.#found.rows.length < length)
      this.#found = { rows: new Int32Array(2 * length), slots: new Float64Array(2 * length) };
    const { rows, slots } = this.#found;
    const { origins, kinds } = this.#lookedUp();
    const times = columns[TIME] as Float64Array;
    const originIds = columns[ORIGIN] as Float64Array;
    const kindIds = columns[KIND] as Float64Array;
    const rowSlots = this.#rowValues.length > 0 ? columns.at(-1) : undefined;
    const texts = this.#selection.search === '' ? columns[TEXT] : undefined;
    const originCount = origins?.values.length ?? 1;
    const kindCount = kinds.values.length;
    let count = 0;
    for (let row = 0; row < length; row++) {
      const origin = origins ? (origins.ofId[originIds[row] as number] as number) - 1 : 0;
      if (origin < 0) continue;
      const kind = (kinds.ofId[kindIds[row] as number] as number) - 1;
      const time = times[row] as number;
      if (kind < 0 || time < from || time >= to || (texts && !hasCommand(texts[row] as number))) continue;
      slots[count] = ((rowSlots ? (rowSlots[row] as number) : 0) * originCount + origin) * kindCount + kind;
      rows[count++] = row;
    }
    return { columns, rows: rows.subarray(0, count), slots };
  }

  #valuesOf(slot: number): Values {
    const { origins, kinds } = this.#lookedUp();
    const [originCount, rest] = [origins?.values.length ?? 1, Math.floor(slot / kinds.values.length)];
    const values = {
      kind: kinds.values[slot % kinds.values.length],
      origin: origins?.values[rest % originCount],
      row: this.#rowValues[Math.floor(rest / originCount)],
    };
    const next = { origin: 0, kind: 0, row: 0 };
    return this.#by.map((dimension) => {
      const place = placeOf(this.#facts, dimension);
      return values[place]?.[next[place]++] ?? null;
    });
  }

  #rowSlotOf(json: string): number {
    if (!this.#rowSlots.has(json)) this.#rowSlots.set(json, this.#rowValues.push(JSON.parse(json)) - 1);
    if (this.#rowSlots.size > QUERY_LIMITS.groups) throw tooManyGroups();
    return this.#rowSlots.get(json) as number;
  }

  #lookedUp() {
    const slotsAt = (place: Place, table: string) =>
      this.#lookups.columns.slots(table, this.#filtersAt(place), this.#groupedAt(place));
    this.#slots ??= {
      origins: this.#filtersAt('origin')[0] || this.#groupedAt('origin')[0] ? slotsAt('origin', 'origins') : undefined,
      kinds: slotsAt('kind', FACT_TABLES[this.#facts].lookup),
    };
    return this.#slots;
  }

  #filtersAt(place: Place) {
    return this.#selection.filters.filter(({ dimension }) => placeOf(this.#facts, dimension) === place);
  }

  #groupedAt(place: Place) {
    return this.#by.filter((dimension) => placeOf(this.#facts, dimension) === place);
  }
}

/** The selected calls, with the columns that lead to their texts, a UTC day at a time. */
export function* callsByDay(connection: Connection, lookups: Lookups, selection: Selection) {
  const scan = new FactScan(connection, lookups, 'calls', selection, [], true);
  const firstFrom = (time: number) => connection.row<[number | null]>(FIRST_CALL, time)?.[0] ?? selection.to;
  for (let from = firstFrom(selection.from); from < selection.to; from = firstFrom(from)) {
    const to = Math.min(selection.to, (Math.floor(from / DAY) + 1) * DAY);
    yield scan.select({ from, to });
    from = to;
  }
}
