import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { prepareExport } from '../../src/ingest/prepare-export.ts';
import { measuresOf } from '../../src/insights/rows/call-measures.ts';
import { callRow } from '../../src/insights/rows/call-row.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { Scrubber } from '../../src/sources/privacy/scrubber.ts';
import { ALL_TIME } from '../../src/store/contract.ts';
import { onClickHouse } from '../support/clickhouse.ts';
import { expectFigures } from '../support/expect-figures.ts';
import { GENERATED_END, generatedBodies } from '../support/generated.ts';
import { openStore } from '../support/new-store.ts';

/** Few enough that a day has several blocks. */
const DAYS = 2;
/** The days with calls whose rollup is up to date. */
const SUMMARISED = onClickHouse
  ? `SELECT count(DISTINCT day) FROM rollups WHERE (day, stamp) GLOBAL IN (SELECT day, toUInt64(sum(count)) FROM changes GROUP BY day)
      AND day GLOBAL IN (SELECT intDiv(time_ms, 86400000) FROM tool_calls)`
  : 'SELECT count(*) FROM rollups WHERE days = 1 AND NOT EXISTS (SELECT 1 FROM stale_hours)';

const anyTime = fc.integer({ min: GENERATED_END - (DAYS + 1) * 86_400_000, max: GENERATED_END });
const anyQuestion = fc.record({
  range: fc.oneof(
    fc.constant(ALL_TIME),
    fc.tuple(anyTime, anyTime).map((times) => ({ from: Math.min(...times), to: Math.max(...times) })),
  ),
  by: fc.subarray(['tool_name', 'bash_command_class', 'decided_by', 'user', 'team', 'agent_id'], { maxLength: 2 }),
  filters: fc.subarray(
    [
      { dimension: 'tool_name', values: ['Bash'] },
      { dimension: 'bash_command_class', values: ['vcs', 'other', null] },
      { dimension: 'outcome', values: ['failed', null] },
      { dimension: 'team', values: ['platform', 'data'] },
      { dimension: 'user', values: ['dev0003@example.com', 'dev0006@example.com'] },
    ],
    { maxLength: 2 },
  ),
  buckets: fc.option(
    fc.record({
      interval: fc.constantFrom('hour', 'day', 'week'),
      zone: fc.constantFrom('UTC', 'Asia/Kolkata', 'America/New_York'),
    }),
    { nil: undefined, freq: 2 },
  ),
});

function spread(values) {
  const sorted = values.filter((value) => value !== null).sort((a, b) => a - b);
  const rank = (percent) => sorted[Math.ceil((percent * sorted.length) / 100) - 1] ?? null;
  const total = sorted.reduce((sum, value) => sum + value, 0);
  return { count: sorted.length, total, p50: rank(50), p95: rank(95), p99: rank(99), max: rank(100) };
}

function scan(calls, { range, by, filters, buckets }) {
  const groups = new Map();
  for (const call of calls) {
    const time = Date.parse(call.time);
    if (time < range.from || time >= range.to) continue;
    if (!filters.every(({ dimension, values }) => values.includes(call[dimension]))) continue;
    const start = buckets
      ? DateTime.fromMillis(time, { zone: buckets.zone }).startOf(buckets.interval).toMillis()
      : null;
    const key = JSON.stringify([start, by.map((dimension) => call[dimension])]);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(call);
  }
  return [...groups].map(([key, group]) => {
    const prompts = group.filter((call) => call.decided_by === 'person');
    return {
      key,
      calls: group.length,
      prompts: prompts.length,
      rejected: group.filter((call) => call.decision === 'reject').length,
      failed: group.filter((call) => call.outcome === 'failed').length,
      away_prompts: prompts.filter((call) => call.wait_ms > 300_000).length,
      ...(prompts.some((call) => call.wait_ms !== null) && {
        lost_ms: spread(group.map((call) => call.lost_ms)).total,
      }),
      wait_ms: spread(group.map((call) => call.wait_ms)),
      prompt_wait_ms: spread(prompts.map((call) => call.wait_ms)),
      execution_ms: spread(group.map((call) => call.execution_ms)),
    };
  });
}

test('tallies equal a scan of the calls, before and after late and repeated parts are summarised', async () => {
  const { writer, reader } = await openStore();
  const scrubber = new Scrubber(DEFAULT_PRIVACY);
  const entries = generatedBodies({ calls: 3000, days: DAYS }).flatMap(
    ({ signal, body }) => prepareExport(signal, body, scrubber, new Map()).entries,
  );
  // The last lot leaves most hours as they were.
  const lots = fc
    .sample(fc.nat(2), { seed: 7, numRuns: entries.length })
    .map((lot, index) => (Math.floor(entries[index].time / 3_600_000) % 3 === 0 ? lot : lot % 2));

  async function check(seed) {
    const calls = [];
    for await (const batch of reader.scanCalls({ ...ALL_TIME, filters: [] })) calls.push(...batch.map(callRow));
    const property = fc.asyncProperty(anyQuestion, async (question) => {
      const { groups } = await reader.tallyCalls({ ...question.range, filters: question.filters }, question);
      const rows = groups.map(({ time, values, tally }) => ({
        key: JSON.stringify([time, values]),
        ...measuresOf(tally),
      }));
      expectFigures(rows, scan(calls, question));
    });
    const headline = { range: ALL_TIME, by: ['bash_command_class'], filters: [], buckets: undefined };
    const ofTeam = { ...headline, filters: [{ dimension: 'team', values: ['search'] }] };
    await fc.assert(property, { seed, numRuns: 8, examples: [[headline], [ofTeam]] });
    return calls.length;
  }

  // Each round brings some of the calls' records, and repeats the round before.
  for (const round of [0, 1, 2]) {
    await writer.write(
      entries.filter((_, index) => lots[index] === round || lots[index] === round - 1),
      {},
    );
    await check(round);
    const [[days]] = (await reader.sql('SELECT count(DISTINCT time_ms - time_ms % 86400000) FROM tool_calls', 1)).rows;
    expect(days).toBeGreaterThan(1);
    await expect
      .poll(async () => (await reader.sql(SUMMARISED, 1)).rows, { timeout: 60_000, interval: 200 })
      .toEqual([[days]]);
    await check(10 + round);
  }
  if (!onClickHouse) {
    const blocks = "SELECT count(*) FROM blocks WHERE facts = 'calls' GROUP BY hour / 24 ORDER BY 1 DESC";
    expect((await reader.sql(blocks, 1)).rows[0][0]).toBeGreaterThan(1);
  }
  await writer.rebuild();
  expect(await check(20)).toBe(3000);
});
