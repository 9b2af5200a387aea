// Has release 0.1 (commit d35aecd) write a store of each kind, with pruned days, a roster and report history, and keeps
// them with its answers. With that release built in FOLDER: node test/formats/release-0.1/make.js FOLDER
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync } from 'node:zlib';
import { createClient } from '@clickhouse/client';
import { runnerImport } from 'vite';

const released = (path) => import(join(process.argv[2], 'dist/src', path));
const { loadConfig } = await released('config/load-config.js');
const { startService } = await released('service/start-service.js');
const { withWriter } = await released('service/open-configured.js');
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const typed = async (path) => (await runnerImport(beside(path), { configFile: false })).module;
const { startEngine } = await typed('../../clickhouse/start-engine.ts');
const { DAY, NOW, RECORDINGS, REQUESTS, ROUTES, WATERMARK } = await typed('inputs.ts');
const keep = (name, content) => writeFileSync(beside(`${name}.br`), brotliCompressSync(content));
const folder = mkdtempSync(join(tmpdir(), 'toolscope-release-'));

async function fill(store) {
  const config = loadConfig(
    {
      ...store,
      http_port: 0,
      grpc_port: 0,
      destinations: { folder: { folder } },
      schedules: { weekly: { cron: '0 8 * * tue', destinations: ['folder'] } },
      alerts: { failing: { measure: 'failure_rate', above: 0.01, window: '7d' } },
    },
    {},
  );
  let now = NOW - DAY;
  const service = await startService(config, () => now);
  const url = `http://127.0.0.1:${service.httpPort}`;
  const recorded = RECORDINGS.flatMap((name) =>
    readFileSync(beside(`../../recordings/${name}/otlp.jsonl`), 'utf8')
      .trim()
      .split('\n'),
  );
  for (const body of [...REQUESTS.map((each) => JSON.stringify(each)), ...recorded]) {
    const signal = { Spans: 'traces', Logs: 'logs', Metrics: 'metrics' }[/"resource(\w+)"/.exec(body)[1]];
    await fetch(`${url}/v1/${signal}`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  }
  await withWriter(config, async (writer) => {
    await writer.setRoster(new Map([['ann@example.com', 'platform']]));
    while (await writer.prune({ commandsBefore: 0, callsBefore: WATERMARK }));
  });
  await service.reporting.catchUp();
  now = NOW;
  await service.reporting.catchUp();
  const get = async (route) => (await fetch(`${url}/api/v1${route}`)).json();
  const answers = {};
  for (const route of [...ROUTES, `/reports/${(await get('/reports')).rows[0].id}`]) answers[route] = await get(route);
  await service.close();
  return answers;
}

const db = join(folder, 'toolscope.db');
const sqlite = await fill({ db });
keep('sqlite.db', readFileSync(db));

const engine = await startEngine(beside('../../clickhouse'), mkdtempSync(join(folder, 'engine-')));
const clickhouse = await fill({
  store: 'clickhouse',
  clickhouse_url: new URL('/old?request_timeout=60000', engine.url).href,
});
const client = createClient({ url: engine.url });
const ask = async (query) => Buffer.concat(await (await client.exec({ query })).stream.toArray());
const names = await ask("SELECT name FROM system.tables WHERE database = 'old' AND engine != 'View' FORMAT TSV");
const tables = {};
for (const name of names.toString().trim().split('\n')) {
  tables[name] = (await ask(`SELECT * FROM old.${name} FORMAT RowBinary`)).toString('base64');
}
await client.close();
await engine.stop();
keep('clickhouse.json', JSON.stringify(tables));
keep('answers.json', JSON.stringify({ sqlite, clickhouse }));
rmSync(folder, { recursive: true });
