import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listener, mailServer } from '../reports/rig.ts';
import { toolscope } from '../support/command-line.ts';
import { recordingFile } from '../support/recordings.ts';
import { event, log, logs, run, tool, traces, wait } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { browser, click, expectText, figure, menu, panel, seriousFindings, settled } from './browser.ts';

const open = browser();
const at = Date.now() - 3_600_000;
const call = (n, values = {}) => [tool(n, { at, ...values }), wait(n, { at }), run(n, { at })];

test('with no data it shows the settings to paste, and notices the first record', async () => {
  const service = await serve();
  const page = await open(service.url);
  await page.getByText('Waiting for the first record').waitFor();
  await page.getByRole('checkbox', { name: 'Also send command text' }).click();
  await expect
    .poll(async () => JSON.parse(await page.locator('pre').innerText()).env)
    .toMatchObject({ OTEL_EXPORTER_OTLP_ENDPOINT: service.url, OTEL_LOG_TOOL_DETAILS: '1' });
  expect(await seriousFindings(page)).toEqual([]);

  await service.send(logs([log('user_prompt', { at })]));
  await page.getByText('No Bash calls have arrived yet').waitFor();
  await service.send(traces(call(1)));
  await expectText(figure(page, 'Time lost')).toBe('700 ms');
});

test('the overview refreshes without moving the reader', async () => {
  const service = await serve();
  await service.send(traces(call(1)));
  const page = await open(service.url, { viewport: { width: 1200, height: 500 } });
  await panel(page, 'Tools').getByRole('link', { name: 'Bash' }).focus();
  const where = () =>
    page.evaluate(() => [document.activeElement.textContent, document.activeElement.getBoundingClientRect().top]);
  const before = await where();
  await service.send(traces(call(2)));
  await expectText(figure(page, 'Calls')).toBe('2');
  await settled(page);
  expect(await where()).toEqual(before);
});

test('a banner names a full disk, an upgrade and a service that is down, and nothing then says that it waits', async () => {
  const service = await serve();
  const status = await service.get('/status');
  const fault = { cause: 'disk_full', message: 'The disk is full.' };
  const page = await open(`${service.url}/healthz`, { expected: /Failed to load resource/ });
  let json = {
    ...status,
    fault,
    findings: [{ code: fault.cause, level: 'problem', message: fault.message, fix: 'Free some.' }],
  };
  await page.route('**/api/v1/status', (route) => route.fulfill({ json }));
  await page.goto(service.url);
  await expectText(page.getByRole('alert')).toBe('The disk is full. Free some.');
  json = { ...status, upgrade_progress: 0.4 };
  await page.getByText('Upgrading stored calls: 40%').waitFor();

  await page.unrouteAll();
  await service.close();
  await expectText(page.getByRole('alert')).toContain('did not answer');
  expect(await page.locator('main').innerText()).not.toContain('Waiting');
});

test('a safety verdict shows a doubt, whatever the filter', async () => {
  const service = await serve();
  const touch = (n, path, values = {}) => [
    tool(n, { at, full_command: `touch ${path}`, bash_command_class: 'fs_mutation', bash_argv0: 'touch' }),
    wait(n, { at, ...values }),
  ];
  const approved = [1, 2, 3, 4, 5].flatMap((n) => touch(n, `file${n}`));
  await service.send(traces([...approved, ...touch(9, 'secret', { decision: 'reject', source: 'config' })]));
  const page = await open(`${service.url}/#/advice?decided_by=person&allow=Bash(touch *)`);
  await expectText(panel(page, 'With the ticked rules')).toContain('1 refused call would perhaps run');
  expect(await page.locator('.notice.good').count()).toBe(0);
});

