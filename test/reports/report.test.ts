import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { flagsOf, toolscope } from '../support/command-line.ts';
import { generatedBodies, sendBodies } from '../support/generated.ts';
import { recordedRequests } from '../support/recordings.ts';
import { event, logs } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { calls, DAY, HOSTILE, MONDAY } from './rig.ts';

const WEEK = 'from=2026-11-02&to=2026-11-09';
const textOf = (service, query, headers = {}) =>
  fetch(`${service.url}/api/v1/report?${query}`, { headers }).then((reply) => reply.text());

test("its figures are the API's, and it names nobody", async () => {
  const service = await serve();
  await sendBodies(service, generatedBodies({ calls: 4000 }));
  const range = 'from=2026-11-08&to=2026-11-13&tz=Asia/Kolkata';
  const report = await service.get(`/report?${range}`);
  const { rows, ...classes } = await service.get(`/bash/classes?${range}&compare=previous`);
  expect(report).toMatchObject({ ...classes, classes: rows });
  expect(report.series).toHaveLength(5);
  const sum = (list, key) => list.reduce((total, row) => total + row[key], 0);
  const { calls, blocked, failed } = classes.total;
  expect([report.series, report.agents, report.blocks, report.errors].map((list) => sum(list, 'calls'))).toEqual([
    calls,
    calls,
    blocked,
    failed,
  ]);

  const whole = await service.get('/report');
  const advice = await service.get('/advice');
  expect(whole.rules.length).toBeGreaterThan(0);
  expect(advice.rows.slice(0, 5)).toMatchObject(whole.rules);
  expect(whole.findings.map(({ code }) => code)).toContain('best_rule');
  expect(whole.findings.length).toBeLessThanOrEqual(5);
  expect((await service.get('/priorities')).rows).toEqual(whole.findings.slice(0, whole.priorities));
  expect(whole.cost).toMatchObject((await service.get('/usage')).total);
  expect((await service.get('/risks')).rows).toMatchObject(whole.risks.rows);
  const users = (await service.get('/stats?group_by=user')).rows.map(({ user }) => user);
  expect(users.filter((user) => JSON.stringify(whole).includes(user))).toEqual([]);
});

