import { closeSync, existsSync, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Migrator } from 'kysely';
import { MIGRATIONS } from '../../../migrations/sqlite/index.ts';
import type { JoinSettings } from '../../calls/call.ts';
import { invalid } from '../../runtime/problem.ts';
import { Connection, explain } from './connection.ts';
import { VIEWS } from './views.ts';

/** "tscp", in the file's header. */
const APPLICATION_ID = 0x74736370;
const FORMAT = Object.keys(MIGRATIONS).length;

/** The format of a database of ours, or 0 for an empty file. Only reads. */
function formatOf({ db }: Connection, file: string): number {
  const id = db.pragma('application_id', { simple: true });
  if (id === 0 && !db.prepare('SELECT 1 FROM sqlite_master').get()) return 0;
  if (id !== APPLICATION_ID) throw invalid(`${file} is not a toolscope database`);
  const format = db.pragma('user_version', { simple: true }) as number;
  if (format > FORMAT) {
    throw invalid(
      `${file} is from a newer toolscope (format ${format}; this version reads up to ${FORMAT}): upgrade toolscope`,
    );
  }
  return format;
}

export function openForReading(file: string): Connection {
  if (!existsSync(file))
    throw invalid(`${file} does not exist: start \`toolscope serve\`, or name a database with --db`);
  let connection: Connection | undefined;
  try {
    connection = new Connection(file, true);
    const format = formatOf(connection, file);
    if (format === 0) throw invalid(`${file} is empty: start \`toolscope serve\` on it first`);
    if (format < FORMAT)
      throw invalid(`${file} is from an older toolscope: start \`toolscope serve\` once to upgrade it`);
    connection.db.pragma('cache_size = -4000');
    return connection;
  } catch (error) {
    connection?.db.close();
    throw explain(error, file);
  }
}

export async function openForWriting(file: string, settings: JoinSettings): Promise<Connection> {
  createPrivately(file);
  let connection: Connection | undefined;
  try {
    connection = new Connection(file, false);
    const format = formatOf(connection, file);
    const { db } = connection;
    if (format === 0) db.exec('PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL');
    // FULL syncs the log at each commit, so that what was acknowledged survives a power cut. macOS needs
    // `fullfsync` for that, since its usual sync stops at the drive's cache.
    db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -12000;
      PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 50331648`);
    // Else a page that is used again keeps some of its old text, out of the reach of `forget` and retention.
    db.pragma('secure_delete = ON');
    if (format < FORMAT) await migrate(connection, settings);
    return connection;
  } catch (error) {
    connection?.db.close();
    throw explain(error, file);
  }
}

/** SQLite gives its log files the mode of the database. */
function createPrivately(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if (!statSync(file, { throwIfNoEntry: false })) closeSync(openSync(file, 'a', 0o600));
  } catch (error) {
    throw invalid(`cannot create ${file}: its folder is not writable (${(error as NodeJS.ErrnoException).code})`);
  }
  if (statSync(file).isDirectory()) throw invalid(`${file} is a folder, not a database file`);
}

/** All in one transaction, so that a kill leaves the format that was there before. */
async function migrate(connection: Connection, settings: JoinSettings): Promise<void> {
  const { db, kysely } = connection;
  db.exec('BEGIN IMMEDIATE');
  const { error } = await new Migrator({
    db: kysely,
    provider: { getMigrations: async () => MIGRATIONS },
  }).migrateToLatest();
  if (error) throw error;
  for (const setting of Object.entries(settings))
    db.prepare('INSERT OR IGNORE INTO settings VALUES (?, ?)').run(setting);
  for (const [name, select] of Object.entries(VIEWS))
    db.exec(`DROP VIEW IF EXISTS ${name}; CREATE VIEW ${name} AS ${select}`);
  db.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT}; COMMIT`);
}
