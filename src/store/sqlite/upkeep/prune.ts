import { NO_PRIVATE_TEXT, PRIVATE_TEXTS } from '../../../calls/fields.ts';
import { sharedKeyOf } from '../../../calls/part.ts';
import { DEFAULT_PRIVACY } from '../../../sources/privacy/privacy.ts';
import { Scrubber } from '../../../sources/privacy/scrubber.ts';
import { ALL_TIME, type Range, type Retention } from '../../contract.ts';
import { SEALED_SDK_CALL } from '../../own-documents.ts';
import { encodeRollup, SEALED_DIMENSIONS } from '../../tallies/rollup.ts';
import { DAY, HOUR } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import { compress } from '../format/chunk-packing.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { tallyDay } from '../reading/tally-calls.ts';
import { Derivation, derive } from '../writing/derivation.ts';
import { editArchive } from './edit-archive.ts';
import { settleSums } from './settle-sums.ts';

const PAGES_AT_ONCE = 2000;

/** One small step of retention, inside the caller's transaction. Returns whether it found anything to do. */
export function pruneStep(connection: Connection, lookups: Lookups, retention: Retention): boolean {
  return (
    removeHour(connection, lookups) ||
    sealDay(connection, lookups, retention.callsBefore) ||
    dropCommands(connection, lookups, retention.commandsBefore) ||
    dropFutureCommands(connection, lookups, retention.commandsFrom) ||
    giveSpaceBack(connection)
  );
}

/** The earliest time in a table from `from` on. */
function earliest(connection: Connection, table: string, from = 0): number {
  const row = connection
    .prepare<{ time: number | null }>(`SELECT min(time) AS time FROM ${table} WHERE time >= ?`)
    .get(from);
  return row?.time ?? Number.POSITIVE_INFINITY;
}

/** Moves the watermark past the oldest day, and keeps that day's rollup. Reads skip its rows from then on. */
function sealDay(connection: Connection, lookups: Lookups, before: number): boolean {
  const watermark = connection.setting('watermark');
  const day = Math.floor(earliest(connection, 'seen', watermark) / DAY);
  if (day * DAY >= before) return false;
  const groups = tallyDay(connection, lookups, day, SEALED_DIMENSIONS);
  if (groups.length > 0) {
    const rollup = encodeRollup(groups, SEALED_DIMENSIONS);
    connection
      .prepare('INSERT INTO sealed_days VALUES (?, ?, ?)')
      .run(day, compress(Buffer.from(rollup.groups)), compress(rollup.tallies));
  }
  const ofSdk = connection.prepare<{ session_id: string | null; key: string }>(
    'SELECT session_id, key FROM calls LEFT JOIN sessions s ON s.id = session WHERE facts IS NOT NULL AND time < ?',
  );
  for (const { session_id, key } of ofSdk.all((day + 1) * DAY)) {
    connection
      .prepare("INSERT OR IGNORE INTO documents VALUES (?, ?, '{}')")
      .run(SEALED_SDK_CALL.kind, SEALED_SDK_CALL.idOf(session_id, key));
  }
  connection.set('watermark', (day + 1) * DAY);
  connection.prepare('DELETE FROM rollups WHERE day <= ?').run(day);
  for (const table of ['blocks', 'stale_hours'])
    connection.prepare(`DELETE FROM ${table} WHERE hour < ?`).run((day + 1) * 24);
  return true;
}

