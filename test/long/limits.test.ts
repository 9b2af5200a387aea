import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { RECORD_LIMITS } from '../../src/calls/limits.ts';
import { LIMITS } from '../../src/otlp/limits.ts';
import { QUERY_LIMITS } from '../../src/store/contract.ts';
import { cappedService, MIB } from '../faults/capped-service.ts';
import { padded, startUpload } from '../faults/uploads.ts';
import { COMPRESSIONS, ZSTD_MAGIC, zstdBlock } from '../support/compressions.ts';
import { log, logs, START, tool, traces } from '../support/records.ts';
import { encodeFor, exportBytes, exportRequest, OK, refused, rejected } from '../support/transports.ts';

const HEAP_MIB = 768;
const IN_TIME = { timeout: 600_000 };
const times = (length, make) => Array.from({ length }, (_, n) => make(n));

async function expectPeakUnder(service, mib, what) {
  await service.get('/status');
  console.log(`${what}: ${service.peakMib()} MiB resident at most`);
  expect(service.peakMib()).toBeLessThan(mib);
}

test('the size of a body, before and after decompression', IN_TIME, async () => {
  const service = await cappedService([], HEAP_MIB);
  const small = encodeFor('grpc', traces([tool(1)]));
  for (const [extra, expected] of [
    [0, OK],
    [1, refused('too_large', '64 MiB')],
  ]) {
    const body = padded(small, LIMITS.bodyBytes + extra);
    for (const [compression, compress] of [[undefined, (same) => same], ...COMPRESSIONS.slice(0, -1)]) {
      const compressed = compress(body);
      for (const transport of ['http/protobuf', 'grpc']) {
        expect(await exportBytes(service, transport, 'traces', compressed, { compression }), compression).toEqual(
          expected,
        );
      }
    }
    const chunked = new Blob([JSON.stringify(traces([tool(1)])).padEnd(LIMITS.bodyBytes + extra)]).stream();
    expect(await exportBytes(service, 'http/json', 'traces', chunked)).toEqual(expected);
  }
  // A million blocks of one byte, in a window of 32 MiB, take no longer than any other megabyte.
  const blocks = Buffer.alloc(4e6, zstdBlock(0, 1, Buffer.of(0), false));
  const idling = [ZSTD_MAGIC, Buffer.of(0, 15 * 8), blocks, zstdBlock(0, 0, Buffer.alloc(0), true)];
  const reply = await exportBytes(service, 'grpc', 'traces', Buffer.concat(idling), { compression: 'zstd' });
  expect(reply).toEqual(refused('undecodable'));
  await expectPeakUnder(service, 800, 'bodies');
});

test('the size of a record, the records of a request, and what a small request may grow to', IN_TIME, async () => {
  const service = await cappedService([], HEAP_MIB);
  const sized = (length) => logs([log('x', { tool_use_id: 'x'.repeat(length) })]);
  // What the request and the resource put around a record of this size.
  const room = RECORD_LIMITS.recordBytes + 48 - (encodeFor('grpc', sized(4 * MIB)).length - 4 * MIB);
  expect(await exportRequest(service, 'grpc', sized(room))).toEqual(OK);
  expect(await exportRequest(service, 'grpc', sized(room + 1))).toEqual(rejected(1, 'the record is over'));

  const spans = times(LIMITS.recordsPerRequest + 1, (n) => tool(n));
  expect(await exportRequest(service, 'grpc', traces(spans))).toEqual(refused('too_large', '200000 records'));
  expect(await exportRequest(service, 'grpc', traces(spans.slice(1)))).toEqual(OK);
  expect((await service.get('/status')).calls).toBe(LIMITS.recordsPerRequest);
  expect(await exportRequest(service, 'http/json', traces(Array(2e6).fill(0)))).toEqual(
    refused('too_large', 'records'),
  );

  // Beside its value, that resource has 46 bytes.
  const fitting = LIMITS.repeatedSourceBytes / RECORD_LIMITS.sourceBytes;
  const sharing = (count) =>
    logs(
      times(count, (n) => log('y', { at: START + n })),
      { a: 'x'.repeat(RECORD_LIMITS.sourceBytes - 46) },
    );
  expect(await exportRequest(service, 'grpc', sharing(fitting))).toEqual(OK);
  expect(await exportRequest(service, 'grpc', sharing(fitting + 1))).toEqual(
    refused('too_large', 'once for each record'),
  );

  const values = (count) => Buffer.from(`{"x":[${'0,'.repeat(count - 2)}"{[,"]}`);
  expect(await exportBytes(service, 'http/json', 'logs', values(LIMITS.jsonValues))).toEqual(OK);
  expect(await exportBytes(service, 'http/json', 'logs', values(LIMITS.jsonValues + 1))).toEqual(
    refused('too_large', 'commas'),
  );
  const deep = gzipSync('['.repeat(LIMITS.bodyBytes));
  expect(await exportBytes(service, 'http/json', 'logs', deep, { compression: 'gzip' })).toEqual(refused('too_large'));
  await expectPeakUnder(service, 1500, 'records');
});

test(
  'a flood of distinct values is stored, and only a question that groups by them all is refused',
  IN_TIME,
  async () => {
    const service = await cappedService([], 256);
    const flood = async (from, count) => {
      const each = (n) =>
        traces([tool(n, { bash_command_class: `c${n}`, 'user.email': `u${n}`, 'session.id': `s${n}` })], {
          pod: `p${n}`,
        });
      const resourceSpans = times(count, (n) => each(from + n).resourceSpans[0]);
      expect(await exportRequest(service, 'grpc', { resourceSpans })).toEqual(OK);
    };
    const GROUPED = ['bash_command_class', 'user', 'resource.pod', 'session_id'].map(
      (name) => `/stats?group_by=${name}&limit=1`,
    );
    for (let from = 0; from < QUERY_LIMITS.groups; from += 5000) await flood(from, 5000);
    for (const route of GROUPED) expect((await service.get(route)).total.calls).toBe(QUERY_LIMITS.groups);
    await flood(QUERY_LIMITS.groups, 1);
    for (const route of GROUPED) {
      expect(await service.refusal(route)).toEqual({ status: 422, message: expect.stringContaining('50000 groups') });
    }

    await service.send(traces([tool(1e6, { at: START + 86_400_000 })]));
    expect((await service.get('/bash/classes?from=2026-11-03')).rows).toMatchObject([
      { bash_command_class: 'vcs', calls: 1 },
    ]);
    expect((await service.get('/bash/classes?user=u7')).rows).toMatchObject([{ bash_command_class: 'c7', calls: 1 }]);
    expect((await service.get('/stats?group_by=tool_name')).total.calls).toBe(QUERY_LIMITS.groups + 2);
    expect((await service.get('/status')).findings.map(({ code }) => code)).toContain('too_many_values');
    for (const route of ['/calls', '/sessions', '/usage']) await service.get(route);
    expect((await fetch(`${service.url}/metrics`)).status).toBe(200);
    await expectPeakUnder(service, 800, 'distinct values');
  },
);

test('a stop does not wait for ever on a client that does not finish', IN_TIME, async () => {
  const service = await cappedService();
  const uploads = ['http/protobuf', 'grpc'].map((transport) => startUpload(service, transport, Buffer.alloc(100_000)));
  await Promise.all(uploads.map(({ sent }) => sent));
  await service.get('/status');
  service.child.kill('SIGTERM');
  expect(await service.exited).toBe(0);
  expect(await Promise.all(uploads.map(({ answer }) => answer))).toEqual(['dropped', 'dropped']);
});
