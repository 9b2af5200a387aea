import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatCount, formatDuration } from '../../src/insights/rows/in-words.ts';
import { settingsOf } from '../../src/permissions/proposals/settings-of.ts';
import { demoConfig, startDemo } from '../../src/service/start-demo.ts';
import { clientOf } from '../support/client.ts';
import { scratch } from '../support/scratch.ts';
import { browser, click, expectText, figure, menu, panel, seriousFindings, settled } from './browser.ts';
import { follow, linksToCalls } from './links.ts';

// The traffic follows from the time, so a fixed clock gives the same pages on every day.
const NOW = Date.UTC(2026, 10, 13, 18);
const open = browser(NOW);
const cleanUps = [];
let demo: ReturnType<typeof clientOf>;

beforeAll(async () => {
  const folder = scratch('', (cleanUp) => cleanUps.push(cleanUp));
  const service = await startDemo(demoConfig(folder, { http_port: 0, grpc_port: 0 }), 4000, () => NOW);
  cleanUps.push(service.close);
  await service.reporting.catchUp();
  demo = clientOf(service.httpPort, service.grpcPort);
});
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

test('from the overview to a class, a call and its session, and back', async () => {
  const { total, rows } = await demo.get('/bash/classes?from=90d&sort=-lost_ms');
  const name = rows[0].bash_command_class;
  const page = await open(`${demo.url}/#/?from=90d`);
  await expectText(figure(page, 'Time lost')).toBe(formatDuration(total.lost_ms));
  await page.getByText('Generated traffic').waitFor();

  await panel(page, 'Where the time goes').getByRole('link').first().click();
  await expectText(page.locator('h1')).toContain(name);
  await expectText(figure(page, 'Calls')).toBe(formatCount(rows[0].calls));

  const [call] = (await demo.get(`/calls?bash_command_class=${name}&environment=local&limit=1`)).rows;
  await click(panel(page, 'Calls').locator('tbody a').first());
  await expectText(page.getByRole('dialog')).toContain(call.tool_use_id);
  expect(await seriousFindings(page)).toEqual([]);

  await click(page.getByRole('link', { name: 'See it in its session' }));
  await expectText(page.locator('main')).toContain(call.session_id);
  await expectText(page.locator('.step[aria-current="true"]')).toContain(call.command ?? call.bash_argv0);

  await page.goBack();
  await expectText(page.getByRole('dialog')).toContain(call.tool_use_id);
  await page.goBack();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await page.goBack();
  await expectText(page.locator('h1')).toBe('Overview');
});

test('each rate of the overview leads to exactly its calls', async () => {
  const { total } = await demo.get('/bash/classes?from=90d');
  const page = await open(`${demo.url}/#/?from=90d`);
  const hrefOf = (label) => figure(page, label).locator('..').getAttribute('href');
  const titles = [];
  for (const href of await Promise.all(['Prompt rate', 'Block rate', 'Failure rate'].map(hrefOf))) {
    titles.push((await follow(page, href)).title);
  }
  expect(titles).toEqual([total.prompts, total.blocked, total.failed]);
});

test.each([
  '?chart=calls',
  'classes/shell_builtin?chart=prompts',
  'risks',
  'failures',
  'usage',
  'advice',
  'audit?view=blocks',
  'computers',
])('every linked figure of #/%s leads to its calls', async (address) => {
  const page = await open(`${demo.url}/#/${address}`, { timezoneId: 'America/Los_Angeles' });
  const links = await linksToCalls(page);
  expect(links.length).toBeGreaterThan(1);

  // Each link is put to the API, which is quick; the first of each column or panel is also opened.
  for (const { href, place, count, isEmptyColumn } of links) {
    const query = href.split('?')[1];
    const range = query.includes('from=') ? '' : '&from=30d';
    const { rows } = await demo.get(`/calls?${query}${range}&limit=${(count ?? 0) + 1}`);
    if (count !== undefined) expect.soft(rows.length, `${place} ${href}`).toBe(count);
    else if (!isEmptyColumn) expect.soft(rows.length, `${place} ${href}`).toBe(1);
  }
  const counted = links.filter(({ count }) => count);
  for (const { href, count } of counted.filter((link) => link === counted.find(({ place }) => place === link.place))) {
    expect(await follow(page, href), href).toEqual({ title: count, rows: Math.min(count, 50) });
  }
});

