import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, existsSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { planForgetting } from '../../src/service/forget-person.ts';
import { withReader, withWriter } from '../../src/service/open-configured.ts';
import { textKey } from '../../src/store/sqlite/format/text-key.ts';
import { DAY, HOUR } from '../../src/store/tallies/time-buckets.ts';
import { CLI, spawnService, toolscope } from '../support/command-line.ts';
import { log, logs, START, tool, traces } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { fileText } from '../support/stored-text.ts';
import { prune, rebuild } from '../support/with-store.ts';

function opened(file) {
  const db = new Database(file);
  onTestFinished(() => void db.close());
  return db;
}
const codesOf = async (service) => (await service.get('/status')).findings.map(({ code }) => code);
const padding = (id, megabytes) => [
  { kind: 'padding', id: `${id}`, body: randomBytes(megabytes * 2 ** 19).toString('hex') },
];

test.for([
  ['deleted', (db) => rmSync(dirname(db), { recursive: true })],
  ['replaced', (db, copy) => renameSync(copy, db)],
  ['overwritten', (db, copy) => copyFileSync(copy, db)],
  ['robbed of its log', (db) => rmSync(`${db}-wal`)],
])('no export is acknowledged into a database that was %s', async ([, damage]) => {
  const service = await serve({ log_level: 'silent' });
  const copy = scratch('copy.db');
  await service.send(traces([tool(1)]));
  await withReader(loadConfig(service.store, {}), (store) => store.backup(copy));
  damage(service.store.db, copy);
  const replies = [
    await fetch(`${service.url}/healthz`),
    await service.post('/v1/traces', JSON.stringify(traces([tool(2)]))),
  ];
  for (const reply of replies)
    expect([reply.status, await reply.text()]).toEqual([503, expect.stringContaining('deleted or replaced')]);
  expect(await (await fetch(`${service.url}/api/v1/status`)).text()).toContain('deleted or replaced');
});

test('the log stays small while readers overlap without a gap', async () => {
  const service = await serve();
  const { db } = service.store;
  const reading = new Worker(
    `const Database = require('better-sqlite3');
    const both = [0, 1].map(() => new Database(require('node:worker_threads').workerData, { readonly: true }));
    setInterval(() => {
      both.reverse()[0].exec('BEGIN; SELECT count(*) FROM documents');
      if (both[1].inTransaction) both[1].exec('COMMIT');
    }, 100);`,
    { eval: true, workerData: db },
  );
  onTestFinished(() => reading.terminate());
  await sleep(500);
  await withWriter(loadConfig(service.store, {}), async (store) => {
    for (let n = 0; n < 25; n++) {
      await store.putDocuments(padding(n, 4));
      expect(statSync(`${db}-wal`).size).toBeLessThan(80 * 2 ** 20);
    }
  });
});

test('a roster edit and an import wait for another process that has the lock', async () => {
  const roster = scratch('roster.csv');
  writeFileSync(roster, 'user,team\nann@example.com,old\n');
  const service = await serve({ roster });
  const file = scratch('calls.json');
  writeFileSync(file, JSON.stringify(traces([tool(1, { 'user.email': 'ann@example.com' })])));
  const other = opened(service.store.db).exec('BEGIN IMMEDIATE');
  writeFileSync(roster, 'user,team\nann@example.com,newer\n');
  const importing = spawn(process.execPath, [CLI, 'import', file, '--db', service.store.db], {
    env: { HOME: scratch() },
  });
  const exited = once(importing, 'close');
  expect(String(await once(importing.stderr, 'data'))).toContain('waiting for another process');
  await sleep(1000);
  other.exec('ROLLBACK');
  expect((await exited)[0]).toBe(0);
  await vi.waitFor(async () => expect((await service.get('/calls')).rows).toMatchObject([{ team: 'newer' }]), 20_000);
});

test.for([0, 1, 2])('a truncated chunk costs only its own records, and is named (packed: %i)', async (packed) => {
  const service = await serve();
  const { store } = service;
  const prompts = (at, count) => logs(Array.from({ length: count }, (_, n) => log('user_prompt', { at: at + n })));
  await service.send(prompts(START - DAY, [3, 2000, 100][packed]), prompts(START, 2));
  await service.send(traces([tool(1, { 'user.email': 'ann@example.com', 'session.id': 'a' }), tool(2)]));
  const cut = opened(store.db).prepare(
    'UPDATE archive SET body = substr(body, 1, length(body) / 2) WHERE id = 1 AND packed = ?',
  );
  expect(cut.run(packed).changes).toBe(1);

  expect((await service.get('/events')).rows).toHaveLength(2);
  expect(await codesOf(service)).toContain('archive_damaged');
  const { code, stdout, stderr } = await toolscope(['export', '--db', store.db]);
  expect([code, stdout.includes('toolu_2')]).toEqual([1, true]);
  expect(stderr).toMatch(/^toolscope: The archive is damaged.* records of user_prompt from 2026-11-01/);
  await (await planForgetting(loadConfig(store, {}), ['ann@example.com'])).carryOut();
  await (packed ? rebuild(store) : prune(store, { commandsBefore: START + DAY }));
  await prune(store, { callsBefore: Math.floor(START / DAY) * DAY });
  expect((await service.get('/events')).rows).toHaveLength(2);
  expect((await service.get('/calls')).rows).toMatchObject([{ tool_use_id: 'toolu_2' }]);
  expect(await codesOf(service)).toContain('archive_damaged');
});

