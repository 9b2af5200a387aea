import { expect } from 'vitest';
import { run, tool, traces } from '../support/records.ts';
import { exportRequest, OK, refused, TRANSPORTS } from '../support/transports.ts';

const batch = (number) =>
  traces(
    Array.from({ length: 100 }, (_, n) => number * 100 + n).flatMap((n) => [
      tool(n, { bash_argv0: `p${number}` }),
      run(n),
    ]),
  );

/** Exports go on until `fail` makes one fail. Clients are told to retry, reads go on, and after `recover` all is stored once. */
export async function expectRecovery(service, { fail, recover, cause, code }) {
  expect(await exportRequest(service, 'grpc', batch(0))).toEqual(OK);
  await fail();
  let stored = 1;
  while ((await exportRequest(service, 'grpc', batch(stored))).outcome === 'ok') expect(++stored).toBeLessThan(500);

  const retry = () =>
    Promise.all(TRANSPORTS.map((transport, n) => exportRequest(service, transport, batch(stored + n))));
  const replies = await retry();
  // A smaller write may still have fitted.
  for (const reply of replies) expect([OK, refused('retry', cause)]).toContainEqual(reply);
  expect(replies).toContainEqual(refused('retry', cause));
  const acknowledged = stored + replies.filter(({ outcome }) => outcome === 'ok').length;
  expect((await service.get('/bash/classes')).total.calls).toBe(100 * acknowledged);
  expect((await fetch(`${service.url}/healthz`)).status).toBe(200);

  const readiness = async () => (await fetch(`${service.url}/readyz`)).json();
  await expect.poll(readiness, { timeout: 10_000 }).toMatchObject({ cause: code });
  expect(await service.get('/status')).toMatchObject({
    fault: { cause: code },
    findings: expect.arrayContaining([expect.objectContaining({ code })]),
  });
  expect(await (await fetch(`${service.url}/metrics`)).text()).toContain(`toolscope_store_fault{cause="${code}"} 1`);
  expect(service.output.stderr.match(/told to retry/g)).toHaveLength(1);
  expect(service.output.stderr).not.toContain('stack');

  await recover();
  await expect.poll(readiness, { timeout: 10_000 }).toEqual({ status: 'ok' });
  expect(await retry()).toEqual([OK, OK, OK]);
  const { rows } = await service.get('/stats?group_by=bash_argv0');
  expect(rows.map((row) => [row.calls, row.succeeded])).toEqual(Array(stored + 3).fill([100, 100]));
  const findings = async () => (await service.get('/status')).findings.map(({ code }) => code);
  await expect.poll(findings, { timeout: 10_000 }).toContain('exports_delayed');
}