test('findings give their figure and sample, and a change must be beyond chance', async () => {
  const service = await serve();
  await service.send(
    calls(100, MONDAY - 7 * DAY, { name: 'build_test', failed: 5 }),
    calls(100, MONDAY, { name: 'build_test', failed: 40 }),
    calls(40, MONDAY - DAY, { failed: 1 }),
    calls(40, MONDAY + DAY, { failed: 3, prompted: 0 }),
    calls(50, MONDAY + DAY, { name: 'package_manager', prompted: 40 }),
    calls(10, MONDAY + DAY, { name: 'network', failed: 10, resource: { 'team.id': 'ops' } }),
  );
  const { findings, new_classes } = await service.get(`/report?${WEEK}`);
  expect(findings.map(({ code, text, figure, sample }) => [code, text, figure, sample])).toEqual([
    ['failure_rate_rose', 'The failure rate of “build_test” rose to 40% of 100 calls, from 5% of 100.', 0.4, 100],
    [
      'longest_wait',
      'Of Bash commands, “package_manager” cost people most: 1.3 min over 40 prompts, 100% of the time lost at Bash prompts.',
      80_000,
      40,
    ],
    [
      'new_class',
      '“package_manager” appeared for the first time, in 50 of 200 Bash calls. So did 1 more class.',
      50,
      200,
    ],
  ]);
  expect(new_classes.map((row) => row.bash_command_class)).toEqual(['package_manager', 'network']);

  const small = await textOf(service, `${WEEK}&team=ops&format=markdown`);
  expect(small).toContain('2 Nov 2026 – 8 Nov 2026 (UTC). Only where team is `ops`.');
  expect(small).toContain('There were only 10 Bash calls in this period, too few for a finding.');
  expect(small.match(/^## .*/gm)).toEqual(['## Teams', '## What failed', '## What ran', '## Gaps in the data']);
  const empty = await textOf(service, 'from=2026-11-09&to=2026-11-16&format=markdown');
  expect(empty).toContain('There were no Bash calls in this period. The period before had 200.');
  expect(empty).not.toContain('What ran');
});

test('what the telemetry does not say is unknown, never 0', async () => {
  const service = await serve();
  await service.send(logs(Array.from({ length: 40 }, (_, n) => event('tool_result', n, { success: 'true' }))));
  const text = await textOf(service, 'format=markdown');
  expect(text).toContain('For 100% of 40 Bash calls, the telemetry does not say whether anyone was asked.');
  expect(text).toContain('Time lost, all tools: – · Bash calls: 40 · Bash blocked: – · Bash failed: 0%');
  expect(text).toContain('For 40 of 40 Bash calls, whether they ran in `bypassPermissions` mode is unknown.');
  expect((await service.get('/report')).bypass_calls).toBeNull();
  expect(text).toMatch(/## Gaps in the data[\s\S]*CLAUDE_CODE_ENHANCED_TELEMETRY_BETA=1/);
});

test('where only refusals say who decided, no block rate is claimed', async () => {
  const service = await serve();
  const refusal = { decision: 'reject', source: 'config' };
  await service.send(
    logs(
      Array.from({ length: 100 }, (_, n) => (n < 40 ? event('tool_decision', n, refusal) : event('tool_result', n))),
    ),
  );
  const text = await textOf(service, 'format=markdown');
  expect(text).toContain('Bash calls: 100 · Bash blocked: – ·');
  expect(text).not.toContain('were blocked (100%)');
});

test('an empty store, and ranges of any size, give a report in every format', async () => {
  const service = await serve();
  const ranges = [
    '',
    'to=2026-11-02',
    'from=1970-01-02&to=9000-01-01',
    'from=2026-11-02&to=2026-11-02',
    'from=2090-01-01',
  ];
  for (const isEmpty of [true, false]) {
    if (!isEmpty) await service.send(calls(2, MONDAY), calls(2, MONDAY - 3000 * DAY));
    for (const range of ranges) {
      expect((await service.get(`/report?${range}`)).series.length).toBeLessThan(65);
      for (const format of ['html', 'markdown', 'csv']) {
        const text = await textOf(service, `${range}&format=${format}`);
        expect(text).toContain('Claude Code commands');
        expect(text).not.toMatch(/NaN|undefined|Invalid|Infinity/);
      }
    }
  }
});

test('mix-ups have a section with their rate and the system prompt', async () => {
  const service = await serve();
  await service.send(...recordedRequests('sdk-two-computers'));
  const { total, services } = await service.get('/environments/mixups');
  const { mixups } = await service.get('/report');
  expect(mixups).toMatchObject({ calls: total.calls, mixup_rate: total.mixup_rate, kinds: total.kinds });
  expect(mixups.series.reduce((sum, { calls }) => sum + calls, 0)).toBe(total.calls);
  expect(mixups.services[0].system_prompt).toBe(services[0].system_prompt);
  expect(await textOf(service, 'format=html')).toMatch(/Sandbox and client mix-ups[\s\S]*two separate computers/);
});

test('telemetry stays text in HTML, Markdown and CSV', async () => {
  const service = await serve();
  await service.send(
    calls(40, MONDAY - 7 * DAY),
    ...HOSTILE.map((name) =>
      calls(40, MONDAY, { name, prompted: 40, failed: 20, resource: { 'team.id': name, 'service.version': name } }),
    ),
  );
  const query = `${WEEK}&title=${encodeURIComponent('</title><script>')}`;

  const reply = await fetch(`${service.url}/api/v1/report?${query}&format=html`);
  const html = await reply.text();
  expect(reply.headers.get('content-security-policy')).toContain("default-src 'none'");
  const tags = new Set([...html.matchAll(/<([^\s>/]+)/g)].map(([, name]) => name));
  const ours = '!doctype html head meta title style body table thead tbody tr th td div h1 h2 p br b span code';
  expect([...tags].filter((name) => !ours.split(' ').includes(name))).toEqual([]);
  expect(html).toContain('&#60;img src=x onerror=alert(1)&#62;');

  const markdown = await textOf(service, `${query}&format=markdown`);
  expect(markdown).not.toMatch(/(?<!\\)[<[@]\w*(img|!channel|script|a\]|all)|\r|^Bcc/m);
  expect(markdown).toContain('| \\`\\|”\\[a\\](http\\://x.example) \\*\\*b\\*\\* \\@all | 40 (was 0) |');

  const lines = parse(await textOf(service, `${query}&format=csv`), { columns: true });
  const names = lines.filter(
    ({ section, field, value }) => section === 'classes' && field === 'calls' && value === '40',
  );
  expect(names.map(({ name }) => name).sort()).toEqual(HOSTILE.map((name) => name.replace(/^=/, "'=")).sort());
});

test("a limited token gets its team's report, labelled so, and no stored one", async () => {
  const limited_tokens = [{ token: 'ops', filter: { team: 'ops' }, aggregates_only: true, min_people: 1 }];
  const service = await serve({ read_token: ['all'], limited_tokens });
  await service.send(calls(3, MONDAY, { resource: { 'team.id': 'ops' } }), calls(5, MONDAY));
  const headers = { authorization: 'Bearer ops' };
  const report = JSON.parse(await textOf(service, WEEK, headers));
  expect(report).toMatchObject({ filters: { team: ['ops'] }, total: { calls: 3 }, rules: null });
  for (const path of ['/api/v1/reports', '/api/v1/reports/x', '/api/v1/alerts', '/metrics']) {
    expect((await fetch(service.url + path, { headers })).status).toBe(403);
  }
});

test('the command prints the same report with and without a service', async () => {
  const service = await serve();
  await service.send(calls(40, MONDAY, { prompted: 35 }));
  const args = ['report', '--from', '2026-11-02', '--to', '2026-11-09', '--format', 'html'];
  const served = await toolscope([...args, '--url', service.url]);
  expect(served.stdout).toBe(await textOf(service, `${WEEK}&format=html`));
  await service.close();
  expect(await toolscope([...args, ...flagsOf(service.store)])).toEqual(served);
});
