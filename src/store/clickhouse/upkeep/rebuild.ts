import { sql } from 'kysely';
import type { JoinSettings } from '../../../calls/call.ts';
import { Problem } from '../../../runtime/problem.ts';
import { entriesIn } from '../../chunk-entries.ts';
import { ALL_TIME } from '../../contract.ts';
import { archiveWindows } from '../archive.ts';
import type { Connection } from '../connection.ts';
import { changeState, readState } from '../state.ts';
import { derive } from '../writing/derive.ts';
import { rollUp } from '../writing/rollups.ts';
import { removeLaterParts } from './remove-later-parts.ts';

const DERIVED_TABLES = ['pieces', 'calls', 'usage', 'unmatched_usage', 'sessions', 'changes', 'rollups'];

/**
 * Makes the next generation of the derived tables while the present one is read, and writers fill both. If it is
 * killed nothing is lost, and the next rebuild clears up. Yields how many records it has done.
 */
export async function* rebuildSteps(connection: Connection, settings?: Partial<JoinSettings>): AsyncGenerator<number> {
  const state = await readState(connection);
  const { generation, lastGeneration, watermark } = state;
  // If retention is midway, only the present tables tell which later records belong to its sealed calls.
  await removeLaterParts(connection, generation.id, watermark);
  const next = { id: lastGeneration + 1, settings: { ...generation.settings, ...settings } };
  await changeState(connection, { next, lastGeneration: next.id });
  const checkStillWanted = async () => {
    if ((await readState(connection)).next?.id === next.id) return;
    throw new Problem('unavailable', 'the rebuild gave way to retention, forget or another rebuild; run it again');
  };

  let records = 0;
  for await (const chunks of archiveWindows(connection, { ...ALL_TIME, from: watermark })) {
    const entries = chunks.flatMap(({ signal, request }) => entriesIn(signal, request));
    await checkStillWanted();
    await derive(connection, next, state, entries);
    records += entries.length;
    yield records;
  }
  await rollUp(connection, next.id);
  await checkStillWanted();
  await changeState(connection, { generation: next, next: null });
  await dropOldGenerations(connection, next.id);
}

export async function rebuild(connection: Connection, settings?: Partial<JoinSettings>) {
  let records = 0;
  for await (records of rebuildSteps(connection, settings));
  return { records };
}

/** Ends a rebuild that is under way, or was killed, so that it cannot bring back what the caller is about to remove. */
export async function cancelRebuild(connection: Connection): Promise<void> {
  const { next } = await readState(connection);
  if (!next) return;
  await changeState(connection, { next: null });
  const { generation } = await readState(connection);
  if (generation.id === next.id) return;
  for (const table of DERIVED_TABLES) await connection.remove(table, sql`generation = ${next.id}`);
}

async function dropOldGenerations(connection: Connection, present: number): Promise<void> {
  for (const table of DERIVED_TABLES) await connection.remove(table, sql`generation < ${present}`);
}
