import fc from 'fast-check';
import { expect, test } from 'vitest';
import { measuresOf, sumOf } from '../../src/insights/rows/call-measures.ts';
import { ALL_TIME } from '../../src/store/contract.ts';
import { onClickHouse } from '../support/clickhouse.ts';
import { openStore } from '../support/new-store.ts';
import { event, logs, tool, traces, wait } from '../support/records.ts';
import { entriesOf } from './any-parts.ts';

const DAY = 86_400_000;
const MIDNIGHT = Date.UTC(2026, 10, 3);
/** In seconds, as all times of the drawn calls are. */
const AWAY = 20;

/** Calls around midnight, so that their prompts overlap across an hour and a day. */
const anyCalls = fc.array(
  fc.record({
    session: fc.constantFrom('a', 'a', 'a', 'b'),
    start: fc.integer({ min: -30, max: 30 }),
    hooks: fc.constantFrom(0, 0, 7),
    waits: fc.constantFrom(1, 5, 12, AWAY, 21, 200_000),
    source: fc.constantFrom('user_temporary', 'user_temporary', 'user_reject', 'config'),
    tool_name: fc.constantFrom('Bash', 'Bash', 'Edit', 'AskUserQuestion'),
    /** In which write each of its three records comes. */
    writes: fc.tuple(fc.nat(3), fc.nat(3), fc.nat(3)),
  }),
  { minLength: 2, maxLength: 9, size: 'max' },
);

/** Gives each second of a session to the earliest prompt that covers it. */
function referenceLost(calls) {
  const lost = calls.map(() => 0);
  const asked = ({ start, hooks }) => start + hooks;
  for (const session of ['a', 'b']) {
    for (let second = -30; second < 60; second++) {
      const [first] = calls
        .filter((call) => call.session === session && call.source !== 'config' && call.tool_name !== 'AskUserQuestion')
        .filter((call) => second >= asked(call) && second < asked(call) + Math.min(call.waits, AWAY))
        .sort((a, b) => asked(a) - asked(b));
      if (first) lost[calls.indexOf(first)] += 1000;
    }
  }
  return lost;
}

async function storedIn(reader, range) {
  const selection = { ...range, filters: [] };
  const calls = await reader.calls(selection, { sort: 'time', descending: false, limit: 10_000 });
  const { lost_ms, away_prompts } = measuresOf(sumOf((await reader.tallyCalls(selection, { by: [] })).groups));
  return { each: Object.fromEntries(calls.map((call) => [call.key, call.lost_ms])), lost_ms, away_prompts };
}

test('time lost is that of a slow reference in any order of arrival, and after a rebuild', async () => {
  const { writer, reader } = await openStore({ away_after_ms: AWAY * 1000 });
  let round = 0;
  const property = fc.asyncProperty(anyCalls, async (calls) => {
    const midnight = MIDNIGHT + ++round * 3 * DAY;
    const writes = [[], [], [], []];
    const numberOf = (index) => 1000 + round * 10 + index;
    for (const [index, call] of calls.entries()) {
      const { source, tool_name } = call;
      const [n, at, duration_ms] = [numberOf(index), midnight + call.start * 1000, call.waits * 1000];
      const shared = { 'session.id': call.session + round };
      [
        traces([tool(n, { ...shared, at, tool_name })]),
        traces([wait(n, { ...shared, at: at + call.hooks * 1000, duration_ms, source, tool_use_id: `toolu_${n}` })]),
        logs([event('tool_decision', n, { ...shared, at: at + 30_000, tool_name, source: 'user_temporary' })]),
      ].forEach((request, part) => void writes[call.writes[part]].push(...entriesOf(request)));
    }
    for (const entries of [...writes, writes[0]]) await writer.write(entries, {});
    const lost = referenceLost(calls);
    expect(await storedIn(reader, { from: midnight - DAY, to: midnight + DAY })).toEqual({
      each: Object.fromEntries(lost.map((ms, index) => [`toolu_${numberOf(index)}`, ms])),
      lost_ms: lost.reduce((a, b) => a + b),
      away_prompts: calls.filter(({ source, waits }) => source !== 'config' && waits > AWAY).length,
    });
  });
  await fc.assert(property, { seed: 14, numRuns: onClickHouse ? 12 : 80 });

  const before = await storedIn(reader, ALL_TIME);
  await writer.rebuild();
  expect(await storedIn(reader, ALL_TIME)).toEqual(before);
});

test('away_after_ms changes through a rebuild, and a sealed day keeps its time lost', async () => {
  const { writer, reader } = await openStore();
  await writer.write(entriesOf(traces([tool(1), wait(1, { duration_ms: 400_000 })])), {});
  expect(await storedIn(reader, ALL_TIME)).toMatchObject({ lost_ms: 300_000, away_prompts: 1 });
  await writer.rebuild({ away_after_ms: 600_000 });
  while (await writer.prune({ commandsBefore: 0, callsBefore: MIDNIGHT }));
  expect(await storedIn(reader, ALL_TIME)).toEqual({ each: {}, lost_ms: 400_000, away_prompts: 0 });
});

test('a prompt whose wait is unknown has no time lost, and in a headless run may be a saved rule', async () => {
  const { writer, reader } = await openStore();
  const decided = (n, entrypoint) =>
    event('tool_decision', n, { decision: 'accept', source: 'user_permanent', 'app.entrypoint': entrypoint });
  await writer.write(entriesOf(logs([decided(1, 'cli'), decided(2, 'sdk-cli')])), {});
  const { groups } = await reader.tallyCalls({ ...ALL_TIME, filters: [] }, { by: [] });
  expect(measuresOf(sumOf(groups))).toMatchObject({ prompts: 1, prompt_unknown: 1, lost_ms: null });
});

test('no time lost is not claimed while a call may have prompted', async () => {
  const { writer, reader } = await openStore();
  await writer.write(entriesOf(traces([tool(1), wait(1, { source: 'config' })])), {});
  expect(await storedIn(reader, ALL_TIME)).toMatchObject({ lost_ms: 0 });
  await writer.write(entriesOf(traces([tool(2)])), {});
  expect(await storedIn(reader, ALL_TIME)).toMatchObject({ lost_ms: null });
});
