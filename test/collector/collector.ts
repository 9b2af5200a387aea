import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { clientOf } from '../support/client.ts';
import { scratch } from '../support/scratch.ts';

const SHIPPED = fileURLToPath(new URL('../../deploy/collector.yaml', import.meta.url));
export const COLLECTOR_TOKEN = 'the-token-that-every-client-gets';
export const TOOLSCOPE_INGEST_TOKEN = 'the-token-that-only-the-collector-has';

/** The same exporter settings for each pipeline. */
export const pipelines = (settings) => ({ pipelines: { traces: settings, logs: settings, metrics: settings } });

/**
 * Runs the configuration that we ship, with `changes` merged over it. Only the addresses and the queue's folder differ.
 * Ports are fixed, since these tests have a network of their own: gRPC on `port`, and HTTP on the next.
 */
export async function startCollector({ port = 14317, queue = scratch(), changes = {}, env = {}, flags = [] } = {}) {
  const here = {
    extensions: { file_storage: { directory: queue, compaction: { directory: queue } } },
    receivers: {
      otlp: { protocols: { grpc: { endpoint: `127.0.0.1:${port}` }, http: { endpoint: `127.0.0.1:${port + 1}` } } },
    },
    exporters: { otlp_http: { endpoint: 'http://127.0.0.1:4318' } },
    service: { telemetry: { metrics: { level: 'none' } } },
  };
  const configs = [SHIPPED, ...[here, changes].map((each) => `yaml:${JSON.stringify(each)}`)];
  const child = spawn(process.env.TEST_COLLECTOR, [...configs.flatMap((config) => ['--config', config]), ...flags], {
    env: { COLLECTOR_TOKEN, TOOLSCOPE_INGEST_TOKEN, ...env },
  });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const exited = once(child, 'close');
  const stop = (signal = 'SIGKILL') => child.kill(signal) && exited;
  onTestFinished(() => stop());
  await expect.poll(() => log, { timeout: 60_000 }).toMatch(/Everything is ready|Error:/);
  expect(log).toContain('Everything is ready');

  const client = clientOf(port + 1, port);
  return {
    ...client,
    queue,
    stop,
    log: () => log,
    /** Resolves with whether the Collector acknowledged it. */
    offer: ({ signal, body }, token = COLLECTOR_TOKEN) =>
      client.sendProtobuf(signal, body, { authorization: `Bearer ${token}` }).then(
        ({ ok }) => ok,
        () => false,
      ),
  };
}
