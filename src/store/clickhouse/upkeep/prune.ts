import { sql } from 'kysely';
import { PRIVATE_TEXTS } from '../../../calls/fields.ts';
import { entriesIn } from '../../chunk-entries.ts';
import { ALL_TIME, type Retention } from '../../contract.ts';
import { SEALED_SDK_CALL } from '../../own-documents.ts';
import { queryFile } from '../../query-file.ts';
import { encodeRollup, SEALED_DIMENSIONS } from '../../tallies/rollup.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import { archive, archiveWindows } from '../archive.ts';
import type { Connection } from '../connection.ts';
import { tallyDay } from '../reading/scan-calls.ts';
import { changeState, readState, type State } from '../state.ts';
import { derive } from '../writing/derive.ts';
import { keepable } from '../writing/keepable.ts';
import { cancelRebuild } from './rebuild.ts';
import { removeLaterParts } from './remove-later-parts.ts';
import { settleSums } from './settle-sums.ts';

/** One step of retention, which can be repeated if it is cut short. Resolves with whether it found anything to do. */
export async function pruneStep(connection: Connection, retention: Retention): Promise<boolean> {
  const { callsBefore, commandsBefore, commandsFrom = ALL_TIME.to } = retention;
  const state = await readState(connection);
  const firstDay = async (from: number, to: number) => {
    if (from >= to) return null;
    return connection.value<number | null>(
      sql`SELECT intDiv(minOrNull(time), ${DAY}) FROM records WHERE time >= ${from} AND time < ${to}`,
    );
  };
  // Removing rewrites files, so all days that are due are sealed first and removed together.
  const steps = [
    [state.watermark, Math.max(callsBefore, state.closed), sealDay],
    [0, state.watermark, removeSealed],
    [state.commandsCleared, Math.max(commandsBefore, state.commandsBefore), dropCommands],
  ] as const;
  for (const [from, to, step] of steps) {
    const day = await firstDay(from, to);
    if (day === null) continue;
    await cancelRebuild(connection);
    await step(connection, await readState(connection), day);
    return true;
  }
  const ahead = await connection.value<number | null>(
    sql`SELECT minOrNull(day) FROM calls WHERE day >= ${commandsFrom / DAY} AND ${HAS_TEXT}`,
  );
  if (ahead === null) return false;
  await cancelRebuild(connection);
  await clearTexts(connection, ahead, commandsFrom);
  return true;
}

const HAS_TEXT = sql.raw(`coalesce(${PRIVATE_TEXTS}) IS NOT NULL`);

/** Closes the day to writers, keeps its rollup, and moves the watermark past it. Reads skip its rows from then on. */
async function sealDay(connection: Connection, { generation, closed, watermark }: State, day: number): Promise<void> {
  const end = (day + 1) * DAY;
  await changeState(connection, { closed: Math.max(closed, end) });
  const groups = await tallyDay(connection, generation.id, day, SEALED_DIMENSIONS);
  // If another process has sealed the day meanwhile, it may have removed calls from under this tally.
  if (watermark >= end || (await readState(connection)).watermark >= end) return;
  if (groups.length > 0) await connection.insert('sealed_days', [{ day, ...encodeRollup(groups, SEALED_DIMENSIONS) }]);
  const ofSdk = await connection.rows<{ session_id: string; key: string }>(
    sql`SELECT session_id, key FROM calls FINAL WHERE generation = ${generation.id} AND day = ${day} AND facts IS NOT NULL`,
  );
  const { kind, idOf } = SEALED_SDK_CALL;
  await connection.insert(
    'documents',
    ofSdk.map(({ session_id, key }) => ({ kind, id: idOf(session_id, key), body: '{}' })),
  );
  await changeState(connection, { watermark: end });
}

/** The archive goes last, because it is what shows that this is still to be done. */
async function removeSealed(connection: Connection, state: State): Promise<void> {
  const { generation, watermark } = state;
  await removeLaterParts(connection, generation.id, watermark);
  await derive(connection, generation, state, await settleSums(connection, state));
  for (const table of ['calls', 'usage', 'changes', 'rollups']) {
    await connection.remove(table, sql`day < ${watermark / DAY}`);
  }
  const sessions = connection.local('sessions');
  await connection.remove('sessions', queryFile('clickhouse/ended-sessions', { sessions, watermark }));
  for (const table of ['pieces', 'unmatched_usage', 'retired', 'records'])
    await connection.remove(table, sql`time < ${watermark}`);
}

/** Drops the command text of a day. The class derived from it stays. Writers drop it from late records themselves. */
async function dropCommands(connection: Connection, state: State, day: number): Promise<void> {
  const to = (day + 1) * DAY;
  await changeState(connection, { commandsBefore: Math.max(state.commandsBefore, to) });
  await clearTexts(connection, day, 0);
  await changeState(connection, { commandsCleared: to });
}

/** Clears the archive of a day, and what is derived from `from` to its end. */
async function clearTexts(connection: Connection, day: number, from: number): Promise<void> {
  const to = (day + 1) * DAY;
  for await (const chunks of archiveWindows(connection, { from: day * DAY, to })) {
    const changed = chunks
      .flatMap(({ signal, request }) => entriesIn(signal, request))
      .flatMap((entry) => [keepable(entry, to)].filter((kept) => kept !== entry));
    await archive(connection, changed, to);
  }
  await connection.merge('records', day);
  for (const table of ['pieces', 'calls']) {
    await connection.mutate(
      table,
      sql`UPDATE ${sql.raw(PRIVATE_TEXTS.map((name) => `${name} = NULL`).join())}
      WHERE time >= ${from} AND time < ${to} AND ${HAS_TEXT}`,
    );
  }
}