test('a link shows the same calls in every zone, and a copied one keeps its range and zone', async () => {
  const titleIn = async (timezoneId, url) => {
    const page = await open(url, { timezoneId });
    const rows = await page.locator('.panel').innerText();
    expect(rows).toMatch(/\d calls\s+Time lost/);
    return { page, rows };
  };
  const dated = `${demo.url}/#/calls?from=2026-11-09&to=2026-11-10`;
  const tokyo = await titleIn('Asia/Tokyo', dated);
  expect((await titleIn('America/Los_Angeles', dated)).rows).toBe(tokyo.rows);
  await tokyo.page.getByRole('button', { name: 'Nov 9, 2026' }).waitFor();

  const { page, rows } = await titleIn('America/Los_Angeles', `${demo.url}/#/calls?from=7d`);
  await page.getByRole('button', { name: 'Link' }).click();
  await page.getByRole('button', { name: 'Copied' }).waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toContain('from=2026-11-06T18');
  const there = await titleIn('Asia/Tokyo', link);
  expect(there.rows).toBe(rows);
  await there.page.getByText('Times in America/Los_Angeles').waitFor();
});

test('a slip in a year is named, or answered', async () => {
  const page = await open(`${demo.url}/#/?from=0026-11-01`, { expected: /400/ });
  await expectText(page.getByRole('alert')).toContain('check the year');
  await page.goto(`${demo.url}/#/?from=2026-11-01&to=9999-12-31`);
  await expectText(figure(page, 'Calls')).toBe(
    formatCount((await demo.get('/bash/classes?from=2026-11-01')).total.calls),
  );
});

test('a column of a chart leads to the calls of its local day, by keyboard too', async () => {
  const page = await open(`${demo.url}/#/?from=90d&chart=calls`, { timezoneId: 'Asia/Kolkata' });
  const columns = page.locator('.chart-column');
  const labels = await columns.evaluateAll((all) => all.map((each) => each.ariaLabel));
  const counts = labels.map((label) => Number(label.split(': ')[1]));
  const { rows } = await demo.get('/stats?tool_name=Bash&environment=local&interval=day&tz=Asia/Kolkata');
  expect(counts.filter(Boolean)).toEqual(rows.map(({ calls }) => calls));

  const busiest = counts.indexOf(Math.max(...counts));
  await columns.nth(busiest - 1).focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await expectText(page.locator('h2').first()).toBe(`${counts[busiest]} calls`);
});

test('a filter, a range and a sort order survive a reload, and the filter follows to other pages', async () => {
  const { total, rows } = await demo.get('/bash/classes?from=90d&team=search&sort=-calls');
  const page = await open(demo.url);
  await page.getByRole('link', { name: '90d' }).click();
  await click(page.getByRole('button', { name: 'Filter' }));
  await click(page.getByRole('checkbox', { name: 'search' }));
  await page.keyboard.press('Escape');
  await click(panel(page, 'Classes').getByRole('link', { name: 'Calls', exact: true }));

  await page.reload();
  await expectText(figure(page, 'Calls')).toBe(formatCount(total.calls));
  await expectText(panel(page, 'Classes').locator('tbody td').nth(2)).toBe(formatCount(rows[0].calls));

  await click(menu(page).getByRole('link', { name: 'Usage' }));
  await expectText(figure(page, 'Requests')).toBe(formatCount((await demo.get('/usage?team=search')).total.requests));
  await click(page.getByRole('link', { name: 'Remove the filter Team' }));
  await expectText(figure(page, 'Requests')).toBe(formatCount((await demo.get('/usage')).total.requests));
});

test('a custom range includes its last day', async () => {
  const day = (ago) => new Date(NOW - ago * 86_400_000).toISOString().slice(0, 10);
  const page = await open(demo.url, { timezoneId: 'UTC' });
  await page.getByRole('button', { name: 'Custom' }).click();
  await page.getByLabel('First day').fill(day(20));
  await page.getByLabel('Last day').fill(day(10));
  await page.getByRole('button', { name: 'Apply' }).click();
  const { total } = await demo.get(`/bash/classes?from=${day(20)}&to=${day(9)}`);
  await expectText(figure(page, 'Calls')).toBe(formatCount(total.calls));
});

async function csvFrom(page, name) {
  const download = page.waitForEvent('download');
  await click(page.getByRole('button', { name: `Export ${name} as CSV` }));
  const text = readFileSync(await (await download).path(), 'utf8');
  expect(text[0]).toBe('\uFEFF');
  return parse(text, { columns: true, bom: true });
}

