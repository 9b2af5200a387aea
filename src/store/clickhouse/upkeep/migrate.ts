import { sql } from 'kysely';
import { MIGRATIONS } from '../../../../migrations/clickhouse/index.ts';
import type { Schema } from '../../../../migrations/clickhouse/schema.ts';
import type { JoinSettings } from '../../../calls/call.ts';
import { invalid } from '../../../runtime/problem.ts';
import { UNSCRUBBED } from '../../own-documents.ts';
import type { ClickHouseAddress } from '../address.ts';
import { Connection } from '../connection.ts';
import { VIEWS } from '../format/call-columns.ts';
import { changeState, readState, type State } from '../state.ts';

/** The comment on each of our tables. */
const MARK = 'toolscope';

/** The state of the database at an address; undefined if it is empty, absent or half made. Throws if it is not ours. */
export async function inspect(address: ClickHouseAddress): Promise<State | undefined> {
  const server = new Connection(address, { prompt: true, inDatabase: false });
  const connection = new Connection(address, { prompt: true });
  try {
    const tables = await server.rows<{ name: string; comment: string }>(
      sql`SELECT name, comment FROM system.tables WHERE database = ${server.database}`,
    );
    if (!tables.some(({ name, comment }) => name === 'state' && comment === MARK)) {
      if (tables.every(({ comment }) => comment === MARK)) return undefined;
      throw invalid(`the ClickHouse database ${server.database} has other tables: give toolscope one of its own`);
    }
    const state = await readState(connection);
    if (state.format > MIGRATIONS.length) {
      throw invalid(`the ClickHouse database ${server.database} is from a newer toolscope: upgrade this one`);
    }
    if (state.format > 0 && address.cluster !== undefined && address.cluster !== state.cluster) {
      const made = state.cluster === null ? 'without a cluster' : `for the cluster ${state.cluster}`;
      throw invalid(`the ClickHouse database ${server.database} was made ${made}, and that cannot change`);
    }
    return state.format > 0 ? state : undefined;
  } finally {
    await Promise.all([server.close(), connection.close()]);
  }
}

/** Creates or migrates the database. Resolves with its cluster. */
export async function migrate(address: ClickHouseAddress, settings: JoinSettings): Promise<string | null> {
  const state = await inspect(address);
  const cluster = state ? state.cluster : (address.cluster ?? null);
  if (state?.format === MIGRATIONS.length) return cluster;
  const server = new Connection(address, { cluster, inDatabase: false });
  const connection = new Connection(address, { cluster });
  try {
    // Its user may have rights within the database only.
    const exists = await server.value(sql`SELECT count() FROM system.databases WHERE name = ${server.database}`);
    if (!exists) await server.run(sql`CREATE DATABASE IF NOT EXISTS ${sql.id(server.database)} ${server.onCluster}`);
    for (const migration of MIGRATIONS.slice(state?.format)) await migration.up(schemaOf(connection));
    for (const [name, select] of Object.entries(VIEWS)) await schemaOf(connection).createView(name, select);
    await makeDurable(connection);
    const first = { cluster, generation: { id: 1, settings } };
    // Another process may have come first.
    const found = await inspect(address);
    if (found?.format === 1 && (await connection.value(sql`SELECT count() FROM records`)) > 0)
      await connection.insert('documents', [{ ...UNSCRUBBED, body: '{}' }]);
    await changeState(connection, {
      format: MIGRATIONS.length,
      ...(!found && first),
      ...(found?.format === 1 && fromFirstFormat(found, settings)),
    });
    return cluster;
  } finally {
    await Promise.all([server.close(), connection.close()]);
  }
}

/** An insert is acknowledged only once it is on disk, and a merge or fetch syncs its files before the old ones go. */
async function makeDurable(connection: Connection): Promise<void> {
  const { database, onCluster } = connection;
  const tables = await connection.rows<{ name: string }>(
    sql`SELECT name FROM system.tables WHERE database = ${database} AND engine LIKE '%MergeTree'`,
  );
  for (const { name } of tables) {
    await connection.run(sql`ALTER TABLE ${sql.id(database, name)} ${onCluster} MODIFY SETTING
      fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
      min_compressed_bytes_to_fsync_after_merge = 1, min_compressed_bytes_to_fsync_after_fetch = 1`);
  }
}

/** Format 1 had one setting, under another name. A rebuild that it began is given up. */
function fromFirstFormat({ generation }: State, settings: JoinSettings): Partial<State> {
  const { minPromptMs } = generation.settings as unknown as { minPromptMs: number };
  return {
    generation: { ...generation, settings: { ...settings, min_prompt_ms: minPromptMs } },
    next: null,
    upgradedShare: 0,
  };
}

export function schemaOf(connection: Connection): Schema {
  const { cluster, database, onCluster } = connection;
  const comment = sql`COMMENT ${sql.lit(MARK)}`;
  return {
    async createTable(name, { columns, engine, layout, settings, shardBy = '0' }) {
      // Two inserts of the same counts are two rises, which a replicated table would take for one sent twice.
      const all = [settings, cluster !== null && 'replicated_deduplication_window = 0'].filter(Boolean).join(', ');
      const definition = `(${columns}) ENGINE = ${cluster === null ? '' : 'Replicated'}${engine} ${layout} ${all && `SETTINGS ${all}`}`;
      const local = connection.local(name);
      await connection.run(sql`CREATE TABLE IF NOT EXISTS ${local} ${onCluster} ${sql.raw(definition)} ${comment}`);
      if (cluster === null) return;
      const target = sql.join([cluster, database, `${name}_local`].map((each) => sql.lit(each)));
      await connection.run(sql`CREATE TABLE IF NOT EXISTS ${sql.id(database, name)} ${onCluster} AS ${local}
        ENGINE = Distributed(${target}, ${sql.raw(shardBy)}) ${comment}`);
    },
    async alterTable(name, changes) {
      for (const table of [connection.local(name), ...(cluster === null ? [] : [sql.id(database, name)])]) {
        await connection.run(sql`ALTER TABLE ${table} ${onCluster} ${sql.raw(changes.join(', '))}`);
      }
    },
    async run(statement) {
      await connection.run(sql.raw(statement));
    },
    async createView(name, select) {
      await connection.run(
        sql`CREATE OR REPLACE VIEW ${sql.id(database, name)} ${onCluster} AS (${sql.raw(select)}) ${comment}`,
      );
    },
  };
}
