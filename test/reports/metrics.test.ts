import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { planForgetting } from '../../src/service/forget-person.ts';
import { withWriter } from '../../src/service/open-configured.ts';
import { event, log, logs, tool, traces } from '../support/records.ts';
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

test('a call that a late part moves counts once, and no counter falls, also after a restart', async () => {
  const service = await serve();
  await service.send(logs([event('tool_result', 1, { success: 'false' })]));
  expect(await scrape(service)).toMatchObject({ 'bash_calls_total{class="unknown"}': 1 });
  await service.send(traces([tool(1)]));
  const moved = {
    'bash_calls_total{class="unknown"}': 1,
    'bash_failures_total{class="unknown"}': 1,
    'bash_calls_total{class="vcs"}': 0,
  };
  expect(await scrape(service)).toMatchObject(moved);
  await service.close();
  expect(await scrape(await serve({}, { store: service.store }))).toMatchObject(moved);
});

test('a call of just now waits for its tool span, and counters go on after forget', async () => {
  const service = await serve();
  const own = { at: Date.now(), 'user.email': 'ada@example.com' };
  const byClass = async () =>
    Object.entries(await scrape(service)).filter(([name]) => name.startsWith('bash_calls_total'));
  await service.send(logs([1, 2].map((n) => event('tool_decision', n, own))));
  expect(await byClass()).toEqual([]);
  await service.send(traces([1, 2].map((n) => tool(n, own))));
  expect(await byClass()).toEqual([['bash_calls_total{class="vcs"}', 2]]);
  await (await planForgetting(loadConfig(service.store, {}), ['ada@example.com'], undefined)).carryOut();
  await service.send(traces([tool(3, { 'session.id': 's2' })]));
  expect(await byClass()).toEqual([['bash_calls_total{class="vcs"}', 3]]);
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

test('time lost and cost come by team, with a bounded number of series, and neither fall nor stand still', async () => {
  const service = await serve();
  const of = (team) => ({ 'team.id': team });
  const prompts = (count, team, own = {}) => calls(count, MONDAY, { prompted: count, resource: of(team), ...own });
  await service.send(
    prompts(3, 'ops', { 'user.email': 'ada@example.com' }),
    prompts(1, undefined, { waited: 3_600_000 }),
    logs([log('api_request', { request_id: 'r', cost_usd: 1.5 })], of('ops')),
  );
  expect(await scrape(service)).toMatchObject({
    'time_lost_seconds_total{team="ops"}': 6,
    'cost_usd_total{team="ops"}': 1.5,
    'time_lost_seconds_total{team="(none)"}': 300,
    'away_prompts_total{team="(none)"}': 1,
  });
  await withWriter(loadConfig(service.store, {}), (store) => store.setRoster(new Map([['ada@example.com', 'web']])));
  expect(await scrape(service)).toMatchObject({ 'time_lost_seconds_total{team="ops"}': 6 });
  const many = Array.from({ length: 103 }, (_, n) => prompts(1, `t${n}`).resourceSpans).flat();
  await service.send(prompts(1, 'ops'), { resourceSpans: many });
  const series = await scrape(service);
  expect(series).toMatchObject({
    'time_lost_seconds_total{team="ops"}': 8,
    'time_lost_seconds_total{team="(more)"}': 10,
  });
  expect(Object.keys(series).filter((name) => name.startsWith('cost_usd_total'))).toHaveLength(102);
});
