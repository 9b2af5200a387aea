import { setTimeout as sleep } from 'node:timers/promises';
import type { Rejections } from '../../../otlp/rejections.ts';
import { Problem } from '../../../runtime/problem.ts';
import { faultOf, faultProblem, whenUnlocked } from '../../faults.ts';
import { groupCommit } from '../../group-commit.ts';
import { type Connection, explain } from '../connection.ts';
import { diskFault, freeBytes, logBytes } from '../database-file.ts';
import { Lookups, markReshaped } from '../format/lookup-table.ts';
import { commitWrites, type Write } from './commit.ts';
import { staleKey } from './stale-hours.ts';
import { type StaleDay, staleDays, summarise } from './summarise.ts';

/** An hour is summarised once no write has touched it for this long. */
const SETTLE_MS = 500;
/** How long one round of summarising may keep a write waiting. */
const ROUND_MS = 25;
const CLOSING_MS = 5000;
const TURN_MS = 250;
/** SQLite looks for a lock every 100 ms. */
const BETWEEN_TURNS_MS = 120;
const USUAL_LOG_BYTES = 48 * 2 ** 20;
const MOST_LOG_BYTES = 1024 * 2 ** 20;
const LOG_WAIT_MS = 2000;
/** Exporters give up after 10 s. */
const LONGEST_LOG_WAIT_MS = 6000;

/** The one writing connection. Between commits it summarises. */
export class Transactions {
  readonly #connection: Connection;
  #lookups: Lookups;
  #dataVersion: unknown;
  readonly #commits = groupCommit((writes: Write[]) => this.#commit(writes));
  readonly #touched = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;
  #logWaits = 0;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#lookups = new Lookups(connection);
    this.#summariseIn(0);
  }

  /** For reading outside a transaction. */
  get connection(): Connection {
    return this.#connection;
  }

  write(write: Write): Promise<Rejections> {
    return this.#commits.write(write);
  }

  run<T>(work: (connection: Connection, lookups: Lookups) => T): T {
    const connection = this.#connection;
    try {
      this.#boundLog();
      connection.prepare('BEGIN IMMEDIATE').run();
      const version = connection.prepare<{ data_version: number }>('PRAGMA data_version').get()?.data_version;
      if (version !== this.#dataVersion) this.#lookups = new Lookups(connection);
      this.#dataVersion = version;
      const result = work(connection, this.#lookups);
      connection.prepare('COMMIT').run();
      return result;
    } catch (error) {
      if (connection.db.inTransaction) connection.prepare('ROLLBACK').run();
      this.#dataVersion = undefined;
      throw explainWrite(error, connection);
    }
  }

  /** For work that may remove rows from the lookup tables, or change their teams. */
  reshape<T>(work: (connection: Connection, lookups: Lookups) => T): T {
    const result = this.run((connection, lookups) => {
      markReshaped(connection);
      return work(connection, lookups);
    });
    this.#dataVersion = undefined;
    this.#summariseIn(0);
    return result;
  }

  /** A long job beside a busy service: short transactions, with room between them for its writes. */
  async inTurns<T>(items: readonly T[], work: (item: T, lookups: Lookups) => void): Promise<void> {
    for (let done = 0; done < items.length; await sleep(BETWEEN_TURNS_MS)) {
      await whenUnlocked(() =>
        this.reshape((_, lookups) => {
          const end = performance.now() + TURN_MS;
          do work(items[done++] as T, lookups);
          while (done < items.length && performance.now() < end);
        }),
      );
    }
  }

  /** Only now do the file and its log shrink. Writes wait meanwhile. False if a reader was in the way for `waitMs`. */
  emptyLog(waitMs = LOG_WAIT_MS): boolean {
    const { db } = this.#connection;
    const usual = db.pragma('busy_timeout', { simple: true });
    db.pragma(`busy_timeout = ${waitMs}`);
    try {
      return db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
    } catch (error) {
      throw explain(error);
    } finally {
      db.pragma(`busy_timeout = ${usual}`);
    }
  }

  /**
   * SQLite starts its log again only at a moment when nobody reads it, which overlapping questions never leave. So past
   * a size, writes wait for the readers: longer each time that they outlast it, and at the limit until they are done.
   */
  #boundLog(): void {
    const file = this.#connection.db.name;
    const size = logBytes(file);
    // The log must leave room for its own pages to be copied into the file.
    const room = freeBytes(file) + size;
    const usual = Math.min(USUAL_LOG_BYTES, room / 3);
    const isAtLimit = size > Math.min(MOST_LOG_BYTES, room / 2);
    if (size <= usual) this.#logWaits = 0;
    else if (isAtLimit || size > usual * (1 + this.#logWaits / 2)) {
      if (this.emptyLog(Math.min(LOG_WAIT_MS * ++this.#logWaits, LONGEST_LOG_WAIT_MS))) this.#logWaits = 0;
      else if (isAtLimit) throw faultProblem(diskFault(file) ?? 'long_read');
    }
  }

  async close(): Promise<void> {
    await this.#commits.drained();
    this.#touched.clear();
    this.#summarise(CLOSING_MS);
    clearTimeout(this.#timer);
    this.#connection.db.close();
  }

  #commit(writes: readonly Write[]): Rejections[] {
    const { rejections, stale } = this.run((connection, lookups) => commitWrites(connection, lookups, writes));
    for (const key of stale) this.#touched.set(key, performance.now());
    if (stale.length > 0) this.#summariseIn(SETTLE_MS);
    return rejections;
  }

  #summariseIn(delay: number): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#summarise(ROUND_MS);
    }, delay);
  }

  #summarise(budgetMs: number): void {
    const start = performance.now();
    try {
      for (const [key, time] of this.#touched) if (start - time >= SETTLE_MS) this.#touched.delete(key);
      const settled = staleDays(this.#connection)
        .map((day) => ({ ...day, hours: day.hours.filter((hour) => !this.#touched.has(staleKey(day.facts, hour))) }))
        .filter(({ hours }) => hours.length > 0);
      if (settled.length > 0) {
        this.run((connection, lookups) => {
          do summarise(connection, lookups, settled.shift() as StaleDay);
          while (settled.length > 0 && performance.now() - start < budgetMs);
        });
      }
      if (settled.length + this.#touched.size > 0) this.#summariseIn(settled.length > 0 ? 0 : SETTLE_MS);
    } catch (error) {
      // Answers are right without summaries, so a full disk or a lock only puts them off.
      if (!(explain(error) instanceof Problem)) throw error;
      this.#summariseIn(10 * SETTLE_MS);
    }
  }
}

/** SQLite calls a write to a full or read-only disk only an I/O error. */
function explainWrite(error: unknown, { db }: Connection): unknown {
  const explained = explain(error);
  const cause = faultOf(explained)?.cause === 'disk_failing' && diskFault(db.name);
  return cause ? faultProblem(cause) : explained;
}
