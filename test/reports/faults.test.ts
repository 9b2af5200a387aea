import { expect, test } from 'vitest';
import { serve } from '../support/serve.ts';
import { calls, clocked, DAY, HOUR, listener, MINUTE, MONDAY } from './rig.ts';

const settingsFor = (hook) => ({
  log_level: 'silent',
  destinations: { hook: hook.webhook },
  schedules: { weekly: { cron: '0 8 * * mon', period: 'week', destinations: ['hook'] } },
  alerts: { failures: { measure: 'failed', above: 0, destinations: ['hook'] } },
});

test.each(['at', 'restart'])(
  'a clock that was 30 days ahead delays no alert, schedule or delivery (%s)',
  async (back) => {
    let status = 500;
    const hook = await listener(() => [status]);
    const rig = await clocked(settingsFor(hook), MONDAY);
    const told = () => hook.requests.splice(0).map(({ body: { data } }) => data.id);
    await rig.at(MONDAY + 30 * DAY);
    expect(told()).toEqual(['20261130T080000Z-weekly']);
    status = 200;
    await rig[back](MONDAY + 3000);
    await rig.service.send(calls(1, MONDAY, { failed: 1 }));
    await rig.after(5 * MINUTE);
    await rig.at(MONDAY + 8 * HOUR);
    expect(told()).toEqual(['20261130T080000Z-weekly', '20261102T000503Z-failures.firing', '20261102T080000Z-weekly']);

    // The run that was made ahead of its time gives way to the real one.
    await rig.service.send(calls(2, MONDAY + 25 * DAY));
    await rig.at(MONDAY + 28 * DAY + 8 * HOUR);
    expect((await rig.service.get('/reports/20261130T080000Z-weekly')).report.total.calls).toBe(2);
  },
);

test('of two servers on one file one delivers, and the other takes over when it stops', async () => {
  const hook = await listener();
  let time = MONDAY;
  const start = (settings, store?) => serve(settings, { store, now: () => time });
  const first = await start(settingsFor(hook));
  await first.reporting.catchUp();
  const second = await start(settingsFor(hook), first.store);
  const after = async (ms, ...servers) => {
    time += ms;
    await Promise.all(servers.map(({ reporting }) => reporting.catchUp()));
    return hook.requests.splice(0).map(({ body }) => body.type);
  };
  await second.send(calls(1, MONDAY, { failed: 1 }));
  expect(await after(HOUR, first, second)).toEqual(['alert.firing']);
  // A server without alerts must not take their state for left over.
  expect(await after(0, await start({}, first.store))).toEqual([]);
  expect(await after(HOUR, first, second)).toEqual([]);
  await first.close();
  expect(await after(7 * HOUR, second)).toEqual(['report']);
});
