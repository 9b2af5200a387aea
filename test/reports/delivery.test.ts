import { createHmac } from 'node:crypto';
import { readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { MOST_ATTEMPTS } from '../../src/reports/delivery/attempt.ts';
import { scratch } from '../support/scratch.ts';
import { calls, clocked, DAY, HOSTILE, HOUR, listener, MINUTE, MONDAY, mailServer } from './rig.ts';

const DUE = MONDAY + 8 * HOUR;
const settingsFor = (destinations, more = {}) => ({
  destinations,
  schedules: { weekly: { cron: '0 8 * * mon', destinations: Object.keys(destinations), ...more } },
});
const deliveriesOf = async (rig) => (await rig.runs())[0]?.deliveries;

function mailTo({ port, cert }, own = {}) {
  const ca_file = scratch('ca.pem');
  writeFileSync(ca_file, cert);
  const login = { user: 'me', password: 'SECRET-PASSWORD' };
  return {
    smtp: { host: '127.0.0.1', port, ca_file, ...login, from: 'T <t@example.com>', to: ['lead@example.com'], ...own },
  };
}

test('a webhook is signed over its id, time and body', async () => {
  const hook = await listener();
  const key = Buffer.from('a key of enough bytes for this');
  const encoded = { webhook: { url: `${hook.url}2`, secret: `whsec_${key.toString('base64')}` } };
  const rig = await clocked(settingsFor({ plain: hook.webhook, encoded }), MONDAY);
  await rig.at(DUE);
  expect(hook.requests).toHaveLength(2);
  for (const { path, headers, text, body } of hook.requests) {
    const signed = `${headers['webhook-id']}.${DUE / 1000}.${text}`;
    const signature = createHmac('sha256', path.endsWith('2') ? key : 'SECRET-KEY')
      .update(signed)
      .digest('base64');
    expect(headers).toMatchObject({ 'webhook-signature': `v1,${signature}`, 'webhook-timestamp': `${DUE / 1000}` });
    expect(body).toMatchObject({ type: 'report', data: { schedule: 'weekly', report: { total: { calls: 0 } } } });
    expect(body.data.rendered.html).toContain('<!doctype html>');
  }
});

test('a failed delivery backs off, honours Retry-After, survives a restart, and keeps its id and body', async () => {
  const date = new Date(DUE + 3 * HOUR).toUTCString();
  const replies = [
    [500],
    [302, { location: '/elsewhere' }],
    [429, { 'retry-after': '600' }],
    [503, { 'retry-after': date }],
    [204],
  ];
  const hook = await listener((count) => replies[count - 1]);
  const rig = await clocked(settingsFor({ hook: hook.webhook }), MONDAY);
  await rig.at(DUE);
  expect(await deliveriesOf(rig)).toMatchObject([{ state: 'pending', error: 'the server answered 500' }]);
  for (const [index, next] of [30_000, 90_000, 690_000, 3 * HOUR].entries()) {
    await rig.restart(DUE + next - 1);
    expect(hook.requests).toHaveLength(index + 1);
    await rig.after(1);
    expect(hook.requests).toHaveLength(index + 2);
  }
  await rig.restart(DUE + DAY);
  const [delivery] = await deliveriesOf(rig);
  expect(delivery).toMatchObject({ state: 'delivered', attempts: 5, error: null, next_attempt: null });
  const [{ text }] = hook.requests;
  expect(hook.requests.map((each) => [each.headers['webhook-id'], each.text])).toEqual(
    Array(5).fill([delivery.id, text]),
  );
});

test('a delivery is given up after about a day, is counted, and shows no secret', async () => {
  const hook = await listener(() => [503]);
  const rig = await clocked(settingsFor({ hook: hook.slack }), MONDAY);
  for (let hour = 0; hour < MOST_ATTEMPTS + 3; hour++) await rig.at(DUE + hour * HOUR);
  expect(hook.requests).toHaveLength(MOST_ATTEMPTS);
  expect(await deliveriesOf(rig)).toMatchObject([{ state: 'failed', next_attempt: null }]);
  const metrics = await (await fetch(`${rig.service.url}/metrics`)).text();
  expect(metrics).toContain(`toolscope_delivery_failures_total{destination="hook"} ${MOST_ATTEMPTS}\n`);
  expect(metrics).toContain('toolscope_deliveries{state="failed"} 1\n');
  expect(JSON.stringify(await rig.runs()) + metrics).not.toContain('SECRET');
});

test('a permanent error fails at once with its cause, and a passing one does not', async () => {
  const replies = { archived: [410, {}, 'channel_is_archived'], gone: [404], busy: [429, {}, 'rate_limited'] };
  const destinations = {};
  for (const [name, reply] of Object.entries(replies)) destinations[name] = (await listener(() => reply)).slack;
  const rig = await clocked(settingsFor(destinations), MONDAY);
  await rig.at(DUE);
  await rig.after(HOUR);
  expect(await deliveriesOf(rig)).toMatchObject([
    { state: 'failed', attempts: 1, error: 'the server answered 410 (channel_is_archived)' },
    { state: 'failed', attempts: 1, error: 'the server answered 404' },
    { state: 'pending', attempts: 2, error: 'the server answered 429 (rate_limited)' },
  ]);
});

test('a destination that hangs holds back neither another nor the stop, and is tried again', async () => {
  const [slow, quick] = [await listener((count) => (count > 1 ? [200] : undefined)), await listener()];
  const mute = await mailServer({ onConnect() {} });
  const rig = await clocked(settingsFor({ slow: slow.webhook, mute: mailTo(mute), quick: quick.webhook }), MONDAY);
  const caughtUp = rig.at(DUE);
  const states = async () => (await deliveriesOf(rig))?.map(({ state }) => state);
  await expect.poll(states, { timeout: 20_000 }).toEqual(['pending', 'pending', 'delivered']);
  await rig.restart(DUE + MINUTE, settingsFor({ slow: slow.webhook, quick: quick.webhook }));
  await caughtUp;
  expect(await states()).toEqual(['delivered', 'failed', 'delivered']);
  expect([slow.requests.length, quick.requests.length]).toEqual([2, 1]);
});

test('a folder that cannot be written is tried again, and is left with whole files only', async () => {
  const folder = scratch('reports');
  writeFileSync(folder, '');
  const rig = await clocked(settingsFor({ disk: { folder } }), MONDAY);
  await rig.at(DUE);
  expect((await deliveriesOf(rig))[0].error).toMatch(/the folder cannot be written \(E\w+\)/);
  rmSync(folder);
  await rig.after(MINUTE);
  expect(readdirSync(folder)).toEqual(['20261102T080000Z-weekly.html']);
  const modes = [folder, `${folder}/20261102T080000Z-weekly.html`].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);
});

