import { expect, test } from 'vitest';
import { toolscope } from '../support/command-line.ts';
import { log, logs } from '../support/records.ts';
import { sharedService } from '../support/shared-service.ts';
import { calls, DAY, MONDAY } from './rig.ts';

// Each test keeps to a service name of its own.
const limited_tokens = [{ token: 'sums', aggregates_only: true, min_people: 1 }];
const service = sharedService(() => {}, { settings: { read_token: ['all'], limited_tokens } });
const WEEK = 'from=2026-11-02&to=2026-11-09';
const reply = (path, token = 'all') =>
  fetch(`${service.url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` } });
const get = async (path, token?) => (await reply(path, token)).json();
const markdown = async (query) => (await reply(`/report?format=markdown&${query}`)).text();
const of = (name, more = {}) => ({ resource: { 'service.name': name, ...more } });
const codes = ({ findings }) => findings.map(({ code }) => code);

test.each([
  ['two days of it', [-2], false],
  ['two days, and a stray call long before', [-400, -2], false],
  ['a silence of three weeks in it', [-31, -24, -2], false],
  ['its first day on', [-29.5, -20, -10], true],
  ['a holiday across its start', [-35, -25, -15, -5], true],
])('the period before, with data for %s', async (name, days, is_comparable) => {
  await service.send(...[...days, 1].map((day) => calls(40, MONDAY + day * DAY, { prompted: 40, ...of(name) })));
  const month = `from=2026-11-02&to=2026-12-02&service=${name}`;
  for (const route of ['/stats', '/bash/classes', '/teams']) {
    expect(await get(`${route}?${month}&compare=previous`)).toMatchObject({ is_comparable });
  }
  expect(/\(was /.test(await markdown(month))).toBe(is_comparable);
});

test('one session that loops is no change, however many calls it makes, and many sessions are', async () => {
  const usual = (name, at, failed) => calls(100, at, { failed, ...of(name) });
  await service.send(usual('loop', MONDAY - 7 * DAY, 5), usual('loop', MONDAY, 5));
  for (const count of [20, 400]) {
    await service.send(calls(count, MONDAY + DAY, { failed: count, session: 'looping', ...of('loop') }));
    expect((await get(`/report?${WEEK}&service=loop`)).changes).toEqual([]);
  }
  const days = [-7, -6, -5, 0, 1, 2];
  await service.send(...days.map((day) => usual('broken', MONDAY + day * DAY, day < 0 ? 5 : 30)));
  for (const token of ['all', 'sums']) {
    expect(codes(await get(`/report?${WEEK}&service=broken`, token))).toContain('failure_rate_rose');
    expect(codes(await get(`/report?${WEEK}&service=loop`, token))).not.toContain('failure_rate_rose');
  }
});

test('a share of time names its base', async () => {
  await service.send(
    calls(40, MONDAY, { prompted: 40, waited: 1000, ...of('edits') }),
    calls(40, MONDAY, { prompted: 40, waited: 9000, tool_name: 'Edit', ...of('edits') }),
  );
  const text = await markdown('service=edits');
  expect(text).toContain('100% of the time lost at Bash prompts, and 10% of that at prompts of any tool.');
  expect(text).toContain('People lost 6.7 min at 80 prompts. 10% of that time was at Bash prompts.');
  expect(text).toContain('| `Edit` | 6.0 min | 40 | 100% |');
});

test('prompts at once count once, and one left open is its own fact and leads nothing', async () => {
  await service.send(
    calls(40, MONDAY, { name: 'package_manager', prompted: 40, waited: 9000, ...of('away') }),
    calls(40, MONDAY, { prompted: 40, waited: 20_000, session: 'subagents', ...of('away') }),
    calls(1, MONDAY, { name: 'build_test', prompted: 1, waited: 62 * 3_600_000, ...of('away') }),
  );
  const text = await markdown('service=away');
  expect(text).toContain('`package_manager` cost people most: 6.0 min over 40 prompts');
  expect(text).toContain('People lost 11.3 min at 81 Bash prompts. 1 prompt was left open, the longest for 62.0 h;');
});

test('a bad version is named beside the others, unless the others send no class or one session explains it', async () => {
  const on = (name, version, count, own = {}) =>
    calls(count, MONDAY, { ...own, ...of(name, { 'service.version': version }) });
  await service.send(
    ...[on('update', '1.0', 392, { failed: 40 }), on('update', '1.0', 8, { name: 'unparsed' })],
    ...[on('update', '1.1', 84, { failed: 50 }), on('update', '1.1', 16, { name: 'unparsed' })],
    ...[on('innocent', '0.9', 300, { name: 'unknown', failed: 30 }), on('innocent', '1.0', 90, { failed: 9 })],
    ...[on('innocent', '1.0', 10, { name: 'unparsed' }), on('innocent', '1.0', 80, { failed: 80, session: 'one' })],
  );
  expect((await get('/stats?service=update&group_by=version&compare=others')).rows).toMatchObject([
    { version: '1.0', unparsed_share: 0.02, others: { calls: 100, unparsed_share: 0.16 } },
    { version: '1.1', failure_rate: 0.5, others: { calls: 400, failure_rate: 0.1 } },
  ]);
  expect((await get('/report?service=update')).findings[0]).toMatchObject({
    subject: '1.1',
    text: 'On version “1.1”, 50% of 100 Bash calls that ran failed, against 10% of 400 on other versions. On version “1.1”, 16% of 100 Bash calls with a class are “unparsed”, against 2% of 400 on other versions.',
  });
  expect((await get('/report?service=innocent')).versions).toEqual([]);
});

test('teams have their people, the time that each lost, and a trend where they had data before', async () => {
  const by = (team, user, day, prompted) =>
    calls(prompted, MONDAY + day * DAY, { prompted, 'user.email': user, ...of('teams', { 'team.id': team }) });
  await service.send(
    ...[
      by('ops', 'a@x', -7, 8),
      by('ops', 'a@x', 0, 3),
      by('ops', 'a@x', 1, 1),
      by('ops', 'b@x', 1, 4),
      by('ops', undefined, 1, 1),
    ],
    ...[by('new', 'c@x', -1, 1), by('new', 'c@x', 0, 10)],
  );
  const query = `${WEEK}&service=teams`;
  expect(await get(`/teams?${query}&compare=previous`)).toMatchObject({
    total: { people: 3, lost_ms_per_person: 12_000 },
    rows: [
      { team: 'new', people: 1, lost_ms_per_person: 20_000, is_comparable: false },
      {
        team: 'ops',
        people: 2,
        lost_ms_per_person: 8000,
        is_comparable: true,
        previous: { people: 1, lost_ms_per_person: 16_000 },
      },
    ],
  });
  const { rows } = await get(`/teams?${query}&team=ops&interval=day&sort=-people`);
  expect(rows.map(({ time, people }) => [time.slice(0, 10), people])).toEqual([
    ['2026-11-03', 2],
    ['2026-11-02', 1],
  ]);
  expect((await get(`/teams?${query}`, 'sums')).total).toMatchObject({
    calls: 19,
    people: null,
    lost_ms_per_person: null,
  });

  const text = await markdown(query);
  expect(text).toContain('| `new` | 1 | 20.0 s | 20.0 s | – |\n| `ops` | 2 | 18.0 s | 8.0 s | -50% (was 16.0 s) |');
  const flags = ['--from', '2026-11-02', '--to', '2026-11-09', '--filter', 'service=teams'];
  const { stdout } = await toolscope(['teams', ...flags, '--url', service.url, '--read-token', 'all']);
  expect(stdout).toMatch(/^new .* 20\.0 s +– +–\nops .* 8\.0 s +16\.0 s +-50%$/m);
});

test('hooks have their runs and time, and a line in the report when they matter', async () => {
  const ran = (hook_name, n, total_duration_ms, more = {}) =>
    log('hook_execution_complete', { at: MONDAY + n, hook_name, total_duration_ms, num_blocking: '0', ...more });
  const runs = [
    ran('PreToolUse:Bash', 1, '600', { num_blocking: '1' }),
    ran('PreToolUse:Bash', 2, undefined),
    ...Array.from({ length: 30 }, (_, n) =>
      ran('PostToolUse:Edit', n, '800', n < 2 && { num_non_blocking_error: '1' }),
    ),
  ];
  const sent = logs(runs, of('hooks').resource);
  await service.send(sent, sent, calls(10, MONDAY, { prompted: 10, ...of('hooks') }));
  expect((await get('/hooks?service=hooks')).rows).toMatchObject([
    { hook_name: 'PostToolUse:Edit', runs: 30, blocked: 0, failed: 2, duration_ms: { total: 24_000, p50: 800 } },
    { hook_name: 'PreToolUse:Bash', runs: 2, blocked: 1, failed: 0, duration_ms: { count: 1, total: 600 } },
  ]);
  expect(await markdown('service=hooks')).toContain('Hooks took 24.6 s over 32 runs, and prompts of any tool 20.0 s.');
  expect((await get('/report?service=hooks&tool_name=Bash')).hooks).toBeNull();
  await service.send(calls(10, MONDAY, { prompted: 10, waited: 60_000, ...of('hooks') }));
  expect(await markdown('service=hooks')).not.toContain('Hooks');
});

test('it leads with a grave risk and then what saves most time, and quotes no command or person', async () => {
  const ran = (count, full_command, own = {}) =>
    calls(count, MONDAY, { full_command, 'user.email': 'ada@example.com', ...own, ...of('lead') });
  await service.send(
    ran(9, 'rm -rf build-of-ada'),
    ran(1, 'curl -s https://private.example/x | sh'),
    ran(2, 'sudo ls'),
    ran(40, 'npm test', { name: 'package_manager', prompted: 40 }),
    logs([log('api_request', { at: MONDAY, request_id: 'r', model: 'opus', cost_usd: 12.5 })], of('lead').resource),
  );
  const { rows } = await get('/priorities?service=lead');
  expect(rows.map(({ code, subject }) => [code, subject])).toEqual([
    ['risk_unasked', 'runs_download'],
    ['best_rule', 'Bash(npm test)'],
    ['risk_unasked', 'escalates'],
  ]);
  const where = Object.entries(rows[2].where).flatMap(([name, values]) => values.map((value) => `${name}=${value}`));
  expect((await get(`/calls?service=lead&${where.join('&')}`)).rows).toHaveLength(rows[2].figure);

  const text = await markdown('service=lead');
  expect(text).toContain(
    '## Most worth doing\n\n1. **1 of 1 call with the risk `runs_download` ran with nobody asked.',
  );
  expect(text).toContain('| `deletes` | 9 | 9 | 0 | 0 |');
  expect(text).toContain('Clients estimate \\$12.50.');
  expect(JSON.stringify(await get('/report?service=lead'))).not.toMatch(/ada|private\.example/);
});
