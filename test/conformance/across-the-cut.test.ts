import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { exportLines } from '../../src/insights/export-lines.ts';
import { withReader } from '../../src/service/open-configured.ts';
import { ALL_TIME } from '../../src/store/contract.ts';
import { DAY, HOUR } from '../../src/store/tallies/time-buckets.ts';
import { log, logs, metrics, point, span, tool, traces } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { archiveText } from '../support/stored-text.ts';
import { prune, rebuild } from '../support/with-store.ts';

const CUT = Date.UTC(2026, 10, 3);

test('usage that retention cuts through is the same after a rebuild, and in a store made from an export', async () => {
  const cost = (at, value, values) => metrics([point('claude_code.cost.usage', value, { at: CUT + at, ...values })]);
  const running = (hours, total) => cost(hours * HOUR, total, { since: CUT - DAY, cumulative: true });
  const covered = { 'session.id': 'covered' };
  const service = await serve();
  await service.send(
    ...[running(-3, 40), running(-1, 150), running(1, 170), running(2, 173)],
    logs([log('api_request', { ...covered, at: CUT - 9000, cost_usd: 5 })]),
    cost(9000, 6, { ...covered, since: CUT - 51_000 }),
  );
  const costIn = async (each) => (await each.get('/usage?from=2026-11-03')).total.cost_usd;
  expect(await costIn(service)).toBe(24);
  await prune(service.store, { callsBefore: CUT });
  await rebuild(service.store);
  expect(await costIn(service)).toBe(24);

  const copy = await serve();
  await withReader(loadConfig(service.store, {}), async (store) => {
    for await (const line of exportLines(store, ALL_TIME)) await copy.send(JSON.parse(line));
  });
  await copy.send(running(3, 174));
  expect(await costIn(copy)).toBe(25);
});

test('a conversation of the SDK that goes on past the cut counts each call once', async () => {
  const asked = (n) => ({ type: 'tool_call', id: `toolu_${n}`, name: 'bash', arguments: { command: 'ls' } });
  const messages = (numbers) => JSON.stringify([{ role: 'assistant', parts: numbers.map(asked) }]);
  const request = (n) =>
    traces([
      span('anthropic.messages.create', n, 9, {
        at: CUT + (n - 1.5) * HOUR,
        'gen_ai.input.messages': messages([1, 2].slice(0, n - 1)),
        'gen_ai.output.messages': messages([n]),
      }),
    ]);
  const service = await serve();
  await service.send(request(1), request(2));
  await prune(service.store, { callsBefore: CUT });
  await service.send(request(3));
  expect((await service.get('/stats')).total.calls).toBe(3);
  await rebuild(service.store);
  expect((await service.get('/stats')).total.calls).toBe(3);
});

test('a call dated in the future is there only when asked for, loses its text, and is a finding', async () => {
  const service = await serve();
  const [soon, far] = [Date.now() + 30_000, Date.UTC(2099, 0, 1)];
  await service.send(
    traces([tool(1, { at: soon, full_command: 'echo soon' }), tool(2, { at: far, full_command: 'echo far' })]),
  );
  expect(await service.get('/stats?from=1h')).toMatchObject({ to: null, total: { calls: 1 } });
  expect((await service.get('/status')).findings).toContainEqual(expect.objectContaining({ code: 'clock_ahead' }));

  await prune(service.store, { commandsFrom: (Math.ceil(soon / DAY) + 7) * DAY });
  expect((await service.get('/calls')).rows).toMatchObject([{ command: 'echo soon' }]);
  expect((await service.get('/calls?from=now&to=2100-01-01')).rows[0]).toMatchObject({
    tool_use_id: 'toolu_2',
    command: null,
  });
  expect(await archiveText(service.store)).not.toContain('echo far');
});
