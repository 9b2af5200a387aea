import { sql } from 'kysely';
import { MIGRATIONS } from '../../../../migrations/clickhouse/index.ts';
import { teamsBy } from '../../../calls/person.ts';
import { invalid, Problem } from '../../../runtime/problem.ts';
import type { Range, Selection, StoredDocument, StoreReader } from '../../contract.ts';
import type { ClickHouseAddress } from '../address.ts';
import { archiveWindows } from '../archive.ts';
import { slices } from '../compile.ts';
import { Connection } from '../connection.ts';
import { readRoster } from '../roster.ts';
import { type ReadState, readState, underOneState } from '../state.ts';
import { readLasting } from '../upkeep/lasting.ts';
import { inspect } from '../upkeep/migrate.ts';
import { alikeCalls } from './alike-calls.ts';
import { allOf } from './conditions.ts';
import { type CallSource, listCalls, streamCalls } from './list-calls.ts';
import { listSenders, listSessions } from './list-sessions.ts';
import { listRequests, tallyUsage } from './read-usage.ts';
import { summarise } from './summary.ts';
import { tallyCalls } from './tally-calls.ts';

/** Rows behind the watermark are already in a sealed day, and only wait to be removed. */
const kept = <T extends Range>(range: T, { watermark }: ReadState): T => ({
  ...range,
  from: Math.max(range.from, watermark),
});

export async function openClickHouseReader(address: ClickHouseAddress): Promise<StoreReader> {
  const found = await inspect(address);
  if (found?.format !== MIGRATIONS.length) {
    throw invalid('the ClickHouse database is absent or out of date: start "toolscope serve" on it first');
  }
  const connection = new Connection(address, { cluster: found.cluster });
  let known = found;
  const read = <T>(work: (state: ReadState) => Promise<T>) =>
    underOneState(
      connection,
      ['generation', 'watermark'],
      (state) => {
        known = state;
        return work(state);
      },
      known,
    );
  const source = async ({ generation }: ReadState) => ({
    connection,
    generation: generation.id,
    teamOf: teamsBy(await readRoster(connection)),
  });

  async function* scan<T>(selection: Selection, read: (source: CallSource, selection: Selection) => AsyncIterable<T>) {
    const state = await readState(connection);
    yield* read(await source(state), kept(selection, state));
    const { generation, watermark } = await readState(connection);
    if (generation.id !== state.generation.id || watermark > kept(selection, state).from) {
      throw new Problem('unavailable', 'a rebuild or retention changed the calls while they were read; ask again');
    }
  }

  return {
    tallyCalls: (selection, grouping) => read((state) => tallyCalls(connection, state, selection, grouping)),
    tallyUsage: (selection, grouping) => read((state) => tallyUsage(connection, state, selection, grouping)),
    calls: (selection, page) => read(async (state) => listCalls(await source(state), kept(selection, state), page)),
    requests: (selection, limit) =>
      read((state) => listRequests(connection, state.generation.id, kept(selection, state), limit)),
    sessions: (selection, limit, after) =>
      read(async (state) => listSessions(await source(state), selection, limit, after)),
    senders: (selection) => read((state) => listSenders(connection, state.generation.id, selection)),
    summary: () => read(async () => summarise(connection, await readState(connection))),
    // ClickHouse checks its own files, and names what it finds.
    damaged: async () => [],
    lasting: () => read(() => readLasting(connection)),
    roster: () => readRoster(connection),
    watermark: async () => (await readState(connection)).watermark,

    scanCalls: (selection) => scan(selection, streamCalls),
    scanAlike: (selection, withDurations = false) => scan(selection, (...args) => alikeCalls(...args, withDurations)),

    async *archive({ from, to }, only) {
      if (only?.names?.length === 0) return;
      const where = only?.signal ? [sql`signal = ${only.signal}`] : [];
      if (only?.mentioning) {
        const found = slices(only.mentioning, 250).map(
          (each) => sql`multiSearchAnyCaseInsensitive(concat(resource, bytes), ${each})`,
        );
        where.push(sql`(${sql.join(found, sql` OR `)})`);
      }
      if (only?.names) where.push(sql`name IN ${only.names}`);
      const range = kept({ from: Math.floor(from), to: Math.ceil(to) }, await readState(connection));
      for await (const chunks of archiveWindows(connection, range, allOf(where))) yield* chunks;
    },

    documents(kind, { id, before, limit = Number.MAX_SAFE_INTEGER } = {}) {
      const where = [sql`kind = ${kind} AND body IS NOT NULL`];
      if (id !== undefined) where.push(sql`id = ${id}`);
      if (before !== undefined) where.push(sql`id < ${before}`);
      return connection.rows<StoredDocument>(
        sql`SELECT kind, id, body FROM documents FINAL WHERE ${allOf(where)} ORDER BY id DESC LIMIT ${limit}`,
      );
    },

    sql: (statement, limit) => askInSql(connection, statement, limit),
    backup: () => Promise.reject(invalid("back this store up with ClickHouse's own BACKUP DATABASE, or use export")),
    setDeadline(time, shouldStop) {
      Object.assign(connection.deadline, { time, shouldStop });
    },
    close: () => connection.close(),
  };
}

async function askInSql(connection: Connection, statement: string, limit: number) {
  const reply = await connection
    .run(sql.raw(statement), {
      default_format: 'JSONCompact',
      output_format_json_quote_64bit_integers: 0,
      date_time_output_format: 'iso',
      max_result_rows: String(Math.min(limit, Number.MAX_SAFE_INTEGER)),
      result_overflow_mode: 'break',
      readonly: '1',
    })
    .catch((error: Problem) => {
      throw error.cause instanceof Error ? invalid(error.cause.message) : error;
    });
  try {
    const { meta, data } = JSON.parse(reply.toString()) as { meta: { name: string }[]; data: unknown[][] };
    return { columns: meta.map(({ name }) => name), rows: data.slice(0, limit) };
  } catch {
    throw invalid('only a statement that reads is allowed, without a FORMAT clause');
  }
}
