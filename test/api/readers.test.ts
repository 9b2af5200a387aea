import { expect, onTestFinished, test, vi } from 'vitest';
import { type Ask, answer } from '../../src/api/answer.ts';
import { buildApp } from '../../src/api/build-app.ts';
import { addQuestionRoutes } from '../../src/api/question-routes.ts';
import { startReaders } from '../../src/api/readers.ts';
import { loadConfig } from '../../src/config/load-config.ts';
import { storeAddress } from '../../src/config/store-address.ts';
import { openReader } from '../../src/store/open-store.ts';
import { tool, traces } from '../support/records.ts';
import { sharedService } from '../support/shared-service.ts';

const service = sharedService(({ send }) =>
  send(traces([tool(1, { 'user.email': 'ann@example.com', full_command: 'git status' })])),
);
const address = () => storeAddress(loadConfig(service.store, {}));
const ask = (path): Ask => ({ path, query: {}, format: 'json', now: Date.now() });

test('a client that goes away cancels its question', async () => {
  const [app, client] = [buildApp(), new AbortController()];
  const cancelled = new Promise((resolve) => {
    const never = (_, signal) => {
      signal.addEventListener('abort', resolve);
      client.abort();
      return new Promise<never>(() => {});
    };
    addQuestionRoutes(app, never, Date.now);
  });
  const url = await app.listen({ host: '127.0.0.1', port: 0 });
  await expect(fetch(`${url}/api/v1/advice`, { signal: client.signal })).rejects.toThrow('aborted');
  expect(await cancelled).toMatchObject({ type: 'abort' });
  app.server.closeAllConnections();
  await app.close();
});

test.for(['/advice', '/bash/programs', '/events', '/report', '/stats'])('%s stops when it is told to', async (path) => {
  const store = await openReader(address());
  store.setDeadline(Number.POSITIVE_INFINITY, () => true);
  await expect(answer(store, { ...ask(path), query: { limit: 10 } })).rejects.toMatchObject({ kind: 'unavailable' });
  await store.close();
});

test('the headline does not queue behind slow questions, and a cancelled one leaves its thread fit', async () => {
  const readers = startReaders(address(), 120_000);
  await readers.warm;
  const done = [];
  const gone = new AbortController();
  const cancelled = expect(readers.answer(ask('/report'), gone.signal)).rejects.toMatchObject({ kind: 'unavailable' });
  const paths = [...Array(8).fill('/report'), '/bash/classes'];
  const all = paths.map((path) => readers.answer(ask(path)).then(() => done.push(path)));
  gone.abort();
  await Promise.all([cancelled, ...all]);
  await readers.close();
  expect(done).toHaveLength(9);
  expect(done.indexOf('/bash/classes')).toBeLessThan(7);
});

test('a jump of the clock does not use up the time of a question', async () => {
  const readers = startReaders(address(), 120_000);
  onTestFinished(() => readers.close());
  const clock = vi.spyOn(Date, 'now').mockReturnValue(0);
  const reply = readers.answer(ask('/advice'));
  clock.mockRestore();
  await expect(reply).resolves.toBeDefined();
});

test('a filter takes 500 long values, and a longer address is told why not', async () => {
  const users = (length) => Array.from({ length: 499 }, (_, n) => `user=${`${n}`.padEnd(length, 'x')}`).join('&');
  expect((await service.get(`/stats?user=ann@example.com&${users(1024)}`)).total.calls).toBe(1);
  expect(await service.refusal(`/stats?${users(2000)}`)).toEqual({
    status: 431,
    message: expect.stringContaining('640 KiB'),
  });
});

test('a slip in a year is answered, or named', async () => {
  for (const route of ['/bash/classes?interval=day&compare=previous&', '/report?', '/teams?compare=previous&']) {
    for (const to of ['9998-12-31', '9999-12-31'])
      expect((await service.get(`${route}from=2026-01-01&to=${to}`)).total.calls).toBe(1);
  }
  expect((await service.get('/stats?from=0026-01-01')).total.calls).toBe(1);
  expect((await service.refusal('/stats?from=0026-01-01&compare=previous')).message).toBe(
    'from "0026-01-01" is before 1970: check the year',
  );
});