test('a settings file is audited and saved whole, only its permissions are sent, and its outcome is told', async () => {
  const service = await serve();
  const on = (n, daysAgo) => {
    const time = { at: at - daysAgo * 86_400_000 };
    return [tool(n, { ...time, full_command: 'npm test' }), wait(n, time)];
  };
  await service.send(traces([...on(1, 10), ...on(2, 0)]));
  const page = await open(`${service.url}/#/advice?view=audit`);
  const sent = [];
  page.on('request', (request) => sent.push(request.postData()));
  const give = (text) =>
    page
      .locator('[type=file]')
      .setInputFiles({ name: 'settings.json', mimeType: 'application/json', buffer: Buffer.from(text) });
  await give('{"permissions": ');
  await expectText(page.getByRole('alert')).toContain('settings.json is not JSON');

  const env = { KEY: 'hunter2' };
  await give(`\uFEFF${JSON.stringify({ env, permissions: { allow: ['Bash(npm test)', 'Bash(npm test)'] } })}`);
  await expectText(panel(page, 'Findings')).toContain('dropped');
  expect(await seriousFindings(page)).toEqual([]);
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save the tidied file' }).click();
  const saved = JSON.parse(readFileSync(await (await download).path(), 'utf8'));
  expect(saved).toEqual({ env, permissions: { allow: ['Bash(npm test)'] } });

  await page.getByRole('tab', { name: 'Did it work?' }).click();
  await page.getByLabel('In force since').fill(new Date(at - 5 * 86_400_000).toISOString().slice(0, 10));
  await expectText(panel(page, 'Prompts per 100 calls')).toMatch(/Before\s+100\s.*Predicted\s+0\s.*After\s+100/s);
  await expectText(panel(page, 'Still asked')).toContain('Bash(npm test)');
  expect(sent.join()).not.toContain(env.KEY);
});

test('failing and partial deliveries read as such, and an alert says that it is clearing, or why it is unknown', async () => {
  const [{ url }, { port }] = [await listener(() => [500]), await mailServer({ authOptional: true })];
  const to = ['lead@example.com', 'nobody@example.com', 'nobody2@example.com'];
  let later = 0;
  const settings = {
    destinations: {
      hook: { webhook: { url, secret: 'hush' } },
      mail: { smtp: { host: '127.0.0.1', port, security: 'none', from: 'toolscope@example.com', to } },
    },
    alerts: {
      bypass: { preset: 'bypass_permissions', filters: { team: ['a'] }, destinations: ['hook', 'mail'] },
      unparsed: { preset: 'unparsed_share_jump' },
      busy: { measure: 'calls', above: 0, window: '1h' },
    },
  };
  const service = await serve(settings, { now: () => Date.now() + later });
  const now = { at: Date.now() - 600_000 };
  const decided = event('tool_decision', 1, {
    ...now,
    decision: 'accept',
    source: 'config',
    permission_mode: 'bypassPermissions',
  });
  await service.send(logs([decided], { 'team.id': 'a' }));
  await service.reporting.catchUp();
  const page = await open(`${service.url}/#/reports`);
  await expectText(panel(page, 'Alert messages')).toMatch(/Team: a.*hook: failing The server answered 500/s);
  await expectText(panel(page, 'Alert messages')).toMatch(/mail: partly delivered .*refused 2 of 3/);
  const { reason } = (await service.get('/alerts')).rows.find(({ state }) => state === 'unknown');
  await expectText(panel(page, 'Alerts')).toContain(reason);

  later = 3_600_000;
  await service.reporting.catchUp();
  await page.reload();
  await expectText(panel(page, 'Alerts')).toMatch(/busy\s+clearing/);
});

test('with nothing in the range, it offers all time', async () => {
  const service = await serve();
  await service.send(traces([tool(1, { at: at - 400 * 86_400_000 })]));
  const page = await open(service.url);
  await page.getByRole('link', { name: 'Show all time' }).click();
  await expectText(figure(page, 'Calls')).toBe('1');
});

