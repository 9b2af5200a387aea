import { once } from 'node:events';
import { createServer } from 'node:http';
import { generate } from 'selfsigned';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';
import { run, tool, traces, wait } from '../support/records.ts';
import { serve } from '../support/serve.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
/** Monday, 2 November 2026, at midnight UTC. */
export const MONDAY = Date.UTC(2026, 10, 2);

export const HOSTILE = [
  '<img src=x onerror=alert(1)>',
  '=1+1',
  '<!channel>',
  'two\r\nBcc: x@example.com',
  '`|”[a](http://x.example) **b** @all',
];

let made = 0;

/**
 * Bash calls of a class, each in a session of its own unless `session` names one. The first `prompted` asked a person
 * for `waited` ms, the last `blocked` never ran, and the first `failed` failed.
 */
export function calls(
  count,
  at,
  { name = 'vcs', prompted = 0, failed = 0, blocked = 0, waited = 2000, session = '', resource = {}, ...own } = {},
) {
  const spans = Array.from({ length: count }, (_, index) => {
    const n = ++made;
    const isBlocked = index >= count - blocked;
    const decided = index < prompted ? { duration_ms: waited } : { source: 'config', duration_ms: 1 };
    const head = { at, 'session.id': session || `s${n}` };
    return [
      tool(n, { ...head, bash_command_class: name, ...own }),
      wait(n, { ...head, ...decided, decision: isBlocked ? 'reject' : 'accept' }),
      ...(isBlocked ? [] : [run(n, { ...head, success: index >= failed })]),
    ];
  });
  return traces(spans.flat(), resource);
}

/** A service whose clock stands still until `at` moves it and does what is then due. */
export async function clocked(settings, start: number | string) {
  let time = new Date(start).getTime();
  const open = (own, store?) => serve({ log_level: 'silent', ...own }, { store, now: () => time });
  const rig = {
    service: await open(settings),
    async at(to: number | string) {
      time = new Date(to).getTime();
      await rig.service.reporting.catchUp();
    },
    after: (ms) => rig.at(time + ms),
    async restart(to: number | string = time, changed = settings) {
      await rig.service.close();
      time = new Date(to).getTime();
      rig.service = await open(changed, rig.service.store);
      await rig.at(time);
    },
    runs: async () => (await rig.service.get('/reports?limit=1000')).rows,
  };
  await rig.at(time);
  return rig;
}

/** An HTTP server on loopback. `reply` gives a status, headers and a body, or nothing to leave the request hanging. */
export async function listener(reply = (_count: number): unknown[] | undefined => [200]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    requests.push({ path: request.url, headers: request.headers, text, body: JSON.parse(text) });
    const answer = reply(requests.length);
    if (answer) response.writeHead(answer[0], answer[1]).end(answer[2] ?? `no ${request.url}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/hook/SECRET-PATH`;
  return { requests, url, webhook: { webhook: { url, secret: 'SECRET-KEY' } }, slack: { slack: { url } } };
}

/** An SMTP server on loopback, with a certificate of its own. It takes the password SECRET-PASSWORD. */
export async function mailServer(options = {}) {
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'mail' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      { name: 'basicConstraints', cA: true },
      { name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] },
    ],
  });
  const [mails, logins] = [[], []];
  const server = new SMTPServer({
    cert,
    key,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }, _, done) {
      logins.push(username);
      done(password === 'SECRET-PASSWORD' ? null : new Error(`${password} is wrong`), { user: username });
    },
    onRcptTo: ({ address }, _, done) => done(address.startsWith('nobody') ? new Error('no such user') : null),
    async onData(stream, { secure, envelope }, done) {
      const text = Buffer.concat(await stream.toArray()).toString();
      mails.push({ secure, to: envelope.rcptTo.map(({ address }) => address), text, head: text.split('\r\n\r\n')[0] });
      done();
    },
    ...options,
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return { mails, logins, cert, port: server.server.address().port };
}
