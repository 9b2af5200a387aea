import { setMaxListeners } from 'node:events';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ClickHouseClient, ClickHouseLogLevel, type ClickHouseSettings, createClient } from '@clickhouse/client';
import { sql } from 'kysely';
import { Problem } from '../../runtime/problem.ts';
import { Deadline, steadyNow, tooSlow } from '../deadline.ts';
import { type ClickHouseAddress, readAddress } from './address.ts';
import { compile, type Sql } from './compile.ts';
import { explain } from './explain.ts';
import { type Column, encodeRows } from './format/encode-rows.ts';

const LONGEST_MS = 6 * 3_600_000;

const SETTINGS: ClickHouseSettings = {
  // A fault after the first row must still be an HTTP error, and not the end of a shorter answer.
  wait_end_of_query: 1,
  async_insert: 0,
  // Our whole numbers all fit a double.
  output_format_json_quote_64bit_integers: 0,
  max_partitions_per_insert_block: '0',
  do_not_merge_across_partitions_select_final: 1,
  mutations_sync: '1',
  // Its logs would keep the values of filters, and the ids that `forget` looks for.
  log_queries_cut_to_length: '1',
  allow_nondeterministic_mutations: 1,
  cancel_http_readonly_queries_on_client_close: 1,
};

/**
 * A write must be there for the next read. So writes reach a majority, one at a time in each table, and a replica that
 * lacks one refuses to be read. Nothing waits for a replica that is down: it catches up when it is back.
 */
const CLUSTER_SETTINGS: ClickHouseSettings = {
  distributed_foreground_insert: 1,
  insert_quorum: 'auto',
  insert_quorum_parallel: 0,
  select_sequential_consistency: '1',
  load_balancing: 'in_order',
  prefer_localhost_replica: 0,
  alter_sync: '1',
  distributed_ddl_output_mode: 'throw_only_active' as 'throw',
  distributed_ddl_task_timeout: String(LONGEST_MS / 1000),
};

/** Statements over HTTP. Every failure is a Problem that names no credentials. */
export class Connection {
  readonly database: string;
  readonly deadline = new Deadline();
  cluster: string | null;
  readonly #client: ClickHouseClient;
  readonly #timeoutMs: number;
  readonly #columns = new Map<string, Column[]>();
  readonly #closing = new AbortController();

