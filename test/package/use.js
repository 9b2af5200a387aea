// Has an installed `toolscope`, given by its path, do the main job in an empty home.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const [program] = process.argv.slice(2);
const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const home = mkdtempSync(join(tmpdir(), 'toolscope-package-'));
const env = { PATH: process.env.PATH, HOME: home, TOOLSCOPE_MANAGED_DIR: join(home, 'managed') };
const options = { cwd: home, env, timeout: 120_000, encoding: 'utf8' };

async function whileRunning(args, use) {
  const child = spawn(program, [...args, '--http-port', '0', '--grpc-port', '0'], {
    ...options,
    stdio: [0, 'pipe', 2],
  });
  const closed = once(child, 'close');
  try {
    const [url] = /http:\S+/.exec(await Promise.race([once(child.stdout, 'data'), closed]));
    await use(async (path, init) => {
      const response = await fetch(new URL(path, url), init);
      assert.equal(response.status, 200, path);
      return response.text();
    });
  } finally {
    child.kill();
  }
  assert.deepEqual(await closed, [0, null]);
}

const lines = read('../recordings/headless-2.1.358/otlp.jsonl').trim().split('\n');
const { calls } = JSON.parse(read('../recordings/headless-2.1.358/expected.json')).all['/api/v1/bash/classes'].total;
try {
  await whileRunning(['serve'], async (get) => {
    for (const body of lines) {
      const signal = { resourceSpans: 'traces', resourceLogs: 'logs' }[Object.keys(JSON.parse(body))[0]] ?? 'metrics';
      await get(`/v1/${signal}`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
    }
    assert.equal(JSON.parse(await get('/api/v1/bash/classes')).total.calls, calls);
    const { paths } = JSON.parse(await get('/docs/json'));
    const plain = Object.keys(paths).filter(
      (path) => paths[path].get && !path.includes('{') && !paths[path].get.parameters?.some(({ required }) => required),
    );
    const assets = [...(await get('/')).matchAll(/(?:src|href)="([^"#]+)"/g)].map(([, path]) => path);
    assert.ok(assets.some((path) => path.endsWith('.js')));
    for (const path of [...plain, ...assets, '/metrics', '/docs/static/swagger-ui-bundle.js']) await get(path);
  });
  await whileRunning(['demo', '--calls', '50'], (get) => get('/api/v1/stats'));
  for (const args of [['stats'], ['report'], ['backup', 'copy.db']]) execFileSync(program, args, options);
  const transcripts = new URL('../recordings/sessions/terminal-2.1.358/projects', import.meta.url);
  cpSync(transcripts, join(home, '.claude/projects'), { recursive: true });
  assert.match(execFileSync(program, ['scan'], options), /7 prompts, of 11 calls/);

  const installed = createRequire(realpathSync(program));
  const manifests = ['../../package.json', '../../bench/package.json'].map((path) => JSON.parse(read(path)));
  const unwanted = { ...manifests[0].devDependencies, ...manifests[1].dependencies, ...manifests[1].devDependencies };
  // gRPC brings its own protobufjs.
  for (const name of Object.keys(unwanted).filter((each) => each !== 'protobufjs'))
    assert.throws(() => installed.resolve(name), { code: 'MODULE_NOT_FOUND' }, name);
  console.log(`${program} works`);
} finally {
  rmSync(home, { recursive: true });
}
