import { once } from 'node:events';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { compressFrameSync } from 'lz4-napi';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../src/otlp/limits.ts';
import { zstd } from '../support/compressions.ts';
import { tool, traces } from '../support/records.ts';
import { serve } from '../support/serve.ts';
import { encodeFor, exportBytes, OK, refused } from '../support/transports.ts';
import { cappedService, MIB } from './capped-service.ts';
import { padded, startUpload } from './uploads.ts';

const BINARY = ['http/protobuf', 'grpc'];
const PATIENTLY = { timeout: 30_000 };
const callOf = (n, size = 1000) => padded(encodeFor('grpc', traces([tool(n)])), size);

async function queuedBytes(service) {
  const metrics = await (await fetch(`${service.url}/metrics`)).text();
  return Number(/^toolscope_\w*queue\w*_bytes (\d+)/m.exec(metrics)[1]);
}

test('a full queue tells clients to retry, and an upload that is abandoned, slow or silent frees what it held', async () => {
  const service = await serve({ queue_mb: 1 });
  const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => clock.mockRestore());
  const send = (transport) => exportBytes(service, transport, 'traces', callOf(1, (0.3 * MIB) | 0));
  for (const end of ['abandoned', 'slow', 'silent']) {
    const uploads = BINARY.map((transport) => startUpload(service, transport, callOf(2, (0.4 * MIB) | 0)));
    await expect.poll(() => queuedBytes(service), PATIENTLY).toBeGreaterThan(0.8 * MIB);
    for (const transport of BINARY) expect(await send(transport)).toEqual(refused('retry', 'queue is full'));
    expect((await service.get('/status')).calls).toBeLessThanOrEqual(1);

    if (end === 'abandoned') for (const upload of uploads) upload.abandon();
    if (end === 'slow') {
      clock.mockReturnValue(LIMITS.slowUploadMs + 1);
      expect(await exportBytes(service, 'grpc', 'traces', callOf(1, (0.9 * MIB) | 0))).toEqual(OK);
    }
    const outcome = end === 'slow' ? 'retry' : 'dropped';
    expect(await Promise.all(uploads.map((upload) => upload.answer))).toEqual([outcome, outcome]);
    await expect.poll(() => queuedBytes(service), { timeout: LIMITS.stalledUploadMs / 2 }).toBe(0);
    for (const transport of BINARY) expect(await send(transport)).toEqual(OK);
  }
  for (const transport of BINARY)
    expect(await exportBytes(service, transport, 'traces', callOf(3, 2 * MIB))).toEqual(OK);
  const { calls, findings } = await service.get('/status');
  expect(calls).toBe(2);
  expect(findings.map(({ code }) => code)).toContain('exports_delayed');
});

test('many large messages and decompression bombs at once stay within the bound', async () => {
  const service = await cappedService(['--queue-mb', '16']);
  const idle = service.peakMib();

  const large = callOf(1, 10 * MIB);
  const uploads = Array.from({ length: 30 }, (_, n) => startUpload(service, BINARY[Number(n % 6 > 0)], large));
  let retries = 0;
  for (const { answer } of uploads) answer.then((outcome) => (retries += Number(outcome === 'retry')));
  await expect.poll(() => retries, PATIENTLY).toBe(29);
  for (const upload of uploads) upload.finish();
  expect((await Promise.all(uploads.map(({ answer }) => answer))).filter((each) => each === 'ok')).toHaveLength(1);

  const gigabyte = (compressed) => Buffer.concat(Array(64).fill(compressed));
  const zeros = Buffer.alloc(16 * MIB);
  const bombs = [
    ['gzip', gigabyte(gzipSync(zeros))],
    ['zstd', gigabyte(zstd(zeros, { withSize: true }))],
    ['lz4', compressFrameSync(Buffer.alloc(128 * MIB))],
  ];
  const replies = bombs.flatMap(([compression, bomb]) =>
    [...BINARY, 'grpc'].map((transport) => exportBytes(service, transport, 'traces', bomb, { compression })),
  );
  for (const reply of await Promise.all(replies)) expect(reply).toEqual(refused('too_large', '64 MiB'));
  expect(service.peakMib() - idle).toBeLessThan(300);
  expect((await service.get('/status')).calls).toBe(1);
});

test('a client that is refused while it still sends sees the refusal, though it asked to close the connection', async () => {
  const service = await serve({ queue_mb: 1 });
  vi.spyOn(performance, 'now').mockReturnValue(0);
  onTestFinished(() => vi.restoreAllMocks());
  await startUpload(service, 'grpc', callOf(1, 2 * MIB)).sent;
  await expect.poll(() => queuedBytes(service), PATIENTLY).toBeGreaterThan(MIB);
  const { sent, answer } = startUpload(service, 'http/protobuf', callOf(2, 20 * MIB));
  expect([await answer, await sent]).toEqual(['retry', null]);
});

test('SIGTERM finishes the exports in flight, and waits for no idle connection', async () => {
  const service = await cappedService();
  const silent = [service.httpPort, service.grpcPort].map((port) => connect(port, '127.0.0.1').on('error', () => {}));
  await Promise.all(silent.map((socket) => once(socket, 'connect')));
  const uploads = BINARY.map((transport, n) => startUpload(service, transport, callOf(n, 100_000)));
  await expect.poll(() => queuedBytes(service), PATIENTLY).toBeGreaterThan(200_000);

  service.child.kill('SIGTERM');
  await once(silent[0].resume(), 'close');
  await expect(fetch(`${service.url}/healthz`)).rejects.toThrow();
  for (const upload of uploads) upload.finish();
  expect(await Promise.all(uploads.map(({ answer }) => answer))).toEqual(['ok', 'ok']);
  expect(await service.exited).toBe(0);
  expect((await (await serve({}, { store: { db: service.file } })).get('/status')).calls).toBe(2);
});
