import { expect, test } from 'vitest';
import { event, logs, run, tool, traces, wait } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { browser, expectText, figure, menu, panel, seriousFindings, settled } from './browser.ts';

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

  await service.send(traces(call(1)));
  await expectText(figure(page, 'Time lost')).toBe('700 ms');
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
  await panel(page, 'Calls').getByRole('link', { name: command }).click();
  await expectText(page.getByRole('dialog').locator('pre')).toBe(command);
  await page.getByRole('link', { name: 'See it in its session' }).click();
  await expectText(page.locator('.step[href]')).toContain(command);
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
  for (const label of ['Calls in bypass mode', 'Mode changes', 'Blocked calls', 'People with no managed settings']) {
    await expectText(figure(page, label)).toBe('unknown');
  }
});

test('a prompt whose wait is unknown adds no 0 to the wait', async () => {
  const service = await serve();
  await service.send(logs([event('tool_decision', 1, { at, decision: 'accept', source: 'user_temporary' })]));
  const page = await open(service.url);
  await expectText(figure(page, 'Prompt rate')).toBe('100%');
  await expectText(figure(page, 'Time lost')).toBe('unknown');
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
  const held = new Promise((resolve) => page.route('**/api/v1/sessions?*', resolve, { times: 1 }));
  await menu(page).getByRole('link', { name: 'Sessions' }).click();
  await page.getByRole('status', { name: 'Loading' }).waitFor();
  await (await held).abort();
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
      { token: 'only-sums', aggregates_only: true },
    ],
  });
  await service.send(traces(call(1), { 'team.id': 'a' }), traces(call(2), { 'team.id': 'b' }));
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
  await expectText(page.getByRole('alert')).toContain('refused');
  expect(await seriousFindings(page)).toEqual([]);
  await give(' everything ');
  await expectText(figure(page, 'Calls')).toBe('2');
  await page.reload();
  await expectText(figure(page, 'Calls')).toBe('2');
  expect(page.url()).not.toContain('everything');
  await page.getByRole('button', { name: 'Forget the token' }).click();
  await page.getByLabel('Read token').waitFor();
});

test('a token that is limited to a team says so, and has no reports', async () => {
  const { page, give } = await guarded();
  await give('one-team');
  await expectText(figure(page, 'Calls')).toBe('1');
  await page.getByText('Your token sees only team a').waitFor();
  expect(await menu(page).innerText()).not.toContain('Reports');
});

test('a token for aggregates is offered nothing that it would be refused', async () => {
  const { page, give, url } = await guarded();
  await give('only-sums');
  await expectText(figure(page, 'Calls')).toBe('2');
  await expectText(menu(page)).toMatch(/^\s*Overview\s+Usage\s+Status\s*\d*$/);
  for (const address of ['', 'classes/vcs', 'usage', 'status', 'calls']) {
    await page.goto(`${url}/#/${address}`);
    await settled(page);
    expect(await page.locator('a[href^="#/calls"]').count(), address).toBe(0);
  }
  await page.getByText('Your token may not read this page').waitFor();
});