test('a CSV has the order on screen, and no total of no values', async () => {
  const page = await open(`${demo.url}/#/?sort_bash_command_class=name`);
  await panel(page, 'Classes').getByRole('button', { name: 'Show all' }).click();
  await page.getByRole('button', { name: 'Show fewer' }).waitFor();
  const shown = await panel(page, 'Classes').locator('td:first-child').allInnerTexts();
  const rows = await csvFrom(page, 'classes');
  expect(rows.map((row) => row.bash_command_class)).toEqual(shown.map((name) => name.trim()));

  const text = await (await fetch(`${demo.url}/api/v1/stats?decided_by=config&format=csv`)).arrayBuffer();
  const [row] = parse(Buffer.from(text), { columns: true });
  expect([Object.keys(row)[0], row['prompt_wait_ms.total']]).toEqual(['calls', '']);
});

test('ticks outlast another page and another range, and are what the CSV has', async () => {
  const [first, second, ...rest] = (await demo.get('/advice?from=90d')).rows.map(({ rule }) => rule);
  const page = await open(`${demo.url}/#/advice?from=90d`);
  await page.getByRole('checkbox', { name: first, exact: true }).click();
  await click(page.getByRole('link', { name: '7d' }));
  for (const _ of ['on', 'off']) await click(panel(page, 'Not proven').getByRole('checkbox').first());
  await click(page.getByRole('link', { name: '90d' }));
  for (const name of ['Usage', 'Advice']) await click(menu(page).getByRole('link', { name }));
  expect((await csvFrom(page, 'ticked rules')).map(({ rule }) => rule)).toEqual([second, ...rest]);
});

test('the search and the menus keep the keyboard in its place', async () => {
  const page = await open(`${demo.url}/#/calls?team=search`);
  const search = page.getByRole('searchbox');
  await search.fill('git');
  await search.press('Enter');
  await expect.poll(() => page.url()).toContain('search=git');
  await settled(page);
  expect(await page.locator(':focus').getAttribute('type')).toBe('search');
  await search.fill('');
  await expect.poll(() => page.url()).not.toContain('search=git');
  await settled(page);

  await page.getByRole('link', { name: 'Remove the filter Team' }).press('Enter');
  await expectText(page.locator(':focus')).toContain('Filter');

  await page.getByRole('button', { name: 'Custom' }).click();
  await page.getByRole('button', { name: 'Apply' }).press('Tab');
  await page.locator('.menu-sheet').waitFor({ state: 'detached' });
});

test("the audit's tabs follow the arrow keys, and drop the search", async () => {
  const { total } = await demo.get('/stats?from=30d&environment=local');
  const page = await open(`${demo.url}/#/audit?search=git`);
  await page.getByRole('tab', { selected: true }).press('ArrowRight');
  await expectText(page.locator('[aria-selected="true"]:focus')).toBe(`Blocked calls ${total.blocked}`);
  await settled(page);
  expect(await page.getByRole('searchbox').inputValue()).toBe('');
});

test('reports show their filter and follow that of the page, which says what it cannot apply', async () => {
  const page = await open(`${demo.url}/#/reports?team=payments&user=ann`);
  await expectText(panel(page, 'Reports')).toContain('Team: payments');
  expect(await panel(page, 'Reports').innerText()).not.toContain('weekly');
  await expectText(page.locator('.chips .idle')).toMatch(/ann\s+does not apply here/);
});

test('ticked rules are simulated and copied, and a refused call that would run is named', async () => {
  const advice = await demo.get('/advice?from=90d&limit=25');
  const page = await open(`${demo.url}/#/advice?from=90d`);
  const effect = panel(page, 'With the ticked rules');
  const copied = async () => {
    await click(effect.getByRole('button', { name: 'Copy' }));
    await effect.getByRole('button', { name: 'Copied' }).waitFor();
    return JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  };
  await expectText(effect).toContain(`${formatDuration(advice.removed.lost_ms)} saved`);
  expect(await copied()).toEqual(advice.settings);
  expect((await effect.locator('pre').boundingBox()).height).toBeLessThanOrEqual(300);

  const [{ rule: dropped }, ...kept] = advice.rows;
  const denied = advice.deny_candidates.map(({ rule }) => rule);
  const risky = advice.unproven.find(({ rule, rejections }) => rejections > 0 && !denied.includes(rule));
  await page.getByRole('checkbox', { name: dropped, exact: true }).click();
  await click(panel(page, 'Not proven').getByRole('button', { name: 'Show all' }));
  await page.getByRole('checkbox', { name: risky.rule, exact: true }).click();
  expect(await panel(page, 'Not proven').getByRole('checkbox', { name: denied[0], exact: true }).count()).toBe(0);
  await expectText(effect).toMatch(/refused calls? would now run\./);
  await expectText(effect.locator('.refused')).toContain(risky.refused_examples[0].command.split('/').at(-1));
  await page.reload();
  expect(await copied()).toEqual(settingsOf([...kept, risky]));
});

