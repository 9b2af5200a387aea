import { expect, test } from 'vitest';
import { event, logs, tool, traces } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { calls, HOSTILE, MONDAY } from './rig.ts';

const textOf = ({ url }) => fetch(`${url}/metrics`).then((reply) => reply.text());
async function scrape(service) {
  const lines = [...(await textOf(service)).matchAll(/^toolscope_(.+) (\S+)$/gm)];
  return Object.fromEntries(lines.map(([, name, value]) => [name, Number(value)]));
}

test("it has the service's health, and calls, prompts, waits and failures by class", async () => {
  const service = await serve();
  await service.send(
    calls(10, MONDAY, { prompted: 4, failed: 2, blocked: 1 }),
    traces([{ ...tool(9999), spanId: '' }]),
  );
  expect(await scrape(service)).toMatchObject({
    'bash_calls_total{class="vcs"}': 10,
    'bash_prompts_total{class="vcs"}': 4,
    'bash_prompt_wait_seconds_total{class="vcs"}': 8,
    'bash_failures_total{class="vcs"}': 2,
    'bash_blocked_total{class="vcs"}': 1,
    'records_accepted_total{signal="traces"}': 29,
    records_rejected_total: 1,
    queue_bytes: 0,
    commit_duration_seconds_count: 2,
    database_bytes: (await service.get('/status')).database_bytes,
    store_readable: 1,
  });
});

test('a counter does not fall when a late part moves a call, nor after a restart', async () => {
  const service = await serve();
  await service.send(logs([event('tool_result', 1, { success: 'false' })]));
  expect(await scrape(service)).toMatchObject({ 'bash_calls_total{class="unknown"}': 1 });
  await service.send(traces([tool(1)]));
  const moved = {
    'bash_calls_total{class="unknown"}': 1,
    'bash_failures_total{class="unknown"}': 1,
    'bash_calls_total{class="vcs"}': 1,
  };
  expect(await scrape(service)).toMatchObject(moved);
  await service.close();
  expect(await scrape(await serve({}, { store: service.store }))).toMatchObject(moved);
});

test('labels are bounded and stay put, a known class always has one, and no call is lost', async () => {
  const service = await serve();
  const send = (names) => service.send(...names.map((name) => calls(1, MONDAY, { name })));
  const byClass = async () =>
    Object.entries(await scrape(service)).filter(([name]) => name.startsWith('bash_calls_total'));
  await send([...HOSTILE, '__proto__', 'constructor', ...Array.from({ length: 40 }, (_, n) => `z${n}`)]);
  const first = await byClass();
  expect(first).toHaveLength(33);
  await send(['a_new_one', 'network']);
  const second = await byClass();
  expect(second.map(([name]) => name)).toEqual([...first.map(([name]) => name), 'bash_calls_total{class="network"}']);
  expect(second.reduce((sum, [, count]) => sum + count, 0)).toBe(49);
});
