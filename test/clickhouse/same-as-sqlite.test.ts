import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findPerson } from '../../src/insights/find-person.ts';
import { slices } from '../../src/store/clickhouse/compile.ts';
import { DAY, HOUR } from '../../src/store/tallies/time-buckets.ts';
import { clickHouse } from '../support/clickhouse.ts';
import { GENERATED_END } from '../support/generated.ts';
import { event, log, logs, metrics, point, run, START, span, tool, traces, wait } from '../support/records.ts';
import { allAnswers, storedFacts } from './all-answers.ts';
import { databaseOf, entriesOf, generatedEntries, openClickHouse, openSqlite, prune } from './stores.ts';

const range = { from: GENERATED_END - 9 * DAY - 12_345_678, to: GENERATED_END - DAY - 7_654_321 };
const shuffled = (list, seed) =>
  fc.sample(fc.shuffledSubarray(list, { minLength: list.length }), { seed, numRuns: 1 })[0];

/** Every writer sends its share in batches, all at the same time. A third of the entries go twice. */
function race({ writers }, entries, size, seed = 1) {
  const batches = slices(shuffled([...entries, ...entries.filter((_, index) => index % 3 === 0)], seed), size);
  return Promise.all(
    writers.map(async (writer) => {
      for (let batch = batches.pop(); batch; batch = batches.pop()) await writer.write(batch, {});
    }),
  );
}

async function forget({ reader, writer }, user) {
  const { erasure, ids } = await findPerson(reader, [user], undefined);
  await writer.forget(erasure);
  return { records: erasure.records.flat().length, ids };
}

async function withoutMerges(store) {
  const database = databaseOf(store);
  const tables = await clickHouse(
    `SELECT name FROM system.tables WHERE database = '${database}' AND engine LIKE '%Tree'`,
  );
  for (const table of tables.trim().split('\n')) await clickHouse(`SYSTEM STOP MERGES ${database}.${table}`);
  return store;
}

test('every answer is that of SQLite, with racing writers, repeats and no merge', async () => {
  const entries = generatedEntries({ calls: 1200 });
  const [sqlite, clickhouse] = [await openSqlite(), await withoutMerges(await openClickHouse(3))];
  await sqlite.writer.write(entries, {});
  await race(clickhouse, entries, 3000);
  const roster = new Map([[entries[0].origin.user, "it's \\ ours"]]);
  for (const { writer } of [sqlite, clickhouse]) await writer.setRoster(roster);
  expect(await allAnswers(clickhouse.reader, range)).toEqual(await allAnswers(sqlite.reader, range));

  const view = 'SELECT * FROM tool_calls ORDER BY time_ms, tool_use_id';
  const [ours, theirs] = await Promise.all([clickhouse, sqlite].map(({ reader }) => reader.sql(view, 1000)));
  expect(ours.rows).toHaveLength(1000);
  expect(ours).toEqual(theirs);
});

test.each([1, 2, 3])('parts that move their call or request to another day leave no trace (seed %i)', async (seed) => {
  const at = fc.integer({ min: -30, max: 30 }).map((hours) => START + hours * HOUR);
  const session = fc.constantFrom('s1', 's1', 's2', undefined);
  const record = fc.tuple(fc.nat(9), fc.nat(11), at, session, fc.nat(11)).map(([kind, n, at, id, other]) => {
    const values = { at, 'session.id': id };
    const request = { ...values, request_id: `req_${n}`, input_tokens: n + 1 };
    return [
      () => traces([tool(n, { ...values, 'session.id': n % 2 ? 's1' : undefined })]),
      () => traces([wait(n, { ...values, 'session.id': 's1', tool_use_id: n % 3 ? undefined : `toolu_${n + 1}` })]),
      () => traces([run(n, { ...values, 'session.id': 's1', ...(n % 4 === 0 && { tool_use_id: undefined }) })]),
      () => logs([event('tool_result', n, { ...values, success: other > 3 })]),
      () => logs([event('tool_decision', n, { ...values, decision: 'reject', source: 'hook' })]),
      () => logs([log('api_request', { ...request, 'session.id': 's1', cost_usd: 0.25 })]),
      () => traces([span('claude_code.llm_request', 900 + n, 1, { ...request, 'session.id': 's1', model: 'm' })]),
      () => metrics([point('claude_code.cost.usage', at % 7, { ...values, cumulative: true })]),
      () => metrics([point('claude_code.cost.usage', other, values)]),
      () => traces([span('claude_code.llm_request', 800 + n, 1, { at, 'session.id': 's3', input_tokens: 5 })]),
    ][kind]();
  });
  const entries = entriesOf(...fc.sample(record, { seed, numRuns: 120 }));
  const [sqlite, clickhouse] = [await openSqlite(), await withoutMerges(await openClickHouse(3))];
  await sqlite.writer.write(entries, {});
  await race(clickhouse, entries, 6, seed);
  expect(await storedFacts(clickhouse.reader)).toEqual(await storedFacts(sqlite.reader));
});

