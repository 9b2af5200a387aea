import { expect, test } from 'vitest';
import { signalOf } from '../support/client.ts';
import { recordedRequests } from '../support/recordings.ts';
import { event, logs, run, START, tool, traces } from '../support/records.ts';
import { sharedService } from '../support/shared-service.ts';

const service = sharedService(() => {});
let copies = 0;

/** The calls of a recording, sent in a session and traces of its own, with each `tool_use_id` rewritten. */
async function callsOf(requests, rewrite = (id) => id) {
  const label = String(1000 + ++copies);
  const copy = JSON.stringify(requests)
    .replace(
      /"key":"session.id","value":\{"stringValue":"[^"]*/g,
      `"key":"session.id","value":{"stringValue":"${label}`,
    )
    .replace(/"traceId":"\w{4}/g, `"traceId":"${label}`)
    .replace(/toolu_\w+/g, rewrite);
  await service.send(...JSON.parse(copy));
  const { rows } = await service.get(`/calls?session_id=${label}`);
  const calls = rows.map(({ session_id: _session, trace_id: _trace, tool_use_id: _id, ...call }) =>
    JSON.stringify(call),
  );
  return { calls: calls.sort().map((call) => JSON.parse(call)), ids: [...new Set(rows.map((row) => row.tool_use_id))] };
}

test.each([
  ['sessions/parallel-2.1.358', ['traces', 'logs']],
  ['sessions/every-tool-2.1.268', ['traces', 'logs']],
  ['sessions/every-tool-2.1.358', ['logs']],
])('%s gives the same calls from its %s with one tool_use_id for all, or none', async (name, signals) => {
  const requests = recordedRequests(name).filter((request) => signals.includes(signalOf(request)));
  const { calls } = await callsOf(requests);
  expect(calls.length).toBeGreaterThan(3);
  expect(await callsOf(requests, () => 'call_0')).toEqual({ calls, ids: ['call_0'] });
  expect(await callsOf(requests.toReversed(), () => '')).toEqual({ calls, ids: [null] });
});

test('a session may have hundreds of calls with one id, and is found by it', async () => {
  const own = (n) => ({ 'session.id': 'many', tool_use_id: 'again', at: START + n * 10_000 });
  const numbers = Array.from({ length: 200 }, (_, n) => n);
  expect(await service.send(traces(numbers.flatMap((n) => [tool(n, own(n)), run(n, own(n))])))).toEqual({});
  await service.send(logs(numbers.map((n) => event('tool_result', n, own(n)))));
  expect((await service.get('/stats?tool_use_id=again&group_by=seen_in')).rows).toMatchObject([
    { seen_in: 'both', calls: 200 },
  ]);
});
