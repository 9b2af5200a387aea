import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { canTellAccounts, isOwnAccount } from '../../src/api/access/own-account.ts';
import { tool, traces } from '../support/records.ts';
import { serve } from '../support/serve.ts';

const hasIPv6 = Object.values(networkInterfaces()).some((each) => each.some(({ address }) => address === '::1'));
const HOSTS = hasIPv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1'];

/** Reads, writes over HTTP and writes over gRPC, and prints the three statuses. */
const CLIENT = `
const [http, grpc, body] = process.argv.slice(1);
const session = require('node:http2').connect(grpc);
const call = session.request({ ':method': 'POST', ':path': '/opentelemetry.proto.collector.logs.v1.LogsService/Export', 'content-type': 'application/grpc', te: 'trailers' });
const code = new Promise((resolve) => { for (const name of ['response', 'trailers']) call.on(name, (all) => all['grpc-status'] && resolve(+all['grpc-status'])); });
call.resume().end(Buffer.alloc(5));
const statuses = [fetch(http + '/api/v1/calls'), fetch(http + '/v1/traces', { method: 'POST', body, headers: { 'content-type': 'application/json' } })].map(async (each) => (await each).status);
Promise.all([...statuses, code]).then((all) => { console.log(JSON.stringify(all)); process.exit(); });`;

async function statusesOf(account, host, { httpPort, grpcPort }) {
  const urls = [httpPort, grpcPort].map((port) => `http://${host.includes(':') ? `[${host}]` : host}:${port}`);
  const args = ['-e', CLIENT, ...urls, JSON.stringify(traces([tool(1)]))];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { ...account, cwd: '/', env: {} })).stdout);
}

describe.runIf(canTellAccounts())('without tokens', () => {
  async function connection(listenOn, connectTo) {
    const server = createServer({ allowHalfOpen: true }).listen(0, listenOn);
    await once(server, 'listening');
    const client = connect(server.address().port, connectTo);
    const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
    onTestFinished(() => void [client.destroy(), socket.destroy(), server.close()]);
    return { client, socket };
  }

  test.for([...HOSTS.map((host) => [host, host]), ...(hasIPv6 ? [['127.0.0.1', '::ffff:127.0.0.1']] : [])])(
    'our own connection to %s as %s is known',
    async ([listenOn, connectTo]) =>
      expect(await isOwnAccount((await connection(listenOn, connectTo)).socket)).toBe(true),
  );

  test("a socket that was closed does not pass for root's", async () => {
    const { client, socket } = await connection('127.0.0.1', '127.0.0.1');
    await once(client.destroy(), 'close');
    expect(await isOwnAccount(socket)).toBe(false);
  });

  // Only root can start a process of another account.
  describe.runIf(process.getuid() === 0)('another account', () => {
    const nobody = { uid: 65534, gid: 65534 };

    test.for(HOSTS)('can neither read nor write on %s, and the doctor says so', async (host) => {
      const service = await serve({ host });
      expect(await statusesOf(nobody, host, service)).toEqual([403, 403, 7]);
      expect(await statusesOf({}, host, service)).toEqual([200, 200, 0]);
      if (host !== '127.0.0.1') return;
      const findings = async () => (await service.get('/status')).findings.map(({ code }) => code);
      await expect.poll(findings, { timeout: 10_000 }).toContain('exports_from_another_account');
    });

    test('is let in by --allow-unauthenticated', async () => {
      const service = await serve({ allow_unauthenticated: true });
      expect(await statusesOf(nobody, '127.0.0.1', service)).toEqual([200, 200, 0]);
    });

    test('cannot write where only reading has a token', async () => {
      const service = await serve({ read_token: 'all' });
      expect(await statusesOf(nobody, '127.0.0.1', service)).toEqual([401, 403, 7]);
    });
  });
});
