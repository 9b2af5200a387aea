import { sql } from 'kysely';
import { type Roster, teamsBy } from '../../../calls/person.ts';
import { invalid } from '../../../runtime/problem.ts';
import type {
  CallPage,
  Chunk,
  Grouping,
  Range,
  Selection,
  StoredCall,
  StoredDocument,
  StoredRequest,
  StoreReader,
  Summary,
} from '../../contract.ts';
import { mentionsAny } from '../../erasure.ts';
import { faultOf, faultProblem } from '../../faults.ts';
import { queryFile } from '../../query-file.ts';
import { type Connection, explain } from '../connection.ts';
import { diskFault } from '../database-file.ts';
import { damagedChunks } from '../format/damaged-chunks.ts';
import { Lookups, SHAPE } from '../format/lookup-table.ts';
import { openForReading } from '../open-database.ts';
import { backUp } from '../upkeep/back-up.ts';
import { newestChunks } from '../upkeep/edit-archive.ts';
import { readLasting } from '../upkeep/lasting.ts';
import { readChunk } from '../writing/archive.ts';
import { alikeCalls } from './alike-calls.ts';
import { allOf, rowConditions } from './conditions.ts';
import { listCalls, scanCalls } from './list-calls.ts';
import { listSenders, listSessions } from './list-sessions.ts';
import { tallyCalls } from './tally-calls.ts';
import { tallyUsage } from './tally-usage.ts';

type Parameter<Method extends keyof StoreReader, Index extends number> = Parameters<StoreReader[Method]>[Index];

/** Each method reads one snapshot. Reads that overlap share it. */
export class SqliteReader implements StoreReader {
  readonly #connection: Connection;
  #lookups: Lookups;
  #shape: number | undefined;
  #reads = 0;

  constructor(file: string) {
    this.#connection = openForReading(file);
    this.#lookups = new Lookups(this.#connection);
  }

  async tallyCalls(selection: Selection, grouping: Grouping) {
    return this.#read((connection) => tallyCalls(connection, this.#lookups, selection, grouping));
  }

  async tallyUsage(selection: Selection, grouping: Grouping) {
    return this.#read((connection) => tallyUsage(connection, this.#lookups, selection, grouping));
  }

  async calls(selection: Selection, page: CallPage) {
    return this.#read((connection) =>
      listCalls(connection, this.#lookups, teamsBy(this.#roster()), this.#kept(selection), page),
    );
  }

  scanCalls(selection: Selection): AsyncIterable<StoredCall[]> {
    return this.#stream((connection) =>
      scanCalls(connection, this.#lookups, teamsBy(this.#roster()), this.#kept(selection)),
    );
  }

  scanAlike(selection: Selection, withDurations = false) {
    return this.#stream((connection) => alikeCalls(connection, this.#lookups, this.#kept(selection), withDurations));
  }

