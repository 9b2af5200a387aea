import type { Rejections } from '../../../otlp/rejections.ts';
import { Problem } from '../../../runtime/problem.ts';
import { type Connection, explain } from '../connection.ts';
import { Lookups } from '../format/lookup-table.ts';
import { commitWrites, type Write } from './commit.ts';
import { staleKey } from './stale-hours.ts';
import { staleHours, summariseHour } from './summarise-hour.ts';

/** An hour is summarised once no write has touched it for this long. */
const SETTLE_MS = 500;
/** How long one round of summarising may keep a write waiting. */
const ROUND_MS = 25;
const CLOSING_MS = 5000;
const PATIENCE_MS = 60_000;
const NEVER = new Int32Array(new SharedArrayBuffer(4));

interface Queued {
  readonly write: Write;
  resolve(rejections: Rejections): void;
  reject(error: unknown): void;
}

/** The one writing connection. Writes that arrive during a commit share the next one; between them it summarises. */
export class Transactions {
  readonly #connection: Connection;
  #lookups: Lookups;
  #dataVersion: unknown;
  #queue: Queued[] = [];
  readonly #touched = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#lookups = new Lookups(connection);
    this.#summariseIn(0);
  }

  write(write: Write): Promise<Rejections> {
    return new Promise((resolve, reject) => {
      if (this.#queue.push({ write, resolve, reject }) === 1) setImmediate(() => this.#commitQueue());
    });
  }

  run<T>(work: (connection: Connection, lookups: Lookups) => T): T {
    const connection = this.#connection;
    try {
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
      throw explain(error);
    }
  }

  /** For work that may remove rows from the lookup tables. */
  reshape<T>(work: (connection: Connection, lookups: Lookups) => T): T {
    const result = this.run(work);
    this.#dataVersion = undefined;
    this.#summariseIn(0);
    return result;
  }

  /** For a rare job beside a busy service, which seldom leaves the lock free. */
  patiently<T>(work: (connection: Connection) => T): T {
    const { db } = this.#connection;
    const usual = db.pragma('busy_timeout', { simple: true });
    db.pragma(`busy_timeout = ${PATIENCE_MS}`);
    try {
      return work(this.#connection);
    } catch (error) {
      throw explain(error);
    } finally {
      db.pragma(`busy_timeout = ${usual}`);
    }
  }

  /** Writes the file anew and empties its log, so that nothing deleted can be read from either. */
  eraseFreeSpace(): void {
    this.#connection.db.exec('VACUUM');
    // Another process's own checkpoint is not waited for as a lock is.
    for (const end = Date.now() + PATIENCE_MS; !this.emptyLog(); Atomics.wait(NEVER, 0, 0, 100)) {
      if (Date.now() > end)
        throw new Problem('unavailable', 'a long read keeps old pages in the log; run this again when it has ended');
    }
  }

  /** Only now does the file shrink. False if a reader was in the way. */
  emptyLog(): boolean {
    return this.#connection.db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  }

  close(): void {
    this.#commitQueue();
    this.#touched.clear();
    this.#summarise(CLOSING_MS);
    clearTimeout(this.#timer);
    this.#connection.db.close();
  }

  #commitQueue(): void {
    const queued = this.#queue;
    this.#queue = [];
    if (queued.length > 0) this.#commit(queued);
  }

  #commit(queued: readonly Queued[]): void {
    try {
      const writes = queued.map((each) => each.write);
      const { rejections, stale } = this.run((connection, lookups) => commitWrites(connection, lookups, writes));
      for (const [index, each] of queued.entries()) each.resolve(rejections[index] as Rejections);
      for (const key of stale) this.#touched.set(key, performance.now());
      if (stale.length > 0) this.#summariseIn(SETTLE_MS);
    } catch (error) {
      // If one write of a group runs into a defect of ours, the others still get through.
      if (error instanceof Problem || queued.length === 1) for (const each of queued) each.reject(error);
      else for (const each of queued) this.#commit([each]);
    }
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
      const stale = staleHours(this.#connection);
      const settled = stale.filter(
        ({ facts, hour }) => start - (this.#touched.get(staleKey(facts, hour)) ?? -SETTLE_MS) >= SETTLE_MS,
      );
      let done = 0;
      if (settled.length > 0) {
        this.run((connection) => {
          for (const { facts, hour } of settled) {
            if (done > 0 && performance.now() - start > budgetMs) break;
            summariseHour(connection, facts, hour);
            this.#touched.delete(staleKey(facts, hour));
            done++;
          }
        });
      }
      if (done < stale.length) this.#summariseIn(done < settled.length ? 0 : SETTLE_MS);
    } catch (error) {
      // Answers are right without summaries, so a full disk or a lock only puts them off.
      if (!(explain(error) instanceof Problem)) throw error;
      this.#summariseIn(10 * SETTLE_MS);
    }
  }
}
