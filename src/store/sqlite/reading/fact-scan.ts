import { sql } from 'kysely';
import type { Grouping, Range, Selection } from '../../contract.ts';
import { QUERY_LIMITS } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import { Groups, tooManyGroups } from '../../tallies/groups.ts';
import { DAY, HOUR } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { blockDecoder, type Columns, toColumns } from '../format/block.ts';
import { columnsOf, FACT_TABLES, type FactTable, KIND, ORIGIN, TEXT, TIME } from '../format/fact-tables.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { hasCommand } from '../format/text-key.ts';
import { allOf, columnSql, type Place, placeOf, rowConditions, valueSql } from './conditions.ts';
import type { Slots } from './lookup-columns.ts';

const ROWS_AT_ONCE = 4096;
const FIRST_CALL = 'SELECT min(time) FROM calls WHERE time >= ?';
const BLOCK = 'SELECT body, columns FROM blocks WHERE facts = ? AND hour = ?';

type Values = (string | null)[];

/** Adds one row to its group's tally. */
export type AddRow<T> = (tally: T, columns: readonly Float64Array[], row: number, bits: number) => void;

/** Visits the selected calls as rows of numbers, in no order within a day, and pauses after each day. */
export function* scanDays(
  connection: Connection,
  lookups: Lookups,
  selection: Selection,
  visit: (columns: readonly Float64Array[], row: number) => void,
): Generator<void> {
  const addRow: AddRow<boolean> = (_, columns, row) => visit(columns, row);
  const scan = new FactScan(
    connection,
    lookups,
    'calls',
    selection,
    { by: [] },
    new Groups(undefined, () => true),
    addRow,
    true,
  );
  const firstFrom = (time: number) => connection.row<[number | null]>(FIRST_CALL, time)?.[0] ?? selection.to;
  for (let from = firstFrom(selection.from); from < selection.to; from = firstFrom(from)) {
    const to = Math.min(selection.to, (Math.floor(from / DAY) + 1) * DAY);
    scan.add({ from, to });
    yield;
    from = to;
  }
}

/**
 * Adds up a fact table for one question. The small lookup tables are filtered and grouped first; the rows themselves are then
 * only numbers, read from hourly blocks wherever those are fresh and hold what is asked.
 */
export class FactScan<T> {
  readonly #connection: Connection;
  readonly #lookups: Lookups;
  readonly #facts: FactTable;
  readonly #selection: Selection;
  readonly #grouping: Grouping;
  readonly #groups: Groups<T>;
  readonly #addRow: AddRow<T>;
  readonly #columns: string[];
  readonly #decode: ReturnType<typeof blockDecoder>;
  #slots: { origins: Slots | undefined; kinds: Slots; bits: Int32Array } | undefined;
  readonly #rowValues: Values[] = [];
  /** The tallies of the time bucket at hand, by their slots. */
  #bucket: Range = { from: 0, to: 0 };
  #tallies = new Map<number, T>();

  constructor(
    connection: Connection,
    lookups: Lookups,
    facts: FactTable,
    selection: Selection,
    grouping: Grouping,
    groups: Groups<T>,
    addRow: AddRow<T>,
    withTexts = selection.search === '',
  ) {
    this.#connection = connection;
    this.#lookups = lookups;
    this.#facts = facts;
    this.#selection = selection;
    this.#grouping = grouping;
    this.#groups = groups;
    this.#addRow = addRow;
    this.#columns = columnsOf(facts, facts === 'calls' && withTexts);
    this.#decode = blockDecoder(this.#columns);
  }

  /** Adds a part of the selection's range. */
  add(range: Range): void {
    if (range.from >= range.to || this.#lookedUp().kinds.values.length === 0) return;
    if (this.#selection.search || this.#isAskedAt('row')) {
      this.#addRows(range);
      return;
    }
    const hours = { facts: this.#facts, first: Math.floor(range.from / HOUR), last: Math.floor((range.to - 1) / HOUR) };
    const addRowsOf = (hour: number) =>
      this.#addRows({ from: Math.max(range.from, hour * HOUR), to: Math.min(range.to, (hour + 1) * HOUR) });
    const isFiltered = this.#filtersAt('origin').length > 0;
    const blocks = queryFile('sqlite/blocks', { ...hours, origins: isFiltered ? sql`origins` : sql`NULL` });
    for (const [hour, origins] of this.#connection.arrays<[number, Buffer | null]>(blocks)) {
      if (origins && !this.#selectsAny(origins)) continue;
      const [body, stored] = this.#connection.row(BLOCK, this.#facts, hour) as [Buffer, string];
      // Until the upgrade has made them again, format 1's blocks say nothing of texts.
      if (this.#columns.includes('text') && !stored.includes('text')) addRowsOf(hour);
      else this.#addColumns(this.#decode(body, stored, hour * HOUR), range);
    }
    for (const [hour] of this.#connection.arrays<[number]>(queryFile('sqlite/stale-hours', hours))) addRowsOf(hour);
  }

  #lookedUp() {
    this.#slots ??= {
      origins: this.#isAskedAt('origin') ? this.#slotsAt('origin', 'origins') : undefined,
      kinds: this.#slotsAt('kind', FACT_TABLES[this.#facts].lookup),
      bits: this.#facts === 'calls' ? this.#lookups.columns.countBits() : new Int32Array(),
    };
    return this.#slots;
  }

  #selectsAny(ids: Buffer): boolean {
    const { ofId } = this.#lookedUp().origins as Slots;
    for (let at = 0; at < ids.length; at += 4) if (ofId[ids.readInt32LE(at)]) return true;
    return false;
  }

  #isAskedAt(place: Place): boolean {
    return this.#filtersAt(place).length + this.#groupedAt(place).length > 0;
  }

  #filtersAt(place: Place) {
    return this.#selection.filters.filter(({ dimension }) => placeOf(this.#facts, dimension) === place);
  }

