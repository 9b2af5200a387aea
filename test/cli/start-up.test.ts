import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/store/sqlite/driver.ts';
import { spawnService, toolscope } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';

const ANY_PORTS = ['--http-port', '0', '--grpc-port', '0'];

async function expectRefusal(args, cause) {
  const { code, stderr } = await toolscope(args);
  expect(stderr).toMatch(cause);
  expect(stderr.trimEnd().split('\n')).toHaveLength(1);
  expect(code).toBe(1);
}

test('serve prints the settings to paste, keeps its database private in the data folder, and stops cleanly', async () => {
  const data = scratch();
  const service = await spawnService([], { env: { XDG_DATA_HOME: data } });
  expect(service.output.stdout).toContain(`export OTEL_EXPORTER_OTLP_ENDPOINT=${service.url}\n`);
  expect((await fetch(`${service.url}/healthz`)).status).toBe(200);
  expect(statSync(join(data, 'toolscope', 'toolscope.db')).mode & 0o077).toBe(0);
  service.child.kill('SIGTERM');
  expect(await service.exited).toBe(0);
  expect(service.output.stderr).toBe('');
});

test.each(['--http-port', '--grpc-port'])('a busy %s is named, and no database is made', async (flag) => {
  const busy = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void busy.close());
  await once(busy, 'listening');
  const db = scratch('new.db');
  await expectRefusal(
    ['serve', '--db', db, ...ANY_PORTS, flag, String(busy.address().port)],
    new RegExp(`is in use.*${flag}`),
  );
  expect(existsSync(db)).toBe(false);
});

test('a folder that cannot be written is named', async () => {
  const file = scratch('file');
  writeFileSync(file, '');
  await expectRefusal(['serve', '--db', join(file, 'a.db'), ...ANY_PORTS], /folder is not writable/);
});

test.each([
  ['a text file', async (file) => writeFileSync(file, 'notes\n'.repeat(100)), /is not a toolscope database/],
  [
    "another program's database",
    async (file) => new Database(file).exec('CREATE TABLE t (a)').close(),
    /is not a toolscope database/,
  ],
  [
    'a database from a newer version',
    async (file) => {
      await (await serve({ db: file })).close();
      new Database(file).exec('PRAGMA user_version = 999').close();
    },
    /from a newer toolscope/,
  ],
])('%s is refused and left as it is', async (_name, make, cause) => {
  const file = scratch('a.db');
  await make(file);
  const before = readFileSync(file);
  await expectRefusal(['serve', '--db', file, ...ANY_PORTS], cause);
  await expectRefusal(['stats', '--db', file], cause);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('reading or rebuilding a database that is not there makes none', async () => {
  const db = scratch('typo.db');
  for (const command of ['stats', 'rebuild', 'export']) await expectRefusal([command, '--db', db], /does not exist/);
  expect(existsSync(db)).toBe(false);
});

test('--version and --help', async () => {
  expect((await toolscope(['--version'])).stdout).toBe(`${JSON.parse(readFileSync('package.json', 'utf8')).version}\n`);
  expect((await toolscope(['serve', '--help'])).stdout).toContain('--http-port <port>');
});
