import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';
import { Database } from '../../src/store/sqlite/driver.ts';
import { spawnService } from '../support/command-line.ts';
import { run, START, tool, traces, wait } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { exportRequest, OK, TRANSPORTS } from '../support/transports.ts';

const CALLS = 20;
const callsOf = (batch) => Array.from({ length: CALLS }, (_, n) => batch * CALLS + n);

function requestOf(batch) {
  const shared = { at: START + batch * 60_000, 'session.id': `s${batch % 50}` };
  return traces(callsOf(batch).flatMap((n) => [wait(n, shared), run(n, shared), tool(n, shared)]));
}

export function readDatabase(file, read) {
  const db = new Database(file, { readonly: true });
  try {
    return read(db);
  } finally {
    db.close();
  }
}

const WHOLE_CALLS =
  'SELECT tool_use_id FROM tool_calls WHERE wait_ms = 700 AND execution_ms = 300 AND duration_ms = 1000';

/**
 * Kills the service `kills` times while a client on each transport is sending. After each restart, every acknowledged
 * call must be there whole. What was not acknowledged is sent again, and so is some of what was.
 */
export async function killUnderLoad(kills, onKill = () => {}) {
  const file = scratch('toolscope.db');
  const acknowledged = new Set<number>();
  const figures = { kills: 0, records: 0, interrupted: 0, storedUnacknowledged: 0 };
  const toResend = [];
  let batches = 0;

  async function restart() {
    const service = await spawnService(['--db', file]);
    const stored = new Set(readDatabase(file, (db) => db.prepare(WHOLE_CALLS).pluck().all()));
    const storedOf = (batch) => callsOf(batch).filter((n) => stored.has(`toolu_${n}`)).length;
    expect(
      [...acknowledged].filter((batch) => storedOf(batch) < CALLS),
      'lost',
    ).toEqual([]);
    for (const batch of toResend.filter((each) => !acknowledged.has(each))) {
      expect([0, CALLS], 'an export is stored whole or not at all').toContain(storedOf(batch));
      if (storedOf(batch) > 0) figures.storedUnacknowledged++;
    }
    return service;
  }

  for (const delay of fc.sample(fc.noBias(fc.nat(120)), { seed: 1, numRuns: kills })) {
    const service = await restart();
    const before = acknowledged.size;
    const send = async (transport) => {
      while (!service.child.killed) {
        const batch = toResend.pop() ?? batches++;
        const reply = await exportRequest(service, transport, requestOf(batch)).catch(() => undefined);
        if (reply?.outcome === 'ok') acknowledged.add(batch);
        else {
          expect(service.child.killed, JSON.stringify(reply)).toBe(true);
          toResend.push(batch);
          figures.interrupted++;
        }
      }
    };
    const sending = Promise.all(TRANSPORTS.map(send));
    while (acknowledged.size < before + 3) await Promise.race([sending, sleep(2)]);
    await sleep(delay);
    service.child.kill('SIGKILL');
    await Promise.all([sending, service.exited]);
    toResend.push([...acknowledged].at(-1));
    figures.kills++;
    figures.records = batches * CALLS * 3;
    onKill(figures);
  }

  const service = await restart();
  for (const batch of toResend) expect(await exportRequest(service, 'grpc', requestOf(batch))).toEqual(OK);
  const calls = batches * CALLS;
  expect((await service.get('/status')).rows.map((row) => row.count)).toEqual([calls, calls, calls]);
  expect((await service.get('/bash/classes')).total).toMatchObject({
    calls,
    prompts: calls,
    wait_ms: { total: 700 * calls },
  });
  expect(readDatabase(file, (db) => db.pragma('integrity_check', { simple: true }))).toBe('ok');
  return figures;
}
