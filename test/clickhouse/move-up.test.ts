import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { storeAddress } from '../../src/config/store-address.ts';
import { moveUp } from '../../src/store/move-up.ts';
import { DAY } from '../../src/store/tallies/time-buckets.ts';
import { newClickHouseStore } from '../support/clickhouse.ts';
import { flagsOf, toolscope } from '../support/command-line.ts';
import { GENERATED_END } from '../support/generated.ts';
import { event, logs, START } from '../support/records.ts';
import { allAnswers } from './all-answers.ts';
import { entriesOf, generatedEntries, open, openClickHouse, openSqlite, prune } from './stores.ts';

const move = (source, { store, ...target }) => toolscope(['move-up', ...flagsOf({ ...source.settings, ...target })]);

test('a move that is cut short goes on where it stopped, and then every answer is the same', async () => {
  const source = await openSqlite();
  await source.writer.write(generatedEntries({ calls: 3000 }), { 'received:logs': 7 });
  await prune(source.writer, { callsBefore: GENERATED_END - 10 * DAY });
  await source.writer.rebuild({ min_prompt_ms: 250 });
  await source.writer.putDocuments([{ kind: 'report', id: '2026-11-01', body: '{"sent":true}' }]);
  await source.writer.setRoster(new Map([['ada@example.com', 'core']]));

  const settings = newClickHouseStore();
  const address = storeAddress(loadConfig(settings, {}));
  const seen = [];
  const cut = moveUp(source.address.file, address, (moved) => {
    seen.push(moved);
    throw new Error('cut short');
  });
  await expect(cut).rejects.toThrow('cut short');
  const { records } = await moveUp(source.address.file, address, (moved) => seen.push(moved));
  expect(seen[1]).toBeGreaterThan(seen[0]);
  expect(seen.at(-1)).toBe(records);

  const again = await move(source, settings);
  expect(again.stdout).toMatch(/^Copied [\d,]+ records, [1-9] sealed days? and 1 document to the ClickHouse database/);
  expect(again.stdout).toContain(records.toLocaleString('en-US'));

  const answers = async ({ reader }) => {
    const { settings, counters } = await reader.summary();
    const range = { from: GENERATED_END - 13 * DAY, to: GENERATED_END - DAY - 1234 };
    return [settings, counters, await reader.documents('report'), await allAnswers(reader, range)];
  };
  expect(await answers(await open(settings))).toEqual(await answers(source));
});

test('a move keeps what the new service has stored meanwhile', async () => {
  const [source, target] = [await openSqlite(), await openClickHouse()];
  for (const [index, { writer }] of [source, target].entries()) {
    await writer.write(entriesOf(logs([event('tool_result', index)])), { 'received:logs': 1 });
    await writer.putDocuments([{ kind: 'alert', id: 'waits', body: String(index) }]);
  }
  expect(await move(source, target.settings)).toMatchObject({ code: 0 });
  expect(await target.reader.summary()).toMatchObject({
    counters: { 'received:logs': { count: 2 } },
    records: [{ count: 2 }],
  });
  expect(await target.reader.documents('alert')).toMatchObject([{ body: '1' }]);
});

test('a move is refused where it would lose days or mix settings', async () => {
  const [source, target] = [await openSqlite(), await openClickHouse()];
  for (const { writer } of [source, target]) await writer.write(entriesOf(logs([event('tool_result', 1)])), {});
  await prune(target.writer, { callsBefore: Math.ceil(START / DAY) * DAY });
  expect(await move(source, target.settings)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/has sealed days/),
  });
  await source.writer.rebuild({ min_prompt_ms: 5 });
  expect((await move(source, target.settings)).stderr).toContain('rebuild --min-prompt-ms 5');
});

test('a move waits for retention that was stopped midway, and then counts a sealed call once', async () => {
  const source = await openSqlite();
  const midnight = Math.ceil(START / DAY) * DAY;
  const parts = [event('tool_decision', 1, { at: midnight - 500 }), event('tool_result', 1, { at: midnight + 500 })];
  await source.writer.write(entriesOf(logs(parts)), {});
  await source.writer.prune({ commandsBefore: 0, callsBefore: midnight });
  const settings = newClickHouseStore();
  expect(await move(source, settings)).toMatchObject({ code: 1, stderr: expect.stringMatching(/toolscope rebuild/) });
  await source.writer.rebuild();
  expect((await move(source, settings)).stdout).toMatch(/^Copied 0 records, 1 sealed day/);
});
