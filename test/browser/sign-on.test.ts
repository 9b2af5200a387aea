import { afterEach, expect, test } from 'vitest';
import { company, FORGERIES } from '../support/sign-on.ts';
import { browser, click, expectText, menu, seriousFindings, settled } from './browser.ts';

const acme = company();
const open = browser();
afterEach(() => void Object.assign(acme, { forged: {}, later: 0 }));

const signInButton = (page) => page.getByRole('button', { name: /^Sign in/ });

async function signIn(login, beforeLogin = async (_) => {}) {
  const page = await open(`${acme.site}/#/calls`, { expected: /40[134]/, origins: [acme.issuer] });
  await signInButton(page).click();
  await page.getByLabel('Login').fill(login);
  await beforeLogin(page);
  await page.getByRole('button', { name: 'Go on' }).click();
  return page;
}

test('a person signs in, lands on their page with their own calls, and signs out', async () => {
  const page = await signIn('ann');
  await expectText(page.locator('main')).toContain('git push ann');
  await settled(page);
  expect([page.url(), await page.locator('main').innerText()]).toEqual([
    `${acme.site}/#/calls`,
    expect.not.stringContaining('push bob'),
  ]);
  expect(await page.evaluate('document.cookie')).toBe('');
  await click(page.getByRole('button', { name: 'Sign out' }));
  await signInButton(page).waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  expect(await page.evaluate('fetch("api/v1/calls").then(({ status }) => status)')).toBe(401);
});

test('when a session has ended, the next page asks to sign in', async () => {
  const page = await signIn('sam');
  await expectText(page.locator('main')).toContain('git push cat');
  await settled(page);
  acme.later = 9 * 3_600_000;
  await menu(page).getByRole('link', { name: 'Sessions' }).click();
  await expectText(page.locator('h1')).toBe('Sign in to toolscope');
});

test('a token still opens the dashboard', async () => {
  const page = await open(`${acme.site}/#/calls`, { expected: /401/ });
  for (const [token, text] of [
    ['al', 'not one of this service'],
    ['all', 'git push cat'],
  ]) {
    await page.getByLabel('Read token').fill(token);
    await page.getByRole('button', { name: 'Open the dashboard' }).click();
    await expectText(page.locator('main')).toContain(text);
  }
});

async function expectRefused(page, reason) {
  await expectText(page.locator('body')).toContain(reason);
  await page.goto(acme.site);
  await expectText(page.locator('h1')).toBe('Sign in to toolscope');
}

test('someone whom no grant fits is told so', async () => expectRefused(await signIn('eve'), 'not been given access'));

test.for(FORGERIES)('a token with a wrong %s signs nobody in', async ([, forged, reason]) => {
  acme.forged = forged;
  await expectRefused(await signIn('sam'), reason);
});

test('nor does the state of another sign-in', async () => {
  const beginAnother = async (page) => (await page.context().newPage()).goto(`${acme.site}/auth/sign-in`);
  await expectRefused(await signIn('sam', beginAnother), '"state"');
});
