import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ALL_TIME } from '../../src/store/contract.ts';
import { onClickHouse } from '../support/clickhouse.ts';
import { openStore } from '../support/new-store.ts';
import { START } from '../support/records.ts';
import { anyDelivery, anyParts, placed, writesOf } from './any-parts.ts';
import { referenceJoin, withoutRepeats } from './reference-join.ts';

const ROUND_MS = 3 * 86_400_000;
const sorted = (calls) => calls.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));

async function storedCalls(reader, range) {
  const calls = await reader.calls({ ...range, filters: [] }, { sort: 'time', descending: false, limit: 10_000 });
  return calls.map(({ time, wait_ms, execution_ms, duration_ms, traits }) => {
    const { tool_name, bash_command_class, decision, source, decided_by, outcome } = traits;
    return {
      time,
      tool_name,
      bash_command_class,
      wait_ms,
      execution_ms,
      duration_ms,
      decision,
      source,
      decided_by,
      outcome,
    };
  });
}

test('any order, batching and repetition gives the calls of the reference join, and so does a rebuild', async () => {
  const { writer, reader } = await openStore();
  const everything = [];
  let round = 0;
  const property = fc.asyncProperty(anyParts, anyDelivery, async (drawn, delivery) => {
    const from = START + ++round * ROUND_MS;
    const parts = withoutRepeats(placed(drawn, round, from));
    fc.pre(parts.length > 0);
    for (const entries of writesOf(parts, delivery)) await writer.write(entries, {});
    const expected = referenceJoin(parts);
    everything.push(...expected);
    expect(sorted(await storedCalls(reader, { from, to: from + ROUND_MS }))).toEqual(sorted(expected));
  });
  // A write takes ClickHouse a dozen statements.
  await fc.assert(property, { seed: 2026, numRuns: onClickHouse ? 15 : 200 });

  await writer.rebuild();
  expect(sorted(await storedCalls(reader, ALL_TIME))).toEqual(sorted(everything));
});

test('parts that share an id, or have none, give the same calls in any order as all at once', async () => {
  const [inTurn, atOnce] = [await openStore(), await openStore()];
  let round = 0;
  const property = fc.asyncProperty(anyParts, anyDelivery, async (drawn, delivery) => {
    const range = { from: START + ++round * ROUND_MS, to: START + (round + 1) * ROUND_MS };
    const writes = writesOf(placed(drawn, round, range.from), delivery);
    for (const entries of writes) await inTurn.writer.write(entries, {});
    await atOnce.writer.write(writes.flat().reverse(), {});
    expect(sorted(await storedCalls(inTurn.reader, range))).toEqual(sorted(await storedCalls(atOnce.reader, range)));
  });
  await fc.assert(property, { seed: 2026, numRuns: onClickHouse ? 15 : 150, endOnFailure: true });
});