test('a link cannot slip a rule into the settings', async () => {
  const [first] = (await demo.get('/advice?from=90d')).rows;
  const { rule } = first;
  const page = await open(`${demo.url}/#/advice?${new URLSearchParams({ from: '90d', allow: `${rule}\nBash(*)` })}`);
  const settings = panel(page, 'With the ticked rules').locator('pre');
  expect(JSON.parse(await settings.innerText())).toEqual(settingsOf([first]));
});

test('a command has room on a laptop, and no table of the overview or of calls is cut off', async () => {
  const page = await open(demo.url, { viewport: { width: 1280, height: 800 } });
  for (const address of ['', 'calls']) {
    await page.goto(`${demo.url}/#/${address}`);
    await settled(page);
    const cut = (all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.ariaLabel);
    expect(await page.locator('.table').evaluateAll(cut)).toEqual([]);
  }
  expect((await page.locator('td.wide').first().boundingBox()).width).toBeGreaterThan(400);
});

test('a table exports all its rows as CSV, and a list has further pages', async () => {
  const { total } = await demo.get('/stats?from=90d&decision=reject');
  const page = await open(`${demo.url}/#/calls?from=90d&decision=reject`);
  await page.getByRole('link', { name: 'Next page' }).click();
  await page.getByRole('link', { name: 'First page' }).waitFor();
  const rows = await csvFrom(page, 'calls');
  expect(rows.map(({ decision }) => decision)).toEqual(Array(total.calls).fill('reject'));
});

test('the first tab stop skips the menu, and the theme is remembered', async () => {
  const page = await open(demo.url, { colorScheme: 'light' });
  for (const key of ['Tab', 'Enter', 'Tab']) await page.keyboard.press(key);
  await expectText(page.locator(':focus')).toContain('Filter');

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.getByRole('button', { name: 'Theme: system' }).click();
  await page.getByRole('button', { name: 'Theme: light' }).click();
  await page.reload();
  await page.getByRole('button', { name: 'Theme: dark' }).waitFor();
  expect(await background()).not.toBe(light);
});

/** Each page, and something on it that shows that it is full. */
async function pages() {
  const [{ session_id }] = (await demo.get('/sessions?agent=subagent')).rows;
  const { id } = (await demo.get('/reports?schedule=payments')).rows[0];
  return {
    '': '.priorities li',
    risks: '[aria-label="By risk"] tbody',
    failures: '.entries li',
    'advice?view=outcome': '.file',
    'classes/shell_builtin': '[aria-label="What runs inside"] tbody',
    advice: '.effect',
    calls: 'tbody',
    sessions: 'tbody',
    [`sessions/${session_id}`]: '.subagent .step',
    usage: '.chart-stack span',
    audit: '[aria-label="Calls"] tbody',
    'audit?view=changes': 'tbody',
    'audit?view=blocks': '[aria-label="Calls"] tbody',
    'audit?view=unmanaged': 'tbody',
    computers: '.side',
    reports: '.panel:has-text("Alerts") .badge:text("firing")',
    [`reports/${id}`]: '.badge:has-text("delivered")',
    status: 'tbody',
  };
}

test.each([
  ['light', 1440],
  ['dark', 360],
])('every page is full, fits, and has no serious axe finding: %s, %i wide', async (colorScheme, width) => {
  const page = await open(`${demo.url}/#/status`, { colorScheme, viewport: { width, height: 900 } });
  for (const [address, content] of Object.entries(await pages())) {
    await page.goto(`${demo.url}/#/${address}`);
    await settled(page);
    expect.soft(await page.locator(content).count(), address).toBeGreaterThan(0);
    expect.soft(await page.getByRole('alert').allInnerTexts(), address).toEqual([]);
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(width);
    expect.soft(await seriousFindings(page), address).toEqual([]);
  }
});
