import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { demoConfig, startDemo } from '../../src/service/start-demo.ts';
import { Database } from '../../src/store/sqlite/driver.ts';
import { calls, HOSTILE, MINUTE, MONDAY } from '../reports/rig.ts';
import { clientOf } from '../support/client.ts';
import { event, log, logs } from '../support/records.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';

const RULES = fileURLToPath(new URL('../../deploy/prometheus-rules.yaml', import.meta.url));
const PATIENCE = { timeout: 60_000, interval: 250 };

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

/** Scrapes each second. Resolves with what asks its API. */
async function startPrometheus(folder: string, port: number, rule_files: string[]) {
  const config = join(folder, 'prometheus.json');
  const scrape_configs = [{ job_name: 'toolscope', static_configs: [{ targets: [`127.0.0.1:${port}`] }] }];
  const global = { scrape_interval: '1s', evaluation_interval: '500ms' };
  writeFileSync(config, JSON.stringify({ global, rule_files, scrape_configs }));
  const flags = [`--config.file=${config}`, `--storage.tsdb.path=${folder}/data`, '--web.listen-address=127.0.0.1:0'];
  const child = spawn('prometheus', flags, { stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  await expect.poll(() => said, PATIENCE).toContain('Server is ready');
  const [, address] = /msg="Listening on" .*address=(\S+)/.exec(said);
  return async (path) => (await (await fetch(`http://${address}/api/v1/${path}`)).json()).data;
}

test('each shipped rule runs on a Prometheus that scrapes the demo, and fires for its cause', async () => {
  expect(promtool(['check', 'rules', RULES]).status).toBe(0);
  const folder = scratch('demo');
  mkdirSync(folder);
  // The demo's destination is a folder, and this file stands in its way.
  writeFileSync(join(folder, 'reports'), '');
  let time = MONDAY;
  const config = demoConfig(folder, { http_port: 0, grpc_port: 0 });
  const demo = await startDemo({ ...config, log_level: 'silent' }, 600, () => time);
  onTestFinished(demo.close);
  await demo.reporting.catchUp();
  const client = clientOf(demo.httpPort, demo.grpcPort);

  // Beside the rules as they are shipped runs a copy in which days pass in seconds.
  const shipped = readFileSync(RULES, 'utf8');
  const quick = join(folder, 'quick.yaml');
  const hurried = shipped
    .replace(/^ +for: .*\n/gm, '')
    .replace(/\b14d\b/g, '8s')
    .replace(/\b\d+[mhd]\b/g, '4s');
  writeFileSync(quick, hurried.replaceAll('alert: Toolscope', 'alert: Quick'));
  const ask = await startPrometheus(folder, demo.httpPort, [RULES, quick]);
  const query = async (text) => (await ask(`query?query=${encodeURIComponent(text)}`)).result;
  const fired = async () =>
    (await query('count by (alertname) (last_over_time(ALERTS{alertname=~"Quick.*"}[5m]))')).map(({ metric }) =>
      metric.alertname.replace('Quick', ''),
    );
  const expectFired = (...names) => expect.poll(fired, PATIENCE).toEqual(expect.arrayContaining(names));

  await expect.poll(() => query('toolscope_cost_usd_total offset 8s'), PATIENCE).not.toEqual([]);
  for (const name of new Set(shipped.match(/toolscope_\w+/g))) expect(await query(name), name).not.toEqual([]);
  await expectFired('Silent');
  expect((await fired()).filter((name) => !/^(AlertFiring|Silent|Down)$/.test(name))).toEqual([]);

  const resource = { 'team.id': 'payments' };
  await client.send(
    calls(20, time, { prompted: 20, waited: 4 * MINUTE, resource }),
    logs([log('api_request', { at: time, request_id: 'dear', cost_usd: 200 })], resource),
    logs([event('tool_decision', 1, { at: time, decision: 'accept', permission_mode: 'bypassPermissions' })]),
  );
  await client.post('/v1/logs', '{');
  time += 5 * MINUTE;
  await demo.reporting.catchUp();
  await expectFired('TeamTimeLostDoubled', 'TeamCostDoubled', 'ExportsRefused', 'DeliveryFailing', 'AlertFiring');

  const other = new Database(config.db);
  other.exec('BEGIN IMMEDIATE');
  await client.post('/v1/traces', JSON.stringify(calls(1, time)));
  await expectFired('StoreUnwritable');
  other.exec('DROP TABLE documents; COMMIT');
  other.close();
  await expectFired('StoreUnreadable');
  await demo.close();
  await expect.poll(() => query('ALERTS{alertname="ToolscopeDown"}'), PATIENCE).toHaveLength(1);
  await expectFired('Down');

  const names = parse(shipped).groups[0].rules.map(({ alert }) => alert);
  expect((await fired()).map((name) => `Toolscope${name}`).sort()).toEqual([...names].sort());
  const { rules } = (await ask('rules')).groups.find(({ file }) => file === RULES);
  expect(rules.map(({ name, health }) => [name, health])).toEqual(names.map((name) => [name, 'ok']));
});
