import { execFileSync, spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../src/store/sqlite/driver.ts';
import { cappedService } from './capped-service.ts';
import { expectRecovery } from './store-down.ts';

test('a database that another process has locked', async () => {
  const service = await cappedService();
  const other = new Database(service.file);
  onTestFinished(() => void other.close());
  await expectRecovery(service, {
    fail: () => other.exec('BEGIN EXCLUSIVE'),
    recover: () => other.exec('ROLLBACK'),
    cause: 'locked by another process',
    code: 'store_locked',
  });
  expect(service.output.stderr).toContain('locked by another process');
});

// `prlimit` comes with Linux, and needs no root to set a soft limit on a process of one's own.
test.skipIf(spawnSync('prlimit', ['--version']).error)('files that cannot grow', async () => {
  const service = await cappedService();
  const limit = (bytes) => execFileSync('prlimit', ['--pid', String(service.child.pid), `--fsize=${bytes}:`]);
  await expectRecovery(service, {
    fail: () => limit(statSync(`${service.file}-wal`).size + 500_000),
    recover: () => limit('unlimited'),
    cause: 'the disk is full',
    code: 'disk_failing',
  });
});
