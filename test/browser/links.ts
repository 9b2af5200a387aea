import type { Page } from 'playwright-core';
import { settled } from './browser.ts';

/** The columns and figures whose number is a count of calls. */
const COUNTS = ['Calls', 'Prompts', 'Ran unasked', 'Refused', 'Calls in the sandbox', 'Calls on the client'];

/** Every link on the page that leads to calls, with the count that it shows. A time or a rate shows none. */
export function linksToCalls(page: Page) {
  return page.locator('main a[href^="#/calls"]').evaluateAll(
    (links: HTMLAnchorElement[], counts) =>
      links.map((link) => {
        const cell = link.closest('td');
        const header = cell?.closest('table').querySelectorAll('th')[cell.cellIndex];
        const label = (header ?? link.querySelector('.figure-label'))?.textContent;
        const text = (link.querySelector(':scope > b') ?? link).textContent;
        const [, shown] =
          (counts.includes(label) && /^([\d,]+)$/.exec(text)) ||
          /^[\w ]*?([\d,]+) calls?(?:$|median)/.exec(link.textContent) ||
          (link.matches('.bars a') && (/of ([\d,]+) rejected/.exec(link.textContent) ?? /^([\d,]+)$/.exec(text))) ||
          /: ([\d,]+)$/.exec(link.ariaLabel ?? '') ||
          [];
        const place = `${link.closest('.panel')?.querySelector('h2')?.textContent} / ${label}`;
        const isEmptyColumn = link.matches('.chart-column') && !/: .*[1-9]/.test(link.ariaLabel);
        return {
          href: link.getAttribute('href'),
          place,
          isEmptyColumn,
          count: shown && Number(shown.replaceAll(',', '')),
        };
      }),
    COUNTS,
  );
}

/** Opens an address, and gives the count in its title, if it has one, and the rows of its first page. */
export async function follow(page: Page, href: string) {
  await page.evaluate((hash) => {
    location.hash = hash;
  }, href);
  await settled(page);
  return page.evaluate(() => {
    const [, title] = /^([\d,]+) calls?$/.exec(document.querySelector('h2').textContent) ?? [];
    return { title: title && Number(title.replaceAll(',', '')), rows: document.querySelectorAll('tbody tr').length };
  });
}
