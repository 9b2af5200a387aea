import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../src/config/load-config.ts';
import { KEPT } from '../../src/reports/delivery/outbox.ts';
import { forgetInReports } from '../../src/reports/forget-in-reports.ts';
import { periodAt } from '../../src/reports/schedule.ts';
import { withReader, withWriter } from '../../src/service/open-configured.ts';
import { toolscope } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { calls, clocked, DAY, HOUR, listener, MINUTE, MONDAY } from './rig.ts';

const weekly = { cron: '0 8 * * mon', period: 'week' };

test('a run is made on time, once, stored, and written to a folder in each format', async () => {
  const folder = scratch('new/reports');
  const schedule = {
    ...weekly,
    filters: { team: ['ops'] },
    formats: ['html', 'markdown', 'csv', 'json'],
    destinations: ['disk'],
  };
  const rig = await clocked({ destinations: { disk: { folder } }, schedules: { weekly: schedule } }, MONDAY);
  await rig.service.send(calls(3, MONDAY - DAY, { resource: { 'team.id': 'ops' } }), calls(5, MONDAY - DAY));
  await rig.at(MONDAY + 8 * HOUR - 1);
  expect(await rig.runs()).toEqual([]);
  await rig.after(1);
  await rig.after(500);
  await rig.restart();

  const id = '20261102T080000Z-weekly';
  expect(await rig.runs()).toMatchObject([
    { id, from: '2026-10-26T00:00:00Z', to: '2026-11-02T00:00:00Z', deliveries: [{ state: 'delivered', attempts: 1 }] },
  ]);
  expect(readdirSync(folder).sort()).toEqual(['csv', 'html', 'json', 'md'].map((extension) => `${id}.${extension}`));
  await rig.service.send(calls(1, MONDAY - DAY, { resource: { 'team.id': 'ops' } }));
  expect((await rig.service.get(`/reports/${id}`)).report.total.calls).toBe(3);
  const html = await (await fetch(`${rig.service.url}/api/v1/reports/${id}?format=html`)).text();
  expect(readFileSync(join(folder, `${id}.html`), 'utf8')).toBe(html);
  expect((await rig.service.refusal('/reports/none')).status).toBe(404);
});

test("one schedule gives each of its teams a report of that team alone, at that team's destination", async () => {
  const [all, ops, odd] = [await listener(), await listener(), await listener()];
  const destinations = { all: all.webhook, ops: ops.webhook, odd: odd.webhook };
  const teams = { ops: ['ops'], '../R&D': ['odd'] };
  const rig = await clocked(
    { destinations, schedules: { weekly: { ...weekly, destinations: ['all'], teams } } },
    MONDAY,
  );
  const of = (team, count) => calls(count, MONDAY - DAY, { resource: { 'team.id': team } });
  await rig.service.send(of('ops', 3), of('../R&D', 5), of('search', 7));
  await rig.after(9 * HOUR);
  await rig.restart();
  const got = ({ requests }) => requests.map(({ body: { data } }) => [data.id.slice(17), data.report.total.calls]);
  expect([all, ops, odd].map(got)).toEqual([
    [['weekly', 15]],
    [['weekly.team.ops', 3]],
    [[expect.stringMatching(/^weekly\.team\.-r-d\.\w{8}$/), 5]],
  ]);
  expect(ops.requests[0].text).not.toMatch(/search|R&D/);
  expect((await rig.service.get('/reports?team=ops')).rows).toMatchObject([
    { team: 'ops', filters: { team: ['ops'] } },
  ]);
});

test('a schedule says whether adopted rules worked, by team and with no name', async () => {
  const settings = scratch('settings.json');
  writeFileSync(settings, '\uFEFF{"permissions": {"allow": ["Bash(npm test)"]}}');
  const hook = await listener();
  const schedule = {
    ...weekly,
    formats: ['markdown'],
    destinations: ['hook'],
    outcome: { settings, adopted: '2026-10-28' },
  };
  const rig = await clocked({ destinations: { hook: hook.webhook }, schedules: { weekly: schedule } }, MONDAY);
  const tests = (day, prompted, user) =>
    calls(10, MONDAY + day * DAY, {
      prompted,
      full_command: 'npm test',
      'user.email': user,
      resource: { 'team.id': 'ops' },
    });
  await rig.service.send(tests(-10, 10, 'ada@x'), tests(-2, 0, 'bob@x'), tests(-2, 4, 'ada@x'), tests(0, 10, 'ada@x'));
  await rig.after(9 * HOUR);
  const [{ text, body }] = hook.requests;
  expect(body.data.rendered.markdown).toContain(
    '| `before` | 100.0 | 3.3 min |\n| `predicted, at best` | 0.0 | 0 ms |\n| `since` | 20.0 | 40.0 s |',
  );
  expect(body.data.report.outcome.teams).toEqual([{ team: 'ops', people: 1, prompts: 4, lost_ms: 8000 }]);
  expect(text).not.toContain('ada@');
});