  async requests(selection: Selection, limit: number) {
    return this.#read((connection) =>
      connection.all<StoredRequest>(
        queryFile('sqlite/requests', { where: allOf(rowConditions('usage', this.#kept(selection))), limit }),
      ),
    );
  }

  async sessions(selection: Selection, limit: number, after: Parameter<'sessions', 2>) {
    return this.#read((connection) => {
      const teamOf = teamsBy(this.#roster());
      return listSessions(connection, selection, limit, after).map((row) => {
        const origin = this.#lookups.origins.get(row.origin);
        return { ...row, origin, team: teamOf(origin) };
      });
    });
  }

  async senders(selection: Selection) {
    return this.#read((connection) =>
      listSenders(connection, selection).map(({ origin, last }) => ({
        origin: this.#lookups.origins.get(origin),
        last,
      })),
    );
  }

  archive(range: Range, only: Parameter<'archive', 1>): AsyncIterable<Chunk> {
    const isWanted = only?.mentioning ? mentionsAny(only.mentioning) : () => true;
    return this.#stream(function* (connection) {
      for (const { id, signal, last } of newestChunks(connection, range, only)) {
        connection.deadline.check();
        const request = readChunk(connection, id);
        if (isWanted(request)) yield { signal, last, request };
      }
    });
  }

  async damaged() {
    return this.#read((connection) => damagedChunks(connection, (id) => readChunk(connection, id)));
  }

  async documents(kind: string, { id, before, limit = -1 }: Parameter<'documents', 1> = {}) {
    const where = [sql`kind = ${kind}`];
    if (id !== undefined) where.push(sql`id = ${id}`);
    if (before !== undefined) where.push(sql`id < ${before}`);
    return this.#read((connection) =>
      connection.all<StoredDocument>(
        sql`SELECT kind, id, body FROM documents WHERE ${allOf(where)} ORDER BY id DESC LIMIT ${limit}`,
      ),
    );
  }

  async roster() {
    return this.#read(() => this.#roster());
  }

  async watermark() {
    return this.#read((connection) => connection.setting('watermark'));
  }

  async lasting() {
    return this.#read(readLasting);
  }

  async summary(): Promise<Summary> {
    return this.#read((connection) => {
      const counters = connection.arrays<[string, number, number]>(sql`SELECT name, count, last FROM counters`);
      const cause = diskFault(connection.db.name);
      const one = (query: string) => connection.arrays<[number]>(sql.raw(query))[0]?.[0] ?? 0;
      return {
        settings: connection.joinSettings(),
        counters: Object.fromEntries(counters.map(([name, count, last]) => [name, { count, last }])),
        records: connection.all(queryFile('sqlite/archived-records')),
        upgradedShare: connection.setting('is_upgrading') ? connection.setting('upgraded_share') : null,
        unjoinedParts: one('SELECT count(*) FROM waiting_parts WHERE key IS NULL'),
        bytes: one('SELECT page_count * page_size FROM pragma_page_count, pragma_page_size'),
        fault: cause && faultOf(faultProblem(cause)),
      };
    });
  }

  async sql(text: string, limit: number) {
    try {
      const statement = this.#connection.db.prepare<[], unknown[]>(text);
      if (!statement.readonly || !statement.reader) throw new Error('only a statement that reads is allowed');
      const rows: unknown[][] = [];
      for (const row of statement.raw().iterate()) if (rows.push(row) >= limit) break;
      return { columns: statement.columns().map(({ name }) => name), rows };
    } catch (error) {
      throw invalid((error as Error).message);
    }
  }

  async backup(file: string) {
    await backUp(this.#connection.db.name, file);
  }

  setDeadline(time: number, shouldStop?: () => boolean) {
    Object.assign(this.#connection.deadline, { time, shouldStop });
  }

  async close() {
    this.#connection.db.close();
  }

  #roster(): Roster {
    return new Map(this.#connection.arrays<[string, string]>(sql`SELECT user, team FROM roster`));
  }

  /** Rows behind the watermark are already in a sealed day, and only wait to be removed. */
  #kept(selection: Selection): Selection {
    return { ...selection, from: Math.max(selection.from, this.#connection.setting('watermark')) };
  }

  #read<T>(read: (connection: Connection) => T): T {
    try {
      this.#begin();
      return read(this.#connection);
    } catch (error) {
      throw explain(error);
    } finally {
      this.#end();
    }
  }

  async *#stream<T>(read: (connection: Connection) => Iterable<T>): AsyncGenerator<T> {
    try {
      this.#begin();
      yield* read(this.#connection);
    } catch (error) {
      throw explain(error);
    } finally {
      this.#end();
    }
  }

  #begin(): void {
    if (this.#reads++ > 0) return;
    this.#connection.prepare('BEGIN').run();
    const shape = this.#connection.setting(SHAPE);
    if (shape !== this.#shape) this.#lookups = new Lookups(this.#connection);
    this.#shape = shape;
  }

  #end(): void {
    if (--this.#reads === 0 && this.#connection.db.inTransaction) this.#connection.prepare('COMMIT').run();
  }
}
