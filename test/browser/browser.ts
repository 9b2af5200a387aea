import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

// Each window would load two pages for its address bar, and draw through an emulated GPU. This list replaces Playwright's.
const DISABLED = 'WebUIOmniboxPopup,WebUIOmniboxAimPopup,MediaRouter,PaintHolding,HttpsUpgrades,LensOverlay';
const ARGUMENTS = ['--disable-gpu', '--disable-software-rasterizer', `--disable-features=${DISABLED}`];

function findChromium(): string {
  const names = process.env.CHROMIUM ? [process.env.CHROMIUM] : ['chromium', 'chromium-browser', 'google-chrome'];
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const found = names.flatMap((name) => [name, ...folders.map((folder) => join(folder, name))]).find(existsSync);
  if (!found) throw new Error('The browser tests need Chromium: put it on PATH, or name it in CHROMIUM.');
  return found;
}

/** Runs in the page. It waits while an answer is on its way, a new address is unseen, or a part says that it loads. */
function watchWaiting() {
  let [inFlight, seen] = [0, location.hash];
  const counted = (plain) =>
    function (...given) {
      inFlight++;
      return plain.apply(this, given).finally(() => inFlight--);
    };
  globalThis.fetch = counted(fetch);
  Response.prototype.json = counted(Response.prototype.json);
  addEventListener('hashchange', () => {
    seen = location.hash;
  });
  globalThis.isWaiting = () => inFlight > 0 || seen !== location.hash || !!document.querySelector('[aria-busy="true"]');
}

/**
 * One Chromium for the tests of a file. Returns a function that opens a page and lets it settle, and fails the test if
 * that page throws, logs an error other than those in `expected`, or asks anything of an origin other than its own and
 * `origins`.
 */
export function browser(now = undefined) {
  let running: Browser;
  beforeAll(async () => {
    running = await chromium.launch({ executablePath: findChromium(), args: ARGUMENTS });
  });
  afterAll(() => running?.close());

  return async (url: string, { expected = /^$/, origins = [], ...options } = {}) => {
    const permissions = ['clipboard-read', 'clipboard-write'];
    const viewport = { width: 1440, height: 900 };
    const context = await running.newContext({ viewport, permissions, reducedMotion: 'reduce', ...options });
    const page = await context.newPage();
    await page.addInitScript(watchWaiting);
    if (now) await page.clock.setFixedTime(now);
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (each) => each.type() === 'error' && !expected.test(each.text()) && faults.push(each.text()));
    page.on(
      'request',
      (each) => ![new URL(url).origin, ...origins].includes(new URL(each.url()).origin) && faults.push(each.url()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    await settled(page);
    return page;
  };
}

/**
 * Waits until the page has had nothing to wait for during three frames. Preact starts a request in a task after the
 * frame that follows a render, so each step waits for both.
 */
export const settled = (page: Page) =>
  page.evaluate(async () => {
    for (let quiet = 0; quiet < 3; quiet = globalThis.isWaiting() ? 0 : quiet + 1) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
  });

/** Clicks once the page has settled: an answer that moves the target between press and release loses the click. */
export async function click(target: Locator) {
  await settled(target.page());
  await target.click();
}

export async function seriousFindings(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  await settled(page);
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ preload: false, resultTypes: ["violations"] })',
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
}

export const panel = (page: Page, title: string) =>
  page.locator('.panel', { has: page.getByRole('heading', { name: title, exact: true }) });
export const figure = (page: Page, label: string) =>
  page.locator('.figure', { has: page.getByText(label, { exact: true }) }).locator('> b');
export const menu = (page: Page) => page.getByRole('navigation', { name: 'Pages', exact: true });
export const expectText = (locator) => expect.poll(() => locator.innerText());