test('the timer alone makes a run that is due, and only in the main process', async () => {
  let time = MONDAY;
  const worker = await serve({ schedules: { weekly }, role: 'worker' }, { now: () => time });
  expect(worker.reporting).toBeUndefined();
  const service = await serve({ schedules: { weekly } }, { now: () => time });
  await service.reporting.catchUp();
  time += 9 * HOUR;
  await expect.poll(async () => (await service.get('/reports')).rows, { timeout: 20_000 }).toHaveLength(1);
});

test('of the runs missed while the service was down, the latest is made once, for its own period', async () => {
  const rig = await clocked({ schedules: { weekly } }, MONDAY);
  await rig.restart(MONDAY + 17 * DAY);
  await rig.restart(MONDAY + 18 * DAY);
  await rig.restart(MONDAY + 13 * DAY);
  await rig.at(MONDAY + 15 * DAY);
  expect(await rig.runs()).toMatchObject([{ due: '2026-11-16T08:00:00.000Z', to: '2026-11-16T00:00:00Z' }]);
});

test.each([
  ['a time that the clocks skip', '30 2 * * *', '2026-03-28T23:00Z', ['01:00']],
  ['a time that the clocks repeat', '30 2 * * *', '2026-10-24T23:00Z', ['00:30']],
  ['every hour, as they go back', '0 * * * *', '2026-10-24T23:00Z', ['03:00', '02:00', '01:00', '00:00']],
])('daylight saving neither skips nor doubles %s', async (_, cron, start, due) => {
  const rig = await clocked({ schedules: { each: { cron, tz: 'Europe/Berlin' } } }, start);
  for (let step = 1; step <= 16; step++) {
    await rig.after(15 * MINUTE);
    if (step === 9) await rig.restart();
  }
  expect((await rig.runs()).map((run) => run.due.slice(11, 16))).toEqual(due);
});

test.each([
  ['day', '2026-10-24T22:00Z', '2026-10-25T23:00Z'],
  ['week', '2026-10-18T22:00Z', '2026-10-25T23:00Z'],
  ['month', '2026-08-31T22:00Z', '2026-09-30T22:00Z'],
  ['3d', '2026-10-22T22:00Z', '2026-10-25T23:00Z'],
  ['24h', '2026-10-25T07:00Z', '2026-10-26T07:00Z'],
])('the period %s, on the morning after the clocks went back', (period, from, to) => {
  const range = periodAt({ period, tz: 'Europe/Berlin' }, Date.parse('2026-10-26T07:00Z'));
  expect(range).toEqual({ from: Date.parse(from), to: Date.parse(to) });
});

test('each schedule keeps its latest runs, whatever the others make, and they come by pages', async () => {
  const rig = await clocked({ schedules: { often: { cron: '* * * * *' }, weekly } }, MONDAY + 8 * HOUR - 1);
  for (let step = 0; step <= KEPT.each; step++) await rig.after(MINUTE);
  const first = await rig.service.get('/reports');
  const second = await rig.service.get(`/reports?cursor=${first.next_cursor}`);
  expect([first.rows.length, second.rows.map(({ schedule }) => schedule)]).toEqual([KEPT.each, ['weekly']]);
  expect((await rig.service.get('/reports?schedule=weekly')).rows).toHaveLength(1);
  const contents = await withReader(loadConfig(rig.service.store, {}), (store) => store.documents('report_content'));
  expect(contents).toHaveLength(KEPT.each + 1);
});

test('a run that names a forgotten person is removed, and its pending delivery is not sent', async () => {
  const hook = await listener(() => [500]);
  const own = { ...weekly, filters: { user: ['Ada@example.com'] }, destinations: ['hook'] };
  const rig = await clocked({ destinations: { hook: hook.webhook }, schedules: { own, weekly } }, MONDAY);
  await rig.after(9 * HOUR);
  const config = loadConfig(rig.service.store, {});
  expect(await withReader(config, (store) => forgetInReports(store, ['da@example.com', '']))).toEqual([]);
  const changes = await withReader(config, (store) => forgetInReports(store, ['ada@example.com']));
  await withWriter(config, (store) => store.putDocuments(changes));
  await rig.after(HOUR);
  expect((await rig.runs()).map(({ schedule }) => schedule)).toEqual(['weekly']);
  expect(hook.requests).toHaveLength(1);
});

test('--send tries each destination now, says how it went, and stores the run', async () => {
  const [good, bad, service] = [await listener(), await listener(() => [404]), await serve()];
  const file = scratch('toolscope.yaml');
  const destinations = { good: good.slack, bad: bad.webhook, unused: { slack: { url_env: 'UNSET' } } };
  const schedules = { weekly: { ...weekly, destinations: ['good', 'bad'] } };
  writeFileSync(file, JSON.stringify({ ...service.store, destinations, schedules }));
  expect(await toolscope(['report', '--config', file, '--send', 'weekly'])).toEqual({
    code: 1,
    stdout: 'good: delivered\nbad: failed: the server answered 404\n',
    stderr: '',
  });
  const deliveries = [{ state: 'delivered' }, { state: 'failed', id: bad.requests[0].headers['webhook-id'] }];
  expect((await service.get('/reports')).rows).toMatchObject([{ trigger: 'manual', deliveries }]);
  expect((await toolscope(['report', '--config', file, '--send', 'daily'])).stderr).toContain('choose from weekly');
});