  #groupedAt(place: Place) {
    return this.#grouping.by.filter((dimension) => placeOf(this.#facts, dimension) === place);
  }

  #addRows(range: Range): void {
    const ids = this.#groupedAt('row').map(valueSql);
    const filters = this.#filtersAt('row');
    const width = this.#columns.length;
    const isByIds = ids.length > 0;
    const query = queryFile('sqlite/figures', {
      columns: sql.join([...this.#columns.map(columnSql), ...(isByIds ? [sql`json_array(${sql.join(ids)})`] : [])]),
      facts: sql.table(this.#facts),
      where: allOf(rowConditions(this.#facts, { ...this.#selection, ...range, ...(isByIds ? {} : { filters }) })),
    });
    const slots = new Map<unknown, number>();
    let rows: unknown[][] = [];
    const flush = () => {
      this.#addColumns(toColumns(rows, width + Number(isByIds)), range);
      rows = [];
    };
    for (const row of this.#connection.iterate(query)) {
      if (isByIds) {
        const json = row[width] as string;
        if (!slots.has(json)) slots.set(json, this.#rowValues.push(JSON.parse(json)) - 1);
        if (slots.size > QUERY_LIMITS.groups) throw tooManyGroups();
        row[width] = slots.get(json);
      }
      if (rows.push(row) === ROWS_AT_ONCE) flush();
    }
    if (rows.length > 0) flush();
  }

  #addColumns({ length, columns }: Columns, { from, to }: Range): void {
    this.#connection.deadline.check();
    const { origins, kinds, bits } = this.#lookedUp();
    const times = columns[TIME] as Float64Array;
    const originIds = columns[ORIGIN] as Float64Array;
    const kindIds = columns[KIND] as Float64Array;
    const rowSlots = columns[this.#columns.length];
    const texts = this.#selection.search === '' ? columns[TEXT] : undefined;
    const originCount = origins?.values.length ?? 1;
    const kindCount = kinds.values.length;
    for (let row = 0; row < length; row++) {
      const origin = origins ? (origins.ofId[originIds[row] as number] as number) - 1 : 0;
      if (origin < 0) continue;
      const kindId = kindIds[row] as number;
      const kind = (kinds.ofId[kindId] as number) - 1;
      const time = times[row] as number;
      if (kind < 0 || time < from || time >= to || (texts && !hasCommand(texts[row] as number))) continue;
      if (time < this.#bucket.from || time >= this.#bucket.to) {
        this.#bucket = this.#groups.bucketAt(time);
        this.#tallies = new Map();
      }
      const own = rowSlots ? (rowSlots[row] as number) : 0;
      const slot = (own * originCount + origin) * kindCount + kind;
      let tally = this.#tallies.get(slot);
      if (tally === undefined) {
        tally = this.#tallyOf(
          { origin: origins?.values[origin], kind: kinds.values[kind], row: this.#rowValues[own] },
          time,
        );
        this.#tallies.set(slot, tally);
      }
      this.#addRow(tally, columns, row, bits[kindId] ?? 0);
    }
  }

  #tallyOf(values: Record<Place, Values | undefined>, time: number): T {
    const next = { origin: 0, kind: 0, row: 0 };
    const ordered = this.#grouping.by.map((dimension) => {
      const place = placeOf(this.#facts, dimension);
      return values[place]?.[next[place]++] ?? null;
    });
    return this.#groups.tally(ordered, time);
  }

  #slotsAt(place: Place, table: string): Slots {
    return this.#lookups.columns.slots(table, this.#filtersAt(place), this.#groupedAt(place));
  }
}
