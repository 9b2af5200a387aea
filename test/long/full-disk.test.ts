import { spawnSync } from 'node:child_process';
import { rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, test } from 'vitest';
import { expectRecovery } from '../faults/store-down.ts';
import { spawnService } from '../support/command-line.ts';
import { scratch } from '../support/scratch.ts';

test('a disk that is really full', async ({ skip }) => {
  const folder = scratch();
  skip(
    spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', folder]).status !== 0,
    'mounting a tmpfs needs root',
  );
  onTestFinished(() => void spawnSync('umount', [folder]));
  const filler = join(folder, 'filler');
  await expectRecovery(await spawnService(['--db', join(folder, 'toolscope.db')]), {
    fail() {
      const { bavail, bsize } = statfsSync(folder);
      writeFileSync(filler, Buffer.alloc(bavail * bsize - 500_000));
    },
    recover: () => rmSync(filler),
    cause: 'the disk is full',
    code: 'disk_full',
  });
});

// A file system cannot be made read-only while a file on it is open for writing, but a file can.
test('files that become read-only', async ({ skip }) => {
  const db = scratch('toolscope.db');
  const service = await spawnService(['--db', db]);
  const chattr = (change) => spawnSync('chattr', [change, db, `${db}-wal`]).status;
  onTestFinished(() => void chattr('-i'));
  skip(chattr('-i') !== 0 || process.getuid?.() !== 0, 'chattr needs root, and a file system such as ext4');
  await expectRecovery(service, {
    fail: () => chattr('+i'),
    recover: () => chattr('-i'),
    cause: 'read-only',
    code: 'read_only',
  });
});
