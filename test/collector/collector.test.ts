import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { play } from '../client/real-client.ts';
import { spawnService, toolscope } from '../support/command-line.ts';
import { generatedBodies, sendBodies } from '../support/generated.ts';
import { recordedBodies } from '../support/recordings.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { COLLECTOR_TOKEN, pipelines, startCollector, TOOLSCOPE_INGEST_TOKEN } from './collector.ts';

const PATIENTLY = { timeout: 120_000, interval: 300 };
const RECORDED = recordedBodies('protobuf-2.1.358');
const MIXED = JSON.parse(readFileSync(new URL('../client/scenarios/mixed.json', import.meta.url), 'utf8'));

const startToolscope = (db = scratch('toolscope.db')) =>
  spawnService(['--db', db, '--http-port', '4318', '--grpc-port', '4317'], { env: { TOOLSCOPE_INGEST_TOKEN } });

/** Every record is in one of these figures, once. */
async function figures(service) {
  const [classes, usage, status] = await Promise.all(['/bash/classes', '/usage', '/status'].map(service.get));
  return { classes: classes.rows, usage: usage.total, records: status.rows.map(({ name, count }) => [name, count]) };
}

async function withoutCollector(bodies) {
  const direct = await serve();
  await sendBodies(direct, bodies);
  return figures(direct);
}

async function offerAll(collector, bodies) {
  for (const each of bodies) expect(await collector.offer(each)).toBe(true);
}

test.for(['grpc', 'http/protobuf'])('a real Claude Code, over %s', async (protocol) => {
  const [service, collector] = [await startToolscope(), await startCollector()];
  const endpoint = `http://127.0.0.1:${protocol === 'grpc' ? collector.grpcPort : collector.httpPort}`;
  const header = `OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer ${COLLECTOR_TOKEN}`;
  const played = await play(MIXED, endpoint, ['--protocol', protocol, '--env', header]);
  // A call with invalid input leaves no record.
  const calls = played.filter(({ tool, command }) => tool !== 'Bash' || command !== undefined);
  const prompts = calls.filter(({ prompted }) => prompted);
  const total = async () => (await service.get('/stats?seen_in=both')).total;
  await expect.poll(total, PATIENTLY).toMatchObject({ calls: calls.length, prompts: prompts.length });
  expect((await service.get('/stats')).total.calls).toBe(calls.length);
  expect((await total()).prompt_wait_ms.total).toBeGreaterThan(prompts.reduce((sum, call) => sum + call.wait_ms, 0));
});

const overGrpc = (compression) => ({
  exporters: {
    otlp_grpc: {
      endpoint: '127.0.0.1:4317',
      tls: { insecure: true },
      headers: { authorization: `Bearer ${TOOLSCOPE_INGEST_TOKEN}` },
      compression,
    },
  },
  service: pipelines({ exporters: ['otlp_grpc'] }),
});
const overHttp = (settings) => ({ exporters: { otlp_http: settings } });

test.for([
  ...['none', 'gzip', 'zlib', 'deflate', 'snappy', 'x-snappy-framed', 'zstd', 'lz4'].map((compression) => [
    `HTTP with ${compression}`,
    overHttp({ compression }),
  ]),
  ['HTTP with JSON', overHttp({ encoding: 'json' })],
  ...['none', 'gzip', 'snappy', 'zstd'].map((compression) => [`gRPC with ${compression}`, overGrpc(compression)]),
])('%s', async ([, changes]) => {
  const [service, collector] = [await startToolscope(), await startCollector({ changes })];
  await offerAll(collector, RECORDED);
  await expect.poll(() => figures(service), PATIENTLY).toEqual(await withoutCollector(RECORDED));
});

test('each side turns a wrong token away', async () => {
  const service = await startToolscope();
  const collector = await startCollector({ env: { TOOLSCOPE_INGEST_TOKEN: 'not-the-token' } });
  expect(await collector.offer(RECORDED[0], 'not-the-token')).toBe(false);
  await offerAll(collector, RECORDED);
  const codes = async () => (await service.get('/status')).findings.map(({ code }) => code);
  await expect.poll(codes, PATIENTLY).toContain('exports_without_token');
  expect((await figures(service)).records).toEqual([]);
});

test('two Collectors stamp their own hosts on the same exports, and each counts once', async () => {
  const service = await startToolscope();
  const changes = {
    processors: { resourcedetection: { detectors: ['env', 'system'], system: { hostname_sources: ['os'] } } },
    service: pipelines({ processors: ['memory_limiter', 'resourcedetection'] }),
  };
  for (const port of [14317, 24317]) {
    const env = { OTEL_RESOURCE_ATTRIBUTES: `host.name=collector-${port},k8s.pod.name=pod-${port}` };
    const collector = await startCollector({ port, changes, env });
    await offerAll(collector, RECORDED);
  }
  const expected = await withoutCollector(RECORDED);
  const records = expected.records.reduce((sum, [, count]) => sum + count, 0);
  await expect.poll(async () => (await service.get('/status')).duplicates, PATIENTLY).toBeGreaterThanOrEqual(records);
  expect(await figures(service)).toEqual(expected);
});

test('what a Collector acknowledged outlives its being killed at once', async () => {
  const first = await startCollector();
  await offerAll(first, RECORDED);
  await first.stop();
  const [service] = [await startToolscope(), await startCollector({ queue: first.queue })];
  await expect.poll(() => figures(service), PATIENTLY).toEqual(await withoutCollector(RECORDED));
});

test('each side is killed and restarted under generated traffic, and nothing is lost or doubled', async () => {
  const bodies = generatedBodies({ calls: 3000 }, 100);
  const db = scratch('toolscope.db');
  let [service, collector] = [await startToolscope(db), await startCollector()];
  const [ROUNDS, size] = [8, Math.ceil(bodies.length / 8)];
  for (let round = 0; round < ROUNDS; round++) {
    const share = bodies.slice(round * size, (round + 1) * size);
    const replies = Promise.all(share.map((each) => collector.offer(each)));
    await sleep(20 + 150 * round);
    if (round % 2) {
      service.child.kill('SIGKILL');
      await service.exited;
      service = await startToolscope(db);
    } else {
      await collector.stop();
      collector = await startCollector({ queue: collector.queue });
    }
    const acknowledged = await replies;
    await offerAll(
      collector,
      share.filter((_, n) => !acknowledged[n]),
    );
  }
  await expect.poll(() => figures(service), PATIENTLY).toEqual(await withoutCollector(bodies));
});

const WHOLE_FILE = '--feature-gates=exporter.file.nativeCompression';

test.for([
  ['json', {}],
  ['proto', {}],
  ['json', { compression: 'zstd' }],
  ['proto', { compression: 'zstd' }],
  ['json', { compression: 'zstd' }, WHOLE_FILE],
  ['proto', { compression: 'zstd' }, WHOLE_FILE],
])("the file exporter's %s, %o, %s", async ([format, settings, ...flags]) => {
  const [path, db] = [scratch('telemetry.zst'), scratch('toolscope.db')];
  const changes = { exporters: { file: { path, format, ...settings } }, service: pipelines({ exporters: ['file'] }) };
  const collector = await startCollector({ changes, flags });
  await offerAll(collector, RECORDED);
  await collector.stop('SIGTERM');
  expect(await toolscope(['import', path, '--db', db])).toMatchObject({ code: 0, stderr: '' });
  expect(await figures(await serve({}, { store: { db } }))).toEqual(await withoutCollector(RECORDED));
});
