import { expect, test } from 'vitest';
import { event, log, logs, START, tool, traces, wait } from '../support/records.ts';
import { sharedService } from '../support/shared-service.ts';

const service = sharedService(() => {});
const numbers = (count) => Array.from({ length: count }, (_, n) => n + 1);

/** Every row of a list, where `change` runs after its first page. */
async function allRows(path, change) {
  let page = await service.get(path);
  const rows = [...page.rows];
  await change();
  while (page.next_cursor) {
    expect(page.next_cursor.length).toBeLessThan(3200);
    page = await service.get(`${path}&cursor=${page.next_cursor}`);
    rows.push(...page.rows);
  }
  return rows;
}

test.each(['-time', 'time', '-wait_ms'])('calls that move come once, by %s', async (sort) => {
  const own = (n) => ({ 'session.id': sort, trace: sort.length, at: START + n * 1000 });
  const early = (n) => ({ ...own(n - 15), duration_ms: 1000 * (60 - n) });
  await service.send(
    logs(numbers(40).map((n) => event('tool_decision', n, { ...own(n), trace: undefined }))),
    traces(numbers(40).map((n) => wait(n, { ...own(n), tool_use_id: `toolu_${n}`, duration_ms: n }))),
  );
  const moved = numbers(40).filter((n) => n % 2);
  const rows = await allRows(`/calls?session_id=${sort}&sort=${sort}&limit=15`, () =>
    service.send(
      traces(moved.flatMap((n) => [tool(n, early(n)), { ...wait(n, early(n)), spanId: `${n}`.padStart(16, 'f') }])),
    ),
  );
  expect(rows.map((row) => Number(row.tool_use_id.slice(6))).sort((a, b) => a - b)).toEqual(numbers(40));
});

test('a call whose span comes long after its event is not given again, and newer calls stay out', async () => {
  const own = (n) => ({ 'session.id': 'long', trace: 99, at: START + n * 1000 });
  await service.send(
    traces(numbers(900).map((n) => tool(n, own(n)))),
    logs([event('tool_decision', 901, { ...own(901), trace: undefined })]),
  );
  const rows = await allRows('/calls?session_id=long&limit=400', () =>
    service.send(traces([tool(901, own(0)), tool(902, own(902))])),
  );
  expect(rows.map((row) => Number(row.tool_use_id.slice(6)))).toEqual(numbers(901).reverse());
});

test('counts that change come once', async () => {
  const counted = (n, at) => log('counted', { at: START + at, kind: `k${n}` });
  await service.send(logs(numbers(700).map((n) => counted(n, 0))));
  const rows = await allRows('/events?name=counted&group_by=kind&limit=200', () =>
    service.send(logs([99, 98, 97].map((n) => counted(n, 1)))),
  );
  expect(rows.map(({ kind }) => Number(kind.slice(1))).sort((a, b) => a - b)).toEqual(numbers(700));
});
