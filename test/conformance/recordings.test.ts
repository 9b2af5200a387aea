import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { sendAtOnce, signalOf } from '../support/client.ts';
import { expectAnswers } from '../support/expect-figures.ts';
import { recordedBodies, recordedRequests, recordings } from '../support/recordings.ts';
import { serve } from '../support/serve.ts';

describe.each(recordings.filter(({ isJson }) => isJson))('$name', ({ name, expected }) => {
  const requests = recordedRequests(name);

  test('as sent', async () => {
    const service = await serve();
    await service.send(...requests);
    await expectAnswers(service, expected.all);
  });

  test('backwards, then again', async () => {
    const service = await serve();
    await service.send(...requests.toReversed());
    await sendAtOnce(service, requests);
    await expectAnswers(service, expected.all);
  });

  test.each(['traces', 'logs'].filter((signal) => expected[signal]))('%s only', async (signal) => {
    const service = await serve();
    await sendAtOnce(
      service,
      requests.filter((request) => signalOf(request) === signal),
    );
    await expectAnswers(service, expected[signal]);
  });
});

describe.each(recordings.filter(({ isJson }) => !isJson))('$name', ({ name, expected }) => {
  test('over HTTP with gzip, all at once', async () => {
    const service = await serve();
    const replies = recordedBodies(name).map(({ signal, body }) =>
      service.sendProtobuf(signal, gzipSync(body), { 'content-encoding': 'gzip' }),
    );
    for (const reply of await Promise.all(replies)) expect(reply.status).toBe(200);
    await expectAnswers(service, expected.all);
  });

  test('over gRPC', async () => {
    const service = await serve();
    for (const { signal, body } of recordedBodies(name)) expect((await service.grpc(signal, body)).code).toBe(0);
    await expectAnswers(service, expected.all);
  });
});