/** Removes the oldest hour behind the watermark. Returns whether there was one. */
export function removeHour(connection: Connection, lookups: Lookups): boolean {
  const watermark = connection.setting('watermark');
  const first = earliest(connection, 'seen');
  if (first >= watermark) return false;
  // The last step reaches the watermark, because a row may be later than its record, as a request's end is.
  const hourEnd = (Math.floor(first / HOUR) + 1) * HOUR;
  const to = earliest(connection, 'seen', hourEnd) >= watermark ? watermark : hourEnd;

  // A call that began before the watermark is in its day's rollup. Its later records go too, or a rebuild would count
  // it again. They stay in `seen`, so that sending them again brings nothing back.
  const joiner = new Derivation(connection, lookups).calls;
  const keys = new Set<string>();
  let last = to - 1;
  const calls = connection.prepare<{ session: number; key: string; session_id: string | null }>(
    'SELECT session, key, session_id FROM calls LEFT JOIN sessions s ON s.id = session WHERE time < ?',
  );
  for (const { session, key, session_id } of calls.all(to)) {
    for (const { kind, id, time, trace_id } of joiner.open(session, key).parts) {
      if (kind === 'tool') connection.prepare('DELETE FROM tool_spans WHERE span = unhex(?)').run(`${trace_id}${id}`);
      if (time < watermark) continue;
      keys.add(`${session_id} ${sharedKeyOf(key)} ${kind} ${Math.floor(time)}`);
      last = Math.max(last, time);
    }
  }
  editArchive(connection, { from: 0, to }, (record, { time }) => (time < to ? null : record));
  if (keys.size > 0) {
    editArchive(connection, { from: watermark, to: last + 1 }, (record, { session, parts, time }) =>
      parts.length === 1 && keys.has(`${session} ${parts[0]?.key} ${parts[0]?.part.kind} ${time}`) ? null : record,
    );
  }
  if (to === watermark) derive(connection, lookups, settleSums(connection));
  for (const table of ['calls', 'usage', 'waiting_parts', 'seen'])
    connection.prepare(`DELETE FROM ${table} WHERE time < ?`).run(to);
  if (to === watermark) removeUnused(connection, watermark);
  return true;
}

/** Sessions and origins name people, so they go with their last records. */
function removeUnused(connection: Connection, watermark: number): void {
  // A request can end after its session's last record began. The number that it refers to must not go to a new session.
  const ended = `FROM sessions WHERE first_time < :watermark AND last_time < :watermark
    AND NOT EXISTS (SELECT 1 FROM usage WHERE session = sessions.id)`;
  for (const statement of [
    'DELETE FROM unmatched_usage WHERE time < :watermark',
    `DELETE ${ended}`,
    `DELETE FROM origins WHERE last_day * ${DAY} < :watermark AND id NOT IN (SELECT origin FROM sessions)`,
  ]) {
    connection.prepare(statement).run({ watermark });
  }
}

/** Drops the command text of the oldest hour that still has it. The class derived from it stays. */
function dropCommands(connection: Connection, lookups: Lookups, before: number): boolean {
  const cleared = connection.setting('commands_dropped_before');
  const first = Math.min(earliest(connection, 'seen', cleared), earliest(connection, 'calls', cleared));
  const [late] = connection.row<[number]>('SELECT hour FROM uncleared_hours ORDER BY hour LIMIT 1') ?? [];
  const from = Math.min(late ?? Number.POSITIVE_INFINITY, Math.floor(first / HOUR)) * HOUR;
  if (from >= before) return false;
  const to = from + HOUR;
  // The call of a late record may have begun in an earlier hour.
  clearTexts(connection, lookups, { from, to }, from < cleared ? from - DAY : from);
  connection.prepare('DELETE FROM uncleared_hours WHERE hour = ?').run(from / HOUR);
  connection.set('commands_dropped_before', Math.max(cleared, to));
  return true;
}

const HAS_TEXT = `coalesce(${PRIVATE_TEXTS}) IS NOT NULL`;

function dropFutureCommands(connection: Connection, lookups: Lookups, after = ALL_TIME.to): boolean {
  const [from] =
    connection.row<[number]>(`SELECT time FROM calls WHERE time >= ? AND ${HAS_TEXT} ORDER BY time`, after) ?? [];
  if (from !== undefined) clearTexts(connection, lookups, { from, to: from + DAY }, from);
  return from !== undefined;
}

function clearTexts(connection: Connection, lookups: Lookups, { from, to }: Range, callsFrom: number): void {
  const scrubber = new Scrubber({ ...DEFAULT_PRIVACY, keepContent: true, commands: false });
  editArchive(connection, { from, to }, (record, { time, name }) =>
    time >= callsFrom && time < to ? scrubber.scrub(record, name) : record,
  );
  const derivation = new Derivation(connection, lookups);
  const calls = connection.prepare<{ session: number; key: string }>(
    `SELECT session, key FROM calls WHERE time >= ? AND time < ? AND ${HAS_TEXT}`,
  );
  for (const { session, key } of calls.all(callsFrom, to)) {
    const call = derivation.calls.open(session, key);
    for (const part of call.parts) Object.assign(part, NO_PRIVATE_TEXT);
    call.isChanged = true;
  }
  derivation.save();
}

function giveSpaceBack({ db }: Connection): boolean {
  const free = () => db.pragma('freelist_count', { simple: true }) as number;
  const before = free();
  db.exec(`PRAGMA incremental_vacuum(${PAGES_AT_ONCE})`);
  return free() < before;
}
