import type Driver from 'better-sqlite3';
import { type Compilable, type CompiledQuery, Kysely, type RawBuilder, SqliteDialect } from 'kysely';
import { LRUCache } from 'lru-cache';
import { JOIN_SETTING_NAMES, type JoinSettings } from '../../calls/call.ts';
import { Problem } from '../../runtime/problem.ts';
import { Deadline } from '../deadline.ts';
import { FAULTS } from '../faults.ts';
import { Database } from './driver.ts';
import type { Tables } from './format/tables.ts';
import { textKey } from './format/text-key.ts';

/** How long a statement waits for another process's lock. Exporters give up after 10 s. */
const BUSY_TIMEOUT_MS = 2000;

const CAUSES: [code: RegExp, cause: string][] = [
  [/^SQLITE_(BUSY|LOCKED|PROTOCOL)/, FAULTS.store_locked[0]],
  [/^SQLITE_FULL/, FAULTS.disk_full[0]],
  [/^SQLITE_IOERR/, FAULTS.disk_failing[0]],
  [/^SQLITE_READONLY_DBMOVED/, FAULTS.file_replaced[0]],
  [/^SQLITE_(READONLY|CANTOPEN|PERM)/, FAULTS.read_only[0]],
  [/^SQLITE_NOTADB/, 'is not a toolscope database'],
  [/^SQLITE_CORRUPT/, 'is damaged: restore it from a backup'],
];

/** A fault of the disk or the file as a Problem; anything else as it is. */
export function explain(error: unknown, subject = 'the database'): unknown {
  const cause = error instanceof Database.SqliteError && CAUSES.find(([code]) => code.test(error.code));
  return cause ? new Problem('unavailable', `${subject} ${cause[1]}`) : error;
}

/** One connection, with its prepared statements. Kysely builds the SQL; it runs synchronously, inside one transaction. */
export class Connection {
  readonly db: Driver.Database;
  readonly kysely: Kysely<Tables>;
  readonly deadline = new Deadline();
  readonly #fixed = new Map<string, Driver.Statement>();
  readonly #raw = new Map<string, Driver.Statement>();
  readonly #built = new LRUCache<string, Driver.Statement>({ max: 100 });

  constructor(file: string, readonly: boolean) {
    this.db = new Database(file, { readonly, timeout: BUSY_TIMEOUT_MS });
    this.db.function('text_key', textKey as (...texts: unknown[]) => number);
    this.kysely = new Kysely({ dialect: new SqliteDialect({ database: this.db }) });
  }

  /** A statement of fixed text, prepared once. */
  prepare<Row = unknown>(text: string): Driver.Statement<unknown[], Row> {
    let statement = this.#fixed.get(text);
    if (!statement) {
      statement = this.db.prepare(text);
      this.#fixed.set(text, statement);
    }
    return statement as Driver.Statement<unknown[], Row>;
  }

  /** The first row of a statement of fixed text, as an array, which is far quicker to build than an object. */
  row<Row extends unknown[]>(text: string, ...parameters: unknown[]): Row | undefined {
    let statement = this.#raw.get(text);
    if (!statement) {
      statement = this.db.prepare(text).raw();
      this.#raw.set(text, statement);
    }
    return statement.get(...parameters) as Row | undefined;
  }

  /** The rows of a query from Kysely's builder. */
  select<Row>(build: (db: Kysely<Tables>) => Compilable<Row>): Row[] {
    const [statement, parameters] = this.#prepared(build(this.kysely).compile());
    return statement.raw(false).all(parameters) as Row[];
  }

  change(build: (db: Kysely<Tables>) => Compilable): void {
    const [statement, parameters] = this.#prepared(build(this.kysely).compile());
    statement.run(parameters);
  }

  /** Rows as objects. */
  all<Row>(query: RawBuilder<unknown>): Row[] {
    const [statement, parameters] = this.#prepared(query.compile(this.kysely));
    return statement.raw(false).all(parameters) as Row[];
  }

  /** Rows as arrays, which is about twice as fast. */
  arrays<Row extends unknown[]>(query: RawBuilder<unknown>): Row[] {
    const [statement, parameters] = this.#prepared(query.compile(this.kysely));
    return statement.raw(true).all(parameters) as Row[];
  }

  iterate<Row extends unknown[]>(query: RawBuilder<unknown>): IterableIterator<Row> {
    const [statement, parameters] = this.#prepared(query.compile(this.kysely));
    return statement.raw(true).iterate(parameters) as IterableIterator<Row>;
  }

  setting(name: string): number {
    return this.prepare<{ value: number }>('SELECT value FROM settings WHERE name = ?').get(name)?.value ?? 0;
  }

  joinSettings(): JoinSettings {
    return Object.fromEntries(JOIN_SETTING_NAMES.map((name) => [name, this.setting(name)])) as JoinSettings;
  }

  set(name: string, value: number): void {
    this.prepare('INSERT OR REPLACE INTO settings VALUES (?, ?)').run(name, value);
  }

  #prepared({ sql, parameters }: CompiledQuery): [Driver.Statement, readonly unknown[]] {
    this.deadline.check();
    let statement = this.#built.get(sql);
    if (!statement || statement.busy) {
      statement = this.db.prepare(sql);
      this.#built.set(sql, statement);
    }
    return [statement, parameters];
  }
}