  /** A `prompt` one gives up on a statement after the address's timeout. */
  constructor(address: ClickHouseAddress, { cluster = null as string | null, prompt = false, inDatabase = true } = {}) {
    const { origin, auth, database, timeoutMs } = readAddress(address);
    setMaxListeners(0, this.#closing.signal);
    this.database = database;
    this.cluster = cluster;
    this.#timeoutMs = prompt ? timeoutMs : LONGEST_MS;
    this.#client = createClient({
      ...auth,
      url: origin,
      database: inDatabase ? database : 'system',
      application: 'toolscope',
      request_timeout: LONGEST_MS,
      log: { level: ClickHouseLogLevel.OFF },
    });
  }

  get onCluster(): Sql {
    return this.cluster === null ? sql`` : sql`ON CLUSTER ${sql.id(this.cluster)}`;
  }

  /** The table that holds the rows on each server. */
  local(table: string): Sql {
    return sql.id(this.database, this.cluster === null ? table : `${table}_local`);
  }

  /** The columns named in `blobs` come as bytes. */
  async rows<Row>(query: Sql, options: { blobs?: (keyof Row & string)[]; settings?: ClickHouseSettings } = {}) {
    const { blobs = [], settings } = options;
    const encoded = blobs.map((name) => sql`base64Encode(${sql.id(name)}) AS ${sql.id(name)}`);
    const select = blobs.length > 0 ? sql`SELECT * REPLACE (${sql.join(encoded)}) FROM (${query})` : query;
    const { data } = JSON.parse((await this.run(sql`${select} FORMAT JSON`, settings)).toString());
    for (const name of blobs) for (const row of data) row[name] = Buffer.from(row[name], 'base64');
    return data as Row[];
  }

  /** The first column of a query that gives one row. */
  async value<T = number>(query: Sql): Promise<T> {
    const [row] = await this.rows<object>(query);
    return Object.values(row as object)[0];
  }

  /** Stores the columns that the first row has. */
  async insert(table: string, rows: readonly object[]): Promise<void> {
    const [first] = rows;
    if (!first) return;
    const columns = (await this.#columnsOf(table)).filter(({ name }) => name in first);
    const names = sql.join(columns.map(({ name }) => sql.id(name)));
    const body = encodeRows(columns, rows);
    for (const end = performance.now() + this.#timeoutMs; ; await sleep(10 + Math.random() * 40)) {
      try {
        return void (await this.run(sql`INSERT INTO ${sql.id(table)} (${names}) FORMAT RowBinary`, {}, body));
      } catch (error) {
        const isBehindAnother = (error as Error).message.includes('UNSATISFIED_QUORUM_FOR_PREVIOUS_WRITE');
        if (!isBehindAnother || performance.now() > end) throw error;
      }
    }
  }

  /** Merges a table, or one partition of it, so that the rows which were replaced go. */
  async merge(table: string, partition?: number): Promise<void> {
    const only = partition === undefined ? sql`` : sql`PARTITION ${sql.lit(partition)}`;
    await this.run(sql`OPTIMIZE TABLE ${this.local(table)} ${this.onCluster} ${only} FINAL`);
  }

  remove(table: string, where: Sql): Promise<void> {
    return this.mutate(table, sql`DELETE WHERE ${where}`);
  }

  /** Rewrites the files that a change touches, and waits until every replica that is up has done so. */
  async mutate(table: string, change: Sql): Promise<void> {
    await this.run(sql`ALTER TABLE ${this.local(table)} ${this.onCluster} ${change}`);
    if (this.cluster === null) return;
    const pending = sql`SELECT 1 FROM clusterAllReplicas(${sql.lit(this.cluster)}, system.mutations)
      WHERE database = ${this.database} AND table = ${`${table}_local`} AND NOT is_done`;
    for (const end = performance.now() + this.#timeoutMs; performance.now() < end; await sleep(500)) {
      if ((await this.rows(pending, { settings: { skip_unavailable_shards: 1 } })).length === 0) return;
    }
    throw new Problem('unavailable', 'a replica of ClickHouse has not finished a removal: see its system.mutations');
  }

  async run(statement: Sql, settings: ClickHouseSettings = {}, body?: Buffer): Promise<Buffer> {
    this.deadline.check();
    const left = Math.ceil(this.deadline.time - steadyNow());
    const abort = new AbortController();
    const stop = () => abort.abort();
    const timer = setTimeout(stop, Math.min(left, this.#timeoutMs));
    const watch = setInterval(() => this.deadline.shouldStop?.() && stop(), 50);
    this.#closing.signal.addEventListener('abort', stop);
    try {
      const { stream } = await this.#client.exec({
        ...compile(statement),
        ...(body && { values: Readable.from([body], { objectMode: false }) }),
        abort_signal: abort.signal,
        clickhouse_settings: {
          ...SETTINGS,
          ...(this.cluster !== null && CLUSTER_SETTINGS),
          ...(left < LONGEST_MS && { max_execution_time: Math.ceil(left / 1000) + 1 }),
          ...settings,
        },
      });
      return Buffer.concat(await stream.toArray({ signal: abort.signal }));
    } catch (error) {
      if (!abort.signal.aborted) throw explain(error);
      throw left < this.#timeoutMs ? tooSlow() : new Problem('unavailable', 'ClickHouse did not answer in time');
    } finally {
      clearTimeout(timer);
      clearInterval(watch);
      this.#closing.signal.removeEventListener('abort', stop);
    }
  }

  /** Gives up on whatever is in flight. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.#client.close();
  }

  async #columnsOf(table: string): Promise<Column[]> {
    let columns = this.#columns.get(table);
    if (!columns) {
      columns = await this.rows<Column>(sql`DESCRIBE TABLE ${sql.id(table)}`);
      this.#columns.set(table, columns);
    }
    return columns;
  }
}