test('markup in telemetry stays text, under a policy that would stop it anyway', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const command = `echo "${markup}" '</pre><script>alert(2)</script>'`;
  const [name, session] = [`${markup}/a?b#c%+`, 'javascript:alert(3)//?#'];
  const service = await serve();
  const spans = call(1, { full_command: command, bash_command_class: name, 'session.id': session });
  await service.send(traces([spans[0], wait(1, { at, 'session.id': session })], { 'team.id': markup }));

  const page = await open(service.url, { expected: /TrustedHTML/ });
  await panel(page, 'Classes').getByRole('link', { name: markup }).click();
  await expectText(page.locator('h1')).toContain(name);
  await click(panel(page, 'Calls').getByRole('link', { name: command }));
  await expectText(page.getByRole('dialog').locator('pre')).toBe(command);
  await click(page.getByRole('link', { name: 'See it in its session' }));
  await expectText(page.locator('.step[href]')).toContain(command);
  await settled(page);
  expect(await page.locator('main img, main script').count()).toBe(0);
  await expect(page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<b>'))).rejects.toThrow(
    'TrustedHTML',
  );
});

test('a character that would reorder a command is shown, not obeyed', async () => {
  const service = await serve();
  await service.send(traces(call(1, { full_command: 'echo \u202efr- mr\nls' })));
  const page = await open(`${service.url}/#/calls?call=toolu_1`);
  await expectText(page.getByRole('dialog').locator('pre')).toBe('echo \\u202efr- mr\nls');
  await expectText(page.locator('tbody code')).toBe('echo \\u202efr- mr\\nls');
});

test('what is unknown shows as unknown, and never as 0', async () => {
  const service = await serve();
  await service.send(traces([tool(1, { at })]));
  const page = await open(service.url);
  for (const label of ['Time lost', 'Prompt rate', 'Block rate', 'Failure rate']) {
    await expectText(figure(page, label)).toBe('unknown');
  }
  await expectText(panel(page, 'Classes').locator('tbody tr')).toMatch(/^\s*vcs\s+–\s+1(\s+–)+\s*$/);

  await menu(page).getByRole('link', { name: 'Audit' }).click();
  await settled(page);
  for (const label of ['Calls in bypass mode', 'Mode changes', 'Blocked calls', 'People with no managed settings']) {
    await expectText(page.getByRole('tab', { name: label })).toBe(`${label} unknown`);
  }
});

test('a prompt whose wait is unknown adds no 0 to the wait', async () => {
  const service = await serve();
  await service.send(logs([event('tool_decision', 1, { at, decision: 'accept', source: 'user_temporary' })]));
  const page = await open(service.url);
  await expectText(figure(page, 'Prompt rate')).toBe('100%');
  await expectText(figure(page, 'Time lost')).toBe('unknown');
  expect(await page.locator('.figure[href]', { hasText: 'Time lost' }).count()).toBe(0);
  await page.goto(`${service.url}/#/calls?sort=-wait_ms`);
  await expectText(page.locator('h2')).toBe('0 calls');
  await click(page.getByRole('link', { name: 'Show 1 call' }));
  await expectText(page.locator('h2')).toBe('1 call');
});

test('a filter offers "unknown" once, and Audit offers a team that has calls but no usage', async () => {
  const service = await serve();
  const classless = { at, bash_command_class: undefined, bash_argv0: undefined, full_command: undefined };
  await service.send(
    traces([tool(1, { at }), tool(2, classless)], { 'team.id': 'a' }),
    traces([tool(3, { ...classless, tool_name: 'Read' })], { 'team.id': 'b' }),
  );
  const page = await open(`${service.url}/#/calls`);
  await click(page.getByRole('button', { name: 'Filter' }));
  for (const dimension of ['bash_argv0', 'bash_command_class']) {
    await page.getByLabel('Filter by').selectOption(dimension);
    await click(page.getByRole('checkbox', { name: /^(unknown|none)$/ }));
    await settled(page);
    await expectText(page.locator('h2')).toBe('1 call');
  }
  await menu(page).getByRole('link', { name: 'Audit' }).click();
  await click(page.getByRole('button', { name: 'Filter' }));
  await click(page.getByRole('checkbox', { name: 'b', exact: true }));
  await expect.poll(() => page.url()).toContain('team=b');
});

