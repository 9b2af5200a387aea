import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { ask } from '../../src/cli/ask.ts';
import { loadConfig } from '../../src/config/load-config.ts';
import { post } from '../../src/reports/delivery/webhook.ts';
import { listener } from './rig.ts';

beforeEach(() => {
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy']) {
    for (const spelling of [name, name.toUpperCase()]) vi.stubEnv(spelling, undefined);
  }
});
afterEach(vi.unstubAllEnvs);

/** A proxy that forwards nothing: it answers plain HTTP itself, and refuses tunnels. */
async function proxy() {
  const seen = [];
  const note = ({ method, url, headers }) => seen.push([method, url, headers['proxy-authorization']]);
  const server = createServer((request, response) => {
    note(request);
    response.end();
  });
  server.on('connect', (request, socket) => {
    note(request);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { seen, address: `127.0.0.1:${server.address().port}` };
}

const send = (url) => post(url, '{}', { id: 'a', now: 0, signal: new AbortController().signal });

test('each scheme goes to its own proxy, with its login, and a refusal names the proxy', async () => {
  const [plain, secure] = [await proxy(), await proxy()];
  vi.stubEnv('http_proxy', plain.address);
  vi.stubEnv('HTTPS_PROXY', `http://me:SECRET@${secure.address}`);
  await send('http://hooks.invalid/a');
  await expect(send('https://hooks.invalid/a')).rejects.toThrow(/^the server cannot be reached \(PROXY_403\)$/);
  expect(plain.seen).toEqual([['POST', 'http://hooks.invalid/a', undefined]]);
  expect(secure.seen).toEqual([['CONNECT', 'hooks.invalid:443', `Basic ${btoa('me:SECRET')}`]]);
});

test('loopback, and a host in NO_PROXY, are reached directly', async () => {
  const [{ seen, address }, hook] = [await proxy(), await listener()];
  vi.stubEnv('HTTP_PROXY', address);
  await send(hook.url);
  // The same listener, under a name that is not taken for loopback.
  const named = hook.url.replace('127.0.0.1', '0.0.0.0');
  await send(named);
  vi.stubEnv('NO_PROXY', 'example.invalid, 0.0.0.0');
  await send(named);
  expect([seen.length, hook.requests.length]).toEqual([1, 2]);
});

test('a proxy that is no address is named, without its value', async () => {
  vi.stubEnv('HTTPS_PROXY', 'ftp://me:SECRET@proxy.invalid');
  await expect(send('https://hooks.invalid/')).rejects.toThrow(
    /^HTTPS_PROXY must be an http:\/\/ or https:\/\/ address$/,
  );
});

test('--url goes through the proxy too', async () => {
  const { seen, address } = await proxy();
  vi.stubEnv('HTTPS_PROXY', address);
  const config = loadConfig({ url: 'https://scope.invalid' }, {});
  await expect(ask(config, '/status')).rejects.toThrow('the proxy refused https://scope.invalid (PROXY_403)');
  expect(seen).toEqual([['CONNECT', 'scope.invalid:443', undefined]]);
});

test('--url sends no token in clear, to a proxy or past one', async () => {
  const { seen, address } = await proxy();
  vi.stubEnv('HTTP_PROXY', address);
  const config = loadConfig({ url: 'http://scope.invalid', read_token: 'hush' }, {});
  await expect(ask(config, '/status')).rejects.toThrow('--allow-http');
  expect(seen).toEqual([]);
});
