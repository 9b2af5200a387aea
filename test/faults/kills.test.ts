import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/store/sqlite/driver.ts';
import { CLI } from '../support/command-line.ts';
import { generatedBodies, sendBodies } from '../support/generated.ts';
import { tool, traces } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { killUnderLoad, readDatabase } from './kill-under-load.ts';

/** Whether another connection is inside a write transaction. */
function isBeingWritten(file) {
  const db = new Database(file, { timeout: 0 });
  try {
    db.exec('BEGIN IMMEDIATE; ROLLBACK');
    return false;
  } catch (error) {
    return error.code === 'SQLITE_BUSY';
  } finally {
    db.close();
  }
}

/** Runs a command, and kills it once `isDue`. Resolves with the signal that ended it. */
async function killWhen(args, isDue) {
  const child = spawn(process.execPath, [CLI, ...args], { env: { HOME: scratch() }, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const exited = once(child, 'exit');
  while (child.exitCode === null && !isDue()) await sleep(1);
  child.kill('SIGKILL');
  return (await exited)[1];
}

test('kills under load lose nothing that was acknowledged, and double nothing', async () => {
  expect((await killUnderLoad(3)).interrupted).toBeGreaterThan(0);
}, 180_000);

test('a kill during the migration leaves a database that opens', async () => {
  const db = scratch('toolscope.db');
  // The log appears as the migration begins.
  const args = ['serve', '--db', db, '--http-port', '0', '--grpc-port', '0'];
  expect(await killWhen(args, () => existsSync(`${db}-wal`) && statSync(db).size > 0)).toBe('SIGKILL');
  const service = await serve({}, { store: { db } });
  await service.send(traces([tool(1)]));
  expect((await service.get('/status')).calls).toBe(1);
});

test('a kill during a rebuild leaves the answers and the settings as they were', async () => {
  const first = await serve();
  await sendBodies(first, generatedBodies({ calls: 1000 }));
  const before = await first.get('/bash/classes');
  await first.close();

  const { db } = first.store;
  let sightings = 0;
  const isMidway = () => existsSync(`${db}-wal`) && isBeingWritten(db) && ++sightings === 10;
  expect(await killWhen(['rebuild', '--db', db, '--min-prompt-ms', '5000'], isMidway)).toBe('SIGKILL');
  const second = await serve({}, { store: first.store });
  expect(await second.get('/bash/classes')).toEqual(before);
  expect((await second.get('/status')).min_prompt_ms).toBe(100);
  expect(readDatabase(db, (opened) => opened.pragma('integrity_check', { simple: true }))).toBe('ok');
});
