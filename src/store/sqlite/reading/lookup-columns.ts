import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { type Dimension, listBehind } from '../../../calls/dimensions.ts';
import { membersOf } from '../../../calls/fields.ts';
import type { Filter } from '../../contract.ts';
import { queryFile } from '../../query-file.ts';
import type { Connection } from '../connection.ts';
import { valueSql } from './conditions.ts';

type Value = string | null;

/** The rows of a lookup table that a question selects. Those with equal grouped values share a slot. */
export interface Slots {
  /** By id: the slot plus one, or 0 if the row is not selected. */
  readonly ofId: Int32Array;
  /** By slot. */
  readonly values: Value[][];
}

/** One value of each row of a lookup table. `codes` has, by id, its index in `values`. */
interface Column<T = Value> {
  codes: Int32Array;
  readonly values: T[];
  readonly indexes: Map<T, number>;
}

/**
 * Filters and groups the lookup tables, from columns in memory. They have tens of thousands of rows, which SQL would
 * read again for each question. Rows that are added meanwhile are seen; others must not change.
 */
export class LookupColumns {
  readonly #connection: Connection;
  readonly #columns = new LRUCache<string, Column<unknown>>({ max: 64 });

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  slots(table: string, filters: readonly Filter[], by: readonly Dimension[]): Slots {
    const ofId = new Int32Array(this.#size(table)).fill(1);
    for (const { dimension, values: wanted } of filters) {
      const { codes, values } = this.#column(table, dimension);
      const isWanted = (value: Value) => wanted.includes(value);
      const hasWanted = (members: string[]) => (members.length > 0 ? members.some(isWanted) : isWanted(null));
      keepIf(ofId, codes, values.map(listBehind(dimension) ? (list) => hasWanted(membersOf(list)) : isWanted));
    }
    let values: Value[][] = ofId.includes(1) ? [[]] : [];
    for (const dimension of by) values = split({ ofId, values }, this.#column(table, dimension));
    return { ofId, values };
  }

  /** Gives the `countBits` of a row of `traits`. */
  countBits(): (id: number) => number {
    const { codes, values } = this.#column<number>('traits', 'counts_in');
    return (id) => values[codes[id] as number] as number;
  }

  /** An order of the ids of origins in which each team, then each repository, then each user stands together. */
  originOrder(): (a: number, b: number) => number {
    const columns = (['team', 'repository', 'user'] as const).map((name) => this.#column('origins', name).codes);
    return (a, b) => columns.reduce((lead, codes) => lead || (codes[a] as number) - (codes[b] as number), 0);
  }

  #size(table: string): number {
    return (this.#connection.row<[number | null]>(`SELECT max(id) FROM ${table}`)?.[0] ?? 0) + 1;
  }

  #column<T = Value>(table: string, name: Dimension | 'counts_in'): Column<T> {
    const key = `${table} ${name}`;
    const column: Column<unknown> = this.#columns.get(key) ?? {
      codes: new Int32Array(),
      values: [],
      indexes: new Map(),
    };
    const [first, size] = [column.codes.length, this.#size(table)];
    if (first < size) {
      const value = name === 'counts_in' ? sql.ref(name) : valueSql(name);
      const query = queryFile('sqlite/lookup-column', { value, table: sql.table(table), first });
      const codes = new Int32Array(size).fill(-1);
      codes.set(column.codes);
      for (const [each, ids] of this.#connection.arrays<[unknown, string]>(query)) {
        if (!column.indexes.has(each)) column.indexes.set(each, column.values.push(each) - 1);
        for (const id of JSON.parse(ids) as number[]) codes[id] = column.indexes.get(each) as number;
      }
      column.codes = codes;
      this.#columns.set(key, column);
    }
    return column as Column<T>;
  }
}

function keepIf(ofId: Int32Array, codes: Int32Array, passes: readonly boolean[]): void {
  for (let id = 0; id < ofId.length; id++) {
    const code = codes[id] as number;
    if (code < 0 || !passes[code]) ofId[id] = 0;
  }
}

/** Gives each id the slot that also tells its value in a column, and returns the values of those slots. */
function split({ ofId, values: before }: Slots, { codes, values }: Column): Value[][] {
  const after: Value[][] = [];
  const known = new Map<number, number>();
  for (let id = 0; id < ofId.length; id++) {
    const slot = ofId[id] as number;
    const code = codes[id] as number;
    if (slot === 0 || code < 0) {
      ofId[id] = 0;
      continue;
    }
    const key = slot * values.length + code;
    if (!known.has(key)) known.set(key, after.push([...(before[slot - 1] as Value[]), values[code] as Value]));
    ofId[id] = known.get(key) as number;
  }
  return after;
}
