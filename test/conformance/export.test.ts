import { writeFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { importFile } from '../../src/ingest/files/import-file.ts';
import { exportStore, stateImporter } from '../../src/service/export-state.ts';
import { obeyPrivacy } from '../../src/service/kept-privacy.ts';
import { withReader, withWriter } from '../../src/service/open-configured.ts';
import { ALL_TIME } from '../../src/store/contract.ts';
import { DAY } from '../../src/store/tallies/time-buckets.ts';
import { answersOf } from '../support/answers.ts';
import { newStore } from '../support/new-store.ts';
import { log, logs, START, tool, traces, wait } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { prune } from '../support/with-store.ts';

const MIDNIGHT = Math.floor(START / DAY) * DAY;
const KEY = { pseudonym_key: 'sixteen characters or more' };

function written(text, name = 'export.jsonl') {
  const file = scratch(name);
  writeFileSync(file, text);
  return file;
}

const exported = (store) =>
  withReader(loadConfig(store, {}), async (reader) => {
    let text = '';
    for await (const line of exportStore(reader, ALL_TIME, true)) text += `${line}\n`;
    return text;
  });

/** Resolves with the notes and problems. */
async function imported(text, settings) {
  const config = loadConfig(settings, {});
  const said = [];
  const say = (text) => said.push(text);
  await withWriter(config, async (store) => {
    const privacy = await obeyPrivacy(config, store);
    const onState = stateImporter(config, store, privacy, say);
    await importFile(store, privacy, written(text), { onRead() {}, onProblem: say, onState });
  });
  return said;
}

const call = (n, at = START) => {
  const own = { 'user.email': 'ann@example.com', 'session.id': `session-${n}`, at };
  return traces([tool(n, { ...own, full_command: `git push private-${n}` }), wait(n, own)]);
};

/** One pruned day, a roster, a threshold of its own, content and a stored document. */
async function original(settings = {}) {
  const roster = written('user,team\nann@example.com,payments\n', 'roster.csv');
  const service = await serve({ roster, min_prompt_ms: 1000, keep_content: true, ...settings });
  await service.send(call(1, START - 2 * DAY), call(2), logs([log('user_prompt', { prompt: 'my plan' })]));
  await prune(service.store, { callsBefore: MIDNIGHT });
  await withWriter(loadConfig(service.store, {}), (store) => store.putDocuments([{ kind: 'a', id: '1', body: '2' }]));
  return service;
}

test('export, then import, gives the same answers, also when it is done twice', async () => {
  const first = await original();
  const [text, store] = [await exported(first.store), await newStore()];
  for (const _ of [1, 2]) expect(await imported(text, store)).toEqual([]);
  const second = await serve({ keep_content: true }, { store });
  expect(await answersOf(second)).toEqual(await answersOf(first));
  expect((await second.get('/stats?team=payments')).total).toMatchObject({ calls: 2, prompts: 0 });
  const { retained_from, min_prompt_ms } = await first.get('/status');
  expect(await second.get('/status')).toMatchObject({ retained_from, min_prompt_ms });
  expect(await exported(store)).toContain('my plan');
  expect(await withReader(loadConfig(store, {}), (reader) => reader.documents('a'))).toHaveLength(1);
});

test('pseudonyms can be given on the way, and then travel', async () => {
  const [store, copy] = [await newStore(), await newStore()];
  await imported(await exported((await original()).store), { ...store, ...KEY });
  const text = await exported(store);
  expect(text).not.toContain('ann@example.com');
  await imported(text, copy);
  await expect(serve({}, { store: copy })).rejects.toThrow('its key is missing');
  expect(
    (await (await serve({ ...KEY, keep_content: true }, { store: copy })).get('/stats?team=payments')).total.calls,
  ).toBe(2);
});

test('a database in use keeps its settings, and loses no day to the pruned days of another', async () => {
  const text = await exported((await original()).store);
  const [later, earlier] = [await serve(), await serve()];
  await later.send(call(3));
  expect(await imported(text, later.store)).toEqual([expect.stringMatching(/1000, and this database keeps its own/)]);
  expect((await later.get('/stats')).total.calls).toBe(3);
  expect(await exported(later.store)).not.toContain('my plan');
  await earlier.send(call(3, START - 3 * DAY));
  expect((await imported(text, earlier.store)).at(-1)).toContain('need a new database');
  expect((await earlier.get('/calls')).rows).toHaveLength(1);
  expect(await imported(text.replace('payments', 'other'), later.store)).toEqual([expect.stringContaining('changed')]);
});

test('every writer obeys what the service was told to drop, until the service is told otherwise', async () => {
  const first = await serve({ drop_commands: true, keep_content: true });
  const { store } = first;
  await first.close();
  await imported(JSON.stringify(call(1)), store);
  await expect(imported('', { ...store, keep_commands_in: 'a/b' })).rejects.toThrow('command text is dropped');
  const second = await serve({ log_level: 'silent' }, { store });
  const worker = await serve({ role: 'worker' }, { store });
  await second.send(call(2), logs([log('user_prompt', { prompt: 'my plan' })]));
  await worker.send(call(3));
  expect(await exported(store)).not.toMatch(/private-|my plan/);
  await expect(imported('', { ...store, keep_content: true })).rejects.toThrow('content is dropped');

  await second.close();
  const logged = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  await serve({ drop_commands: false }, { store });
  expect(logged.mock.calls.join()).toContain('from now on command text is stored (was: command text is dropped)');
  logged.mockRestore();
  let n = 10;
  await vi.waitFor(
    async () => {
      await worker.send(call(n++));
      expect(await exported(store)).toContain('private-');
    },
    { timeout: 20_000, interval: 500 },
  );
});