test.each(['starttls', 'tls'])(
  'mail goes over %s with a login, as HTML and text, with attachments',
  async (security) => {
    const server = await mailServer({ secure: security === 'tls' });
    const more = { formats: ['html', 'csv'], title: 'Ops\r\nBcc: spy@example.com' };
    const rig = await clocked(settingsFor({ mail: mailTo(server, { security }) }, more), MONDAY);
    await rig.at(DUE);
    const [{ id, state, error }] = await deliveriesOf(rig);
    expect([state, error]).toEqual(['delivered', null]);
    expect(server.mails).toMatchObject([{ secure: true, to: ['lead@example.com'] }]);
    const [{ head, text }] = server.mails;
    expect(head).toContain(`Message-ID: <${id}@example.com>`);
    expect(head).not.toMatch(/^Bcc/im);
    expect(text).toMatch(/text\/plain[\s\S]*text\/html[\s\S]*filename=20261102T080000Z-weekly\.csv/);
  },
);

test.each([
  ['a wrong password', {}, { password: 'SECRET-WRONG' }, 'failed', 'the mail server answered 535 to AUTH PLAIN', 1],
  ['a server without TLS', { disabledCommands: ['STARTTLS'], allowInsecureAuth: true }, {}, 'failed', 'to STARTTLS', 0],
  ['an unknown certificate', {}, { ca_file: undefined }, 'pending', 'self-signed certificate', 0],
  ['one bad recipient', {}, { to: ['lead@example.com', 'nobody@example.com'] }, 'partial', 'refused 1 of 2', 1],
])('mail with %s says so', async (_, options, own, state, error, logins) => {
  const server = await mailServer(options);
  const rig = await clocked(settingsFor({ mail: mailTo(server, own) }), MONDAY);
  await rig.at(DUE);
  expect(await deliveriesOf(rig)).toMatchObject([{ state, error: expect.stringContaining(error) }]);
  expect(server.logins).toHaveLength(logins);
  expect(JSON.stringify(await rig.runs())).not.toContain('SECRET');
});

test("telemetry stays text in Slack and in mail headers, within Slack's limits", async () => {
  const [chat, server] = [await listener(), await mailServer()];
  const destinations = { chat: chat.slack, mail: mailTo(server) };
  const alerts = { fresh: { preset: 'new_class', destinations: ['chat', 'mail'] } };
  const rig = await clocked(
    { ...settingsFor(destinations), alerts, url: 'https://toolscope.example/' },
    MONDAY - 2 * HOUR,
  );
  await rig.service.send(calls(40, MONDAY - 20 * DAY));
  for (const names of [
    ...HOSTILE.map((name) => [name]),
    Array.from({ length: 60 }, (_, n) => `${n}${'&<'.repeat(100)}`),
  ]) {
    await rig.service.send(
      ...names.map((name) => calls(names.length > 1 ? 1 : 40, MONDAY - 3 * HOUR, { name, prompted: 40 })),
    );
    await rig.after(10 * MINUTE);
  }
  await rig.at(DUE);
  expect([chat.requests.length, server.mails.length]).toEqual([7, 7]);
  for (const { body } of chat.requests) {
    const [header, ...sections] = body.blocks.slice(0, -1).map(({ text }) => text);
    expect(header.text.length).toBeLessThanOrEqual(150);
    expect(JSON.stringify(body).length).toBeLessThan(12_000);
    for (const each of [header, ...sections])
      expect(each).toMatchObject({ type: 'plain_text', text: expect.stringMatching(/./) });
    expect(JSON.stringify([body.text, header, sections])).not.toMatch(/[<>]|&(?!amp;|lt;|gt;)/);
  }
  expect(chat.requests[2].body.text).toContain('&lt;!channel&gt;');
  expect(chat.requests[6].text).toContain(
    '<https://toolscope.example/api/v1/reports/20261102T080000Z-weekly?format=html|',
  );
  for (const { head, to } of server.mails) expect([/^Bcc/im.test(head), to]).toEqual([false, ['lead@example.com']]);
});