test('risky calls whose decider is unknown are not said to have all been asked about', async () => {
  const service = await serve();
  const risky = { at, full_command: 'git push --force' };
  await service.send(traces([tool(1, risky), tool(2, risky), wait(2, { at })]));
  const page = await open(`${service.url}/#/risks`);
  await expectText(page.locator('.headline')).toBe('2 risky calls. Who decided is unknown for 1.');
  await expectText(panel(page, 'By risk').locator('td').nth(1)).toBe('–');
});

test("on one person's transcripts it shows nothing of teams, reports or the SDK, and finds no fault", async () => {
  const [db, HOME] = [scratch('toolscope.db'), scratch()];
  await toolscope(['import', '--db', db, recordingFile('sessions/every-tool-2.1.268', 'projects')], { env: { HOME } });
  const service = await serve({}, { store: { db } });
  const page = await open(`${service.url}/#/?from=all`);
  await expectText(figure(page, 'Time lost')).toBe('unknown');
  await expectText(figure(page, 'Block rate')).toBe('unknown');
  expect(await page.locator('body').innerText()).not.toMatch(/team|report|two computers|SDK/i);
  await menu(page).getByRole('link', { name: 'Status', exact: true }).click();
  await expectText(panel(page, 'Findings').locator('li')).toMatch(/^note All calls come from transcripts/);
  await settled(page);
  expect(await page.locator('main').innerText()).not.toContain('OTEL_');
});

test("a version whose transcripts name only who refused has no prompt rate, and no warning is in the API's words", async () => {
  const [db, HOME] = [scratch('toolscope.db'), scratch()];
  const folders = ['every-tool-2.1.268', 'auto-2.1.358', 'hooks-2.1.358', 'powershell-2.1.358'].map((name) =>
    recordingFile(`sessions/${name}`, 'projects'),
  );
  await toolscope(['import', '--db', db, ...folders], { env: { HOME } });
  const service = await serve({}, { store: { db } });
  const range = 'from=2026-12-01&to=2027-01-01';
  expect((await service.get(`/bash/classes?${range}&compare=previous`)).warnings).toHaveLength(2);
  const page = await open(`${service.url}/#/?${range}`);
  expect(await panel(page, 'Client versions').innerText()).toMatch(/2\.1\.268\s+10\s+– \(\d+%\)/);
  expect(await panel(page, 'Client versions').innerText()).toMatch(/2\.1\.358\s+\d+\s+\d+% \(–\)/);
  expect(await page.locator('.notice.warn').allInnerTexts()).toEqual([]);

  await page.goto(`${service.url}/#/advice?${range}&allow=Bash(npm run build *)`);
  await expectText(page.locator('.refused')).toMatch(/npm run build\s+by classifier, with no verdict/);
});

test('a new class has one colour everywhere, whatever its rank', async () => {
  const service = await serve();
  const fresh = call(1, { bash_command_class: 'quantum' });
  await service.send(traces(fresh, { 'team.id': 'a' }), traces([...call(2), ...call(3)], { 'team.id': 'b' }));
  const page = await open(service.url);
  const colours = new Set();
  for (const address of ['', '?team=a', 'classes/quantum']) {
    await page.goto(`${service.url}/#/${address}`);
    await settled(page);
    const swatches = page.locator(':is(.coloured-name, .legend a):has-text("quantum") .swatch');
    for (const swatch of await swatches.all()) colours.add(await swatch.evaluate((each) => each.style.background));
  }
  expect([...colours]).toEqual([expect.stringMatching(/^oklch/)]);
});