test('a truncated block is made again from its rows, and stops no writer', async () => {
  const first = await serve();
  await first.send(traces([tool(1), tool(2, { at: START - HOUR })]));
  await first.close();
  opened(first.store.db).exec(`UPDATE blocks SET body = substr(body, 1, 20);
    INSERT INTO stale_hours VALUES ('calls', ${Math.floor(START / HOUR)})`);
  await withWriter(loadConfig(first.store, {}), async () => {});
  const service = await serve({}, { store: first.store });
  expect((await service.get('/stats?group_by=user')).total.calls).toBe(2);
});

test('small exports that are joined in the archive all stay', async () => {
  const service = await serve();
  const counts = [3, 400, 1, 400, 400, 2, 400, 400, 400, 5];
  for (const [lot, count] of counts.entries())
    await service.send(
      logs(Array.from({ length: count }, (_, n) => log('user_prompt', { at: START + lot * 1000 + n }))),
    );
  const chunks = opened(service.store.db).prepare('SELECT packed, records FROM archive ORDER BY id').all();
  expect(chunks[0]).toMatchObject({ packed: 1 });
  expect(chunks[0].records).toBeGreaterThan(800);
  const { stdout } = await toolscope(['export', '--db', service.store.db]);
  expect(stdout.match(/"timeUnixNano"/g)).toHaveLength(counts.reduce((sum, count) => sum + count));
});

test('one very old record costs retention only its own hour', async () => {
  const service = await serve();
  const at = (n, time) => tool(n, { at: time, full_command: `git push private-${n}` });
  await service.send(traces(Array.from({ length: 30 }, (_, n) => at(n, START - n * HOUR))));
  const retention = { commandsBefore: Math.ceil(START / DAY) * DAY };
  await prune(service.store, retention);
  await service.send(traces([at(99, START - 400 * DAY)]));
  let steps = 0;
  await prune(service.store, retention, async () => void steps++);
  expect(steps).toBeLessThan(4);
  expect((await service.get('/calls?search=private')).rows).toEqual([]);
});

test('a person leaves no copy in a database that is too large to be written anew', async () => {
  const service = await serve();
  const config = loadConfig(service.store, {});
  await withWriter(config, (store) => store.putDocuments(padding(1, 70)));
  for (let n = 0; n < 150; n++) {
    const name = n % 3 ? 'bob' : 'ann';
    const own = { 'user.email': `${name}@example.com`, 'session.id': `session-of-${name}-${n % 20}` };
    await service.send(traces([tool(n, { ...own, full_command: `git push branch-of-${name}` })]));
  }
  await (await planForgetting(config, ['ann@example.com'])).carryOut();
  expect(fileText(service.store.db).match(/ann@example|-of-ann/g)).toBeNull();
  expect((await service.get('/stats?group_by=user')).rows).toMatchObject([{ user: 'bob@example.com', calls: 100 }]);
});

test("the hash of a person's command has left the blocks of every day when forget ends", async () => {
  const service = await serve();
  const own = { 'user.email': 'ann@example.com', full_command: 'git push branch-of-ann' };
  await service.send(traces(Array.from({ length: 1500 }, (_, n) => tool(n, { ...own, at: START - n * DAY }))));
  await service.close();
  const hash = Buffer.from(Float64Array.of(textKey(own.full_command, null, null)).buffer).toString('latin1');
  const hasHash = () => fileText(service.store.db).includes(hash);
  expect(hasHash()).toBe(true);
  const config = loadConfig(service.store, {});
  const { erasure } = await planForgetting(config, ['ann@example.com']);
  await withWriter(config, async (store) => {
    await store.forget(erasure);
    expect(hasHash()).toBe(false);
  });
});

test.skipIf(process.platform === 'win32')(
  'an interrupted backup leaves nothing, also of one that was killed',
  async () => {
    const service = await serve();
    await withWriter(loadConfig(service.store, {}), (store) => store.putDocuments(padding(1, 20)));
    const folder = scratch();
    for (const signal of ['SIGKILL', 'SIGINT']) {
      const child = spawn(process.execPath, [CLI, 'backup', join(folder, 'copy.db'), '--db', service.store.db]);
      const exited = once(child, 'close');
      await vi.waitUntil(() => readdirSync(folder).some((name) => name.includes(`-${child.pid}.`)), {
        timeout: 30_000,
        interval: 1,
      });
      child.kill(signal);
      expect((await exited)[1]).toBe(signal);
    }
    expect(readdirSync(folder)).toEqual([]);
  },
);

test.skipIf(process.platform === 'win32')('SIGHUP stops the service cleanly', async () => {
  const db = scratch('toolscope.db');
  const service = await spawnService(['--db', db]);
  await service.send(traces([tool(1)]));
  service.child.kill('SIGHUP');
  expect([await service.exited, existsSync(`${db}-wal`)]).toEqual([0, false]);
});
