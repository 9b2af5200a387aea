import { LRUCache } from 'lru-cache';
import type { Traits } from '../../../calls/call.ts';
import { ORIGIN_NAMES } from '../../../calls/dimensions.ts';
import { TRAIT_NAMES } from '../../../calls/fields.ts';
import { countBits } from '../../../calls/measures.ts';
import type { Origin } from '../../../calls/origin.ts';
import { textHash } from '../../../calls/text-hash.ts';
import type { Connection } from '../connection.ts';
import { LookupColumns } from '../reading/lookup-columns.ts';
import { Seen } from '../writing/seen.ts';

const MOST_CACHED_CHARACTERS = 4_000_000;
const BRANCH_CHARACTERS = 60;

type Values = Readonly<Record<string, string | null>>;

/**
 * Ids are cached in a tree with a level for each value that is not null, which is quicker to walk than a key is to
 * build. Most branches lead to just one other.
 */
interface Branch {
  readonly column: string;
  readonly value: string;
  id: number;
  first: Branch | undefined;
  others: Record<string, Map<string, Branch>> | undefined;
}

const branchOf = (column = '', value = ''): Branch => ({ column, value, id: 0, first: undefined, others: undefined });

/** A table that numbers each distinct combination of values, so that calls hold one small id in place of many texts. */
export class LookupTable<T extends Values> {
  readonly #connection: Connection;
  readonly #columns: readonly string[];
  readonly #extra: ((values: T) => number) | undefined;
  readonly #sql: { find: string; insert: string; get: string };
  #ids = branchOf();
  #idCharacters = 0;
  readonly #values = new LRUCache<number, T>({
    maxSize: 2 * MOST_CACHED_CHARACTERS,
    sizeCalculation: (row) => this.#columns.reduce((size, column) => size + (row[column]?.length ?? 0), 100),
  });

  /** `extra` computes a last column from the others. */
  constructor(
    connection: Connection,
    table: string,
    columns: readonly (keyof T & string)[],
    extra?: { column: string; of(values: T): number },
  ) {
    this.#connection = connection;
    this.#columns = columns;
    this.#extra = extra?.of;
    const written = extra ? [...columns, extra.column] : columns;
    this.#sql = {
      find: `SELECT id FROM ${table} WHERE hash = ? AND ${columns.map((column) => `${column} IS ?`).join(' AND ')}`,
      insert: `INSERT INTO ${table} (hash, ${written.join(', ')}) VALUES (?${', ?'.repeat(written.length)})`,
      get: `SELECT ${columns.join(', ')} FROM ${table} WHERE id = ?`,
    };
  }

  /** Adds the row if it is new. */
  idOf(values: T): number {
    if (this.#idCharacters > MOST_CACHED_CHARACTERS) {
      this.#ids = branchOf();
      this.#idCharacters = 0;
    }
    let branch = this.#ids;
    for (const column in values) {
      const value = values[column] as string | null;
      if (value === null) continue;
      const { first } = branch;
      branch = first?.column === column && first.value === value ? first : this.#branchFrom(branch, column, value);
    }
    branch.id ||= this.#findOrInsert(values);
    return branch.id;
  }

  #branchFrom(branch: Branch, column: string, value: string): Branch {
    let next = branch.others?.[column]?.get(value);
    if (next) return next;
    next = branchOf(column, value);
    this.#idCharacters += BRANCH_CHARACTERS + value.length;
    if (branch.first) {
      branch.others ??= {};
      branch.others[column] = (branch.others[column] ?? new Map()).set(value, next);
    } else branch.first = next;
    return next;
  }

  #findOrInsert(values: T): number {
    const row = this.#columns.map((column) => values[column]);
    const hash = textHash(JSON.stringify(row));
    const extra = this.#extra ? [this.#extra(values)] : [];
    return (
      this.#connection.prepare<{ id: number }>(this.#sql.find).get(hash, row)?.id ??
      Number(this.#connection.prepare(this.#sql.insert).run(hash, row, extra).lastInsertRowid)
    );
  }

  get(id: number): T {
    let values = this.#values.get(id);
    if (!values) {
      values = this.#connection.prepare<T>(this.#sql.get).get(id) as T;
      this.#values.set(id, values);
    }
    return values;
  }
}

/** The names of the values in stored parts, by position. The list only grows. */
export class PartFields {
  readonly #connection: Connection;
  #names: string[] | undefined;
  readonly #positions = new Map<string, number>();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  get names(): string[] {
    this.#names ??= this.#connection.prepare<string>('SELECT name FROM part_fields ORDER BY position').pluck().all();
    return this.#names;
  }

  positionOf(name: string): number {
    let position = this.#positions.get(name);
    if (position === undefined) {
      if (!this.names.includes(name))
        this.#connection.prepare('INSERT INTO part_fields VALUES (?, ?)').run(this.names.push(name) - 1, name);
      position = this.names.indexOf(name);
      this.#positions.set(name, position);
    }
    return position;
  }
}

/** A setting that rises whenever rows of the lookup tables may have been removed or changed. */
export const SHAPE = 'shape';
export const markReshaped = (connection: Connection) => connection.set(SHAPE, connection.setting(SHAPE) + 1);

/** The lookup tables, with caches. A reader's hold until `SHAPE` rises; a writer's until a rollback, or another's write. */
export class Lookups {
  readonly origins: LookupTable<Origin>;
  readonly traits: LookupTable<Traits>;
  readonly models: LookupTable<{ model: string | null }>;
  readonly partFields: PartFields;
  readonly columns: LookupColumns;
  readonly seen: Seen;
  /** The origins that `originId` gave out since this was last cleared. */
  readonly usedOrigins = new Set<number>();
  readonly #originIds = new WeakMap<Origin, number>();
  #lastOrigin: Origin | undefined;
  #lastOriginId = 0;

  constructor(connection: Connection) {
    this.origins = new LookupTable<Origin>(connection, 'origins', [...ORIGIN_NAMES, 'resource']);
    this.traits = new LookupTable<Traits>(connection, 'traits', TRAIT_NAMES, { column: 'counts_in', of: countBits });
    this.partFields = new PartFields(connection);
    this.columns = new LookupColumns(connection);
    this.seen = new Seen(connection);
    this.models = new LookupTable(connection, 'models', ['model']);
  }

  originId(origin: Origin): number {
    if (origin === this.#lastOrigin && this.usedOrigins.size > 0) return this.#lastOriginId;
    let id = this.#originIds.get(origin);
    if (id === undefined) {
      id = this.origins.idOf(origin);
      this.#originIds.set(origin, id);
    }
    this.usedOrigins.add(id);
    this.#lastOrigin = origin;
    this.#lastOriginId = id;
    return id;
  }
}
