import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { calls, HOSTILE, MONDAY } from '../reports/rig.ts';
import { serve } from '../support/serve.ts';

function promtool(args: string[], input = '') {
  const { error, status, stdout, stderr } = spawnSync('promtool', args, { input });
  if (error) throw new Error('these tests need promtool and prometheus on the PATH', { cause: error });
  return { status, output: `${stdout}${stderr}` };
}

test('promtool finds no fault in /metrics, and would find one', async () => {
  const service = await serve({
    alerts: { quiet: { preset: 'silence' } },
    destinations: { disk: { folder: 'unused' } },
  });
  await service.send(calls(3, MONDAY, { prompted: 1 }), calls(1, MONDAY, { name: HOSTILE[3] }));
  await service.reporting.catchUp();
  const text = await (await fetch(`${service.url}/metrics`)).text();
  expect(promtool(['check', 'metrics'], text)).toEqual({ status: 0, output: '' });
  expect(promtool(['check', 'metrics'], text.replaceAll('calls_total', 'calls')).status).not.toBe(0);
});