test('retention, forget and rebuild leave the answers that they leave on SQLite', async () => {
  const entries = generatedEntries();
  const stores = [await openSqlite(), await openClickHouse()];
  const steps = [
    (writer) => writer.write(entries, {}),
    (writer) => prune(writer, { callsBefore: GENERATED_END - 8 * DAY, commandsBefore: GENERATED_END - 3 * DAY }),
    (writer) => writer.write(entries, {}),
    (writer, reader) => forget({ writer, reader }, entries.at(-1).origin.user.toUpperCase()),
    (writer) => writer.rebuild({ min_prompt_ms: 3000 }),
  ];
  for (const step of steps) {
    const [theirs, ours] = await Promise.all(
      stores.map(async ({ writer, reader }) => [await step(writer, reader), await storedFacts(reader)]),
    );
    expect(ours).toEqual(theirs);
  }
  expect(await allAnswers(stores[1].reader, range)).toEqual(await allAnswers(stores[0].reader, range));
});

test('what other processes write during a rebuild is in the rebuilt tables, under the new settings', async () => {
  const entries = generatedEntries({ days: 3 });
  const [sqlite, clickhouse] = [await openSqlite(), await openClickHouse(3)];
  await sqlite.writer.write(entries, {});
  await sqlite.writer.rebuild({ min_prompt_ms: 3000 });

  const [rebuilder, ...writers] = clickhouse.writers;
  await rebuilder.write(
    entries.filter((_, index) => index % 2),
    {},
  );
  const late = entries.filter((_, index) => index % 2 === 0);
  await Promise.all([rebuilder.rebuild({ min_prompt_ms: 3000 }), race({ writers }, late, 300)]);
  expect(await storedFacts(clickhouse.reader)).toEqual(await storedFacts(sqlite.reader));
});

test("forget leaves the other parts of a call that had one of the person's, and the id in no table", async () => {
  const ada = { 'user.email': 'ada@example.com' };
  const entries = entriesOf(
    traces([tool(1, ada), wait(1, ada), run(1), tool(2, { 'user.email': 'bo@example.com' }), wait(2, ada)]),
  );
  const stores = [await openSqlite(), await openClickHouse()];
  for (const { writer, reader } of stores) {
    await writer.setRoster(
      new Map([
        ['ada@example.com', 'core'],
        ['bo@example.com', 'web'],
      ]),
    );
    await writer.write(entries, {});
    expect(await forget({ writer, reader }, 'ada@example.com')).toEqual({ records: 3, ids: ['ada@example.com'] });
  }
  expect(await storedFacts(stores[1].reader)).toEqual(await storedFacts(stores[0].reader));

  const database = databaseOf(stores[1]);
  let everything = await clickHouse(`SELECT command FROM system.mutations WHERE database = '${database}'`);
  for (const table of (await clickHouse(`SHOW TABLES FROM ${database}`)).trim().split('\n')) {
    everything += await clickHouse(`SELECT * FROM ${database}.${table}`);
  }
  expect(everything).toContain('bo@example.com');
  expect(everything).not.toContain('ada@');
});
