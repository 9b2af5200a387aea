import { copyFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PRIVACY_SETTINGS, SEALED_SDK_CALL } from '../../src/store/own-documents.ts';
import { Database } from '../../src/store/sqlite/driver.ts';
import { DAY } from '../../src/store/tallies/time-buckets.ts';
import { answersOf } from '../support/answers.ts';
import { spawnService, toolscope } from '../support/command-line.ts';
import { GENERATED_END, generatedBodies, sendBodies } from '../support/generated.ts';
import { recordedRequests } from '../support/recordings.ts';
import { log, logs, run, span, tool, traces, wait } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { fileText } from '../support/stored-text.ts';
import { prune } from '../support/with-store.ts';

const sqlite = (settings = {}) => serve(settings, { store: { db: scratch('toolscope.db') } });

/** Sends a call after another, as a Collector would with its retries, until `work` is done. Resolves with their number. */
async function sendDuring(service, work) {
  let isDone = false;
  const done = work.finally(() => {
    isDone = true;
  });
  let sent = 0;
  while (!isDone) {
    const { status } = await service.post(
      '/v1/traces',
      JSON.stringify(traces([tool(sent + 1000, { 'user.id': 'busy' })])),
    );
    expect([200, 503]).toContain(status);
    if (status === 200) sent++;
  }
  expect(await done).toMatchObject({ code: 0, stderr: '' });
  return sent;
}

test('forget leaves no byte of a person in the file or its log, while exports arrive', async () => {
  const roster = scratch('roster.csv');
  writeFileSync(roster, 'user,team\nerased@example.com,payments\n');
  const service = await sqlite({ roster, log_level: 'silent' });
  const own = { 'user.email': 'erased@example.com', 'user.id': 'erased-machine', 'session.id': 'erased-session' };
  for (let n = 1; n < 100; n++) {
    await service.send(
      traces([
        tool(n, { ...own, full_command: `git log erased-${'x'.repeat(n * 100)}` }),
        wait(n, own),
        run(n + 500, own),
      ]),
      logs([log('api_request', { ...own, request_id: `erased-${n}`, cost_usd: 1 })]),
    );
  }
  await sendBodies(service, generatedBodies({ calls: 200 }));
  const { db } = service.store;
  expect(fileText(db)).toContain('erased');

  const sent = await sendDuring(service, toolscope(['forget', '--user', 'erased@example.com', '--db', db]));
  expect(fileText(db).match(/erased.{20}/s)).toBeNull();
  expect((await service.get('/stats?user=busy')).total.calls).toBe(sent);
  await service.close();
  expect(fileText(db)).not.toContain('erased');
});

test('retention leaves no row behind, and gives the space back while the service runs', async () => {
  const service = await sqlite();
  await sendBodies(service, generatedBodies({ calls: 1500, days: 4 }));
  const last = { at: GENERATED_END + DAY, lasts: 7_200_000, request_id: 'ends-late', input_tokens: 1 };
  await service.send(
    ...recordedRequests('sdk-two-computers'),
    traces([span('claude_code.llm_request', 1, 2, last), wait(7)]),
  );
  const { db } = service.store;
  const before = fileText(db).length;
  const { rows } = await service.get('/stats?group_by=user&limit=1');

  await prune(service.store, { callsBefore: Date.UTC(2100, 0) });
  expect(fileText(db).length).toBeLessThan(before / 4);
  expect(fileText(db)).not.toContain(rows[0].user);
  const file = new Database(db, { readonly: true });
  const tables = file
    .prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'kysely%'")
    .pluck()
    .all();
  const filled = tables.filter((name) => file.prepare(`SELECT 1 FROM ${name}`).get());
  expect(file.prepare('SELECT DISTINCT kind FROM documents').pluck().all()).toEqual([
    PRIVACY_SETTINGS.kind,
    SEALED_SDK_CALL.kind,
  ]);
  file.close();
  expect(filled.sort()).toEqual([
    'counters',
    'documents',
    'models',
    'part_fields',
    'sealed_days',
    'settings',
    'traits',
  ]);
});

test('dropped command text leaves the file', async () => {
  const service = await sqlite();
  const calls = Array.from({ length: 200 }, (_, n) => tool(n, { full_command: `git log ${'erased '.repeat(n * 10)}` }));
  await service.send(traces(calls));
  await prune(service.store, { commandsBefore: Date.UTC(2100, 0) });
  expect(fileText(service.store.db).match(/erased.{20}/s)).toBeNull();
});

test('a backup of a live database, once restored, gives the same answers and takes more', async () => {
  const service = await sqlite();
  const bodies = generatedBodies({ days: 6 });
  await sendBodies(service, bodies);
  await prune(service.store, { callsBefore: GENERATED_END - 4 * DAY });
  await service.send(traces([tool(1, { at: GENERATED_END })]));
  const [copy, restored] = [scratch('copy.db'), scratch('restored.db')];
  await sendDuring(service, toolscope(['backup', copy, '--db', service.store.db]));
  expect([readdirSync(dirname(copy)), statSync(copy).mode & 0o077]).toEqual([['copy.db'], 0]);

  copyFileSync(copy, restored);
  const second = await serve({}, { store: { db: restored } });
  const answers = await answersOf(service);
  expect(await answersOf(second)).toEqual(answers);
  await sendBodies(second, bodies);
  expect(await answersOf(second)).toEqual(answers);

  expect((await toolscope(['backup', copy, '--db', restored])).stderr).toContain('exists already');
  expect((await toolscope(['backup', join(copy, '../no/x'), '--db', restored])).stderr).toContain('does not exist');
  expect(readdirSync(dirname(copy))).toEqual(['copy.db']);
});

test("the default database is in the user's data folder, and theirs alone", async () => {
  const data = scratch();
  await spawnService([], { env: { XDG_DATA_HOME: data } });
  const folder = join(data, 'toolscope');
  expect(readdirSync(folder)).toContain('toolscope.db');
  for (const name of ['', ...readdirSync(folder)]) expect(statSync(join(folder, name)).mode & 0o077, name).toBe(0);
});
