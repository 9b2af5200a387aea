import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { Metadata, status } from '@grpc/grpc-js';
import { describe, expect, test } from 'vitest';
import { addGuard } from '../../src/api/access/guard.ts';
import { buildApp } from '../../src/api/build-app.ts';
import { accessOf } from '../../src/config/access-of.ts';
import { loadConfig } from '../../src/config/load-config.ts';
import { spawnService, toolscope } from '../support/command-line.ts';
import { tool, traces } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';

const EXPORT = JSON.stringify(traces([tool(1)]));
const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});
const access = (settings) => accessOf(loadConfig(settings, {}));

/** Unlike `fetch`, this sends any `Host`. */
const statusOf = (service, path, headers) =>
  new Promise((resolve, reject) => {
    const isExport = path.startsWith('/v1');
    const options = { method: isExport ? 'POST' : 'GET', headers: { 'content-type': 'application/json', ...headers } };
    request(service.url + path, options, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(isExport ? EXPORT : undefined);
  });

test("each of several tokens opens its own door, and not the other's", async () => {
  const service = await serve({ ingest_token: ['in-old', 'in-new'], read_token: ['read-old', 'read-new'] });
  for (const token of ['in-old', 'in-new', 'read-old', 'read-new', 'in-ol', 'in-old2', undefined]) {
    const [mayWrite, mayRead] = [/^in-(old|new)$/.test(token), /^read/.test(token)];
    const metadata = Metadata.fromHttp2Headers(bearer(token));
    expect(await statusOf(service, '/v1/traces', bearer(token)), token).toBe(mayWrite ? 200 : 401);
    expect((await service.grpc('logs', Buffer.alloc(0), {}, metadata)).code).toBe(
      mayWrite ? 0 : status.UNAUTHENTICATED,
    );
    for (const path of ['/api/v1/stats', '//api//v1/stats/', '/%61pi/v1/stats'])
      expect(await statusOf(service, path, bearer(token)), `${token} ${path}`).toBe(mayRead ? 200 : 401);
  }
  for (const path of ['/healthz', '/docs', '/docs/json']) expect(await statusOf(service, path, {}), path).toBe(200);
});

test('a new route needs a read token without limits', async () => {
  const app = buildApp();
  addGuard(app, access({ read_token: 'all', limited_tokens: [{ token: 'sums', aggregates_only: true }] }));
  app.get('/new', async () => 'data');
  const code = async (token) => (await app.inject({ url: '/new', headers: bearer(token) })).statusCode;
  expect([await code(undefined), await code('sums'), await code('all')]).toEqual([401, 403, 200]);
});

test('the command line sends a read token, and no token is printed or logged', async () => {
  const tokens = ['--ingest-token', 'hush-in', '--read-token', 'hush-read'];
  const service = await spawnService(['--db', scratch('a.db'), '--log-level', 'debug', ...tokens]);
  await service.post('/v1/traces', EXPORT, bearer('hush-in'));
  await service.post('/v1/traces', EXPORT, bearer('hush-wrong'));
  if (process.platform === 'linux')
    expect(readFileSync(`/proc/${service.child.pid}/cmdline`, 'utf8')).not.toContain('hush');
  const stats = ['stats', '--url', service.url, '--format', 'json'];
  expect((await toolscope(stats)).stderr).toContain('needs a valid --read-token');
  expect((await toolscope(['doctor', '--url', service.url])).stdout).toMatch(/Fix: Set TOOLSCOPE_READ_TOKEN/);
  const { stdout } = await toolscope(stats, { env: { TOOLSCOPE_READ_TOKEN: 'hush-read' } });
  expect(JSON.parse(stdout).total.calls).toBe(1);
  expect(service.output.stderr).toContain('/v1/traces');
  expect(JSON.stringify(service.output)).not.toContain('hush');
});

describe('settings', () => {
  test.for([
    [{ host: '0.0.0.0' }, 'give --ingest-token and --read-token, or --allow-unauthenticated'],
    [{ host: '::', ingest_token: 'a' }, 'give --read-token, or'],
    [{ host: 'box.example.com', read_token: 'a' }, 'give --ingest-token, or'],
    [{ ingest_token: 'a', read_token: 'a' }, 'must all differ'],
    [{ read_token: 'a', limited_tokens: [{ token: 'a', aggregates_only: true }] }, 'must all differ'],
    [{ read_token: [''] }, 'printable ASCII'],
    [{ read_token: 'Bearer a' }, 'without spaces'],
    [{ limited_tokens: [{ token: 'a', filter: {} }] }, 'limits nothing'],
    [{ limited_tokens: [{ token: 'a', filters: { team: 'x' } }] }, 'unknown key "filters"'],
    [{ limited_tokens: [{ token: 'a', filter: { tool_name: 'Bash' } }] }, 'cannot have "tool_name"'],
    [{ limited_tokens: [{ token: 'a', aggregates_only: true, extra_dimensions: ['user'] }] }, 'cannot have "user"'],
  ])('%j is refused', ([settings, message]) => expect(() => access(settings)).toThrow(message));

  test.for([
    { host: '::1' },
    { host: 'localhost' },
    { host: '0.0.0.0', allow_unauthenticated: true },
    { host: '0.0.0.0', ingest_token: 'a', read_token: 'b' },
  ])('%j is taken', (settings) => expect(() => access(settings)).not.toThrow());
});

test('without tokens, a page from another origin can neither read nor write', async () => {
  const service = await serve({ allowed_host: ['Scope.Example.com'] });
  const port = service.httpPort;
  const cases = [
    [{ origin: 'https://elsewhere.example' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'script' }, 403],
    [{ host: `rebound.example:${port}` }, 403],
    [{ host: `rebound.example:${port}`, origin: `http://rebound.example:${port}` }, 403],
    [{ host: `localhost.rebound.example:${port}` }, 403],
    [{}, 200],
    [{ origin: service.url, 'sec-fetch-site': 'same-origin' }, 200],
    [{ 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }, 200],
    [{ host: `localhost:${port}` }, 200],
    [{ host: `[::1]:${port}` }, 200],
    [{ host: `host.docker.internal:${port}` }, 200],
    [{ host: 'scope.example.com' }, 200],
    [{ origin: 'https://scope.example.com' }, 200],
  ];
  for (const [headers, expected] of cases) {
    for (const path of ['/api/v1/stats', '/v1/traces'])
      expect(await statusOf(service, path, headers), `${path} ${JSON.stringify(headers)}`).toBe(expected);
  }
  const preflight = await fetch(`${service.url}/v1/traces`, { method: 'OPTIONS', headers: cases[0][0] });
  expect(preflight.headers.get('access-control-allow-origin')).toBeNull();
});
