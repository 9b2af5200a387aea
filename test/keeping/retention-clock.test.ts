import { expect, test } from 'vitest';
import { advance } from '../../src/store/retention-clock.ts';
import { DAY, HOUR } from '../../src/store/tallies/time-buckets.ts';
import { log, logs, tool, traces } from '../support/records.ts';
import { serve } from '../support/serve.ts';

/** How far retention's time is ahead of the right one, after the system's was off by each of `errors` for an hour. */
function aheadAfter(errors: number[]) {
  let clock = { time: 0, jump: null };
  for (const [hour, error] of errors.entries()) clock = advance(clock, (hour + 1) * HOUR + error, HOUR);
  return clock.time - errors.length * HOUR;
}
const hours = (count, error) => Array(count).fill(error);

test('a jump is followed only after it has held', () => {
  expect(aheadAfter(hours(13 * 24, 365 * DAY))).toBe(0);
  expect(aheadAfter([...hours(200, 365 * DAY), 0, ...hours(200, 365 * DAY)])).toBe(0);
  expect(aheadAfter([...hours(3, -20_000 * DAY), 0])).toBe(0);
  expect(aheadAfter(hours(8, 2.5 * DAY))).toBe(2.5 * DAY);
  expect(aheadAfter([...hours(5, 2.5 * DAY), ...hours(50, 365 * DAY)])).toBe(2.5 * DAY);
});

test.for([{}, { retain_calls_days: 30 }])('starts with the year set wrong prune nothing (after %j)', async (before) => {
  const first = await serve(before);
  await first.send(traces([tool(1, { at: Date.now() - DAY, full_command: 'git status' })]));
  await first.close();
  const settings = { retain_calls_days: 30, retain_commands_days: 7, log_level: 'silent' };
  for (const _ of [1, 2]) {
    const wrong = await serve(settings, { store: first.store, now: () => Date.now() + 365 * DAY });
    await wrong.send(logs([log('user_prompt', { at: Date.now() + 365 * DAY })]));
    expect((await wrong.get('/status')).findings.map(({ code }) => code)).toContain('clock_jumped');
    await wrong.close();
  }
  const right = await serve(settings, { store: first.store });
  expect((await right.get('/calls')).rows).toMatchObject([{ command: 'git status' }]);
  const { findings, retained_from } = await right.get('/status');
  expect([retained_from, findings.find(({ code }) => code === 'clock_jumped')]).toEqual([null, undefined]);
});