test('it shows that it is loading, says why an answer failed, and tries again', async () => {
  const service = await serve();
  await service.send(traces(call(1)));
  const page = await open(`${service.url}/#/status`, { expected: /Failed to load resource/ });
  const held = [];
  await page.route('**/api/v1/sessions?*', (route) => held.push(route), { times: 1 });
  await menu(page).getByRole('link', { name: 'Sessions' }).click();
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  await expect.poll(() => held.length).toBe(1);
  await held[0].abort();
  await expectText(page.getByRole('alert')).toContain('did not answer');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expectText(page.locator('tbody')).toContain('700 ms');

  for (const [address, words] of [
    ['?from=soon', '"soon" is not a time'],
    ['sessions/none', 'no session "none"'],
    ['nowhere', 'no such page'],
    ['?tool_name=Edit', 'No Bash calls'],
  ]) {
    await page.goto(`${service.url}/#/${address}`);
    await expectText(page.locator('main')).toContain(words);
  }
});

async function guarded() {
  const service = await serve({
    read_token: ['everything'],
    limited_tokens: [
      { token: 'one-team', filter: { team: 'a' } },
      { token: 'misspelt', filter: { team: 'aa' } },
      { token: 'only-sums', aggregates_only: true, min_people: 1 },
    ],
  });
  // An aggregates token sees only days that have ended.
  const earlier = (n) => call(n, { at: at - 2 * 86_400_000, 'user.email': `${n}@example.com` }).slice(0, 1);
  await service.send(traces(earlier(1), { 'team.id': 'a' }), traces(earlier(2), { 'team.id': 'b' }));
  const page = await open(service.url, { expected: /status of 401/ });
  const give = async (token) => {
    await page.getByLabel('Read token').fill(token);
    await page.keyboard.press('Enter');
  };
  return { page, give, url: service.url };
}

test('it asks for the read token, keeps it over a reload, and forgets it when told', async () => {
  const { page, give } = await guarded();
  await give('wrong');
  await expectText(page.getByRole('alert')).toContain('not one of this service');
  expect(await seriousFindings(page)).toEqual([]);
  await give(' everything ');
  await expectText(figure(page, 'Calls')).toBe('2');
  await page.reload();
  await expectText(figure(page, 'Calls')).toBe('2');
  expect(page.url()).not.toContain('everything');
  await click(page.getByRole('button', { name: 'Forget the token' }));
  await page.getByLabel('Read token').waitFor();
});

test('a token that is limited to a team says so, and has no reports', async () => {
  const { page, give, url } = await guarded();
  await give('one-team');
  await expectText(figure(page, 'Calls')).toBe('1');
  await page.getByText('Your token sees only team a').waitFor();
  await settled(page);
  expect(await menu(page).innerText()).not.toContain('Reports');
  await page.goto(`${url}/#/?team=b`);
  await page.getByText('outside what you may read').waitFor();
  await settled(page);
  expect(await page.getByRole('link', { name: 'Show all time' }).count()).toBe(0);
});

test('a token for a misspelt team is told so', async () => {
  const { page, give } = await guarded();
  await give('misspelt');
  await page.getByText('This token sees nothing').waitFor();
});

test('a token for aggregates is offered nothing that it would be refused', async () => {
  const { page, give, url } = await guarded();
  await give('only-sums');
  await expectText(figure(page, 'Calls')).toBe('2');
  await expectText(menu(page)).toMatch(/^\s*Overview\s+Status\s*\d*$/);
  for (const address of ['', 'classes/vcs', 'risks', 'failures', 'usage', 'status', 'calls']) {
    await page.goto(`${url}/#/${address}`);
    await settled(page);
    expect(await page.locator('a[href^="#/calls"]').count(), address).toBe(0);
    if (address === 'status') expect(await page.locator('main').innerText()).toContain('were not checked');
  }
  await page.getByText('Your token may not read this page').waitFor();
});
