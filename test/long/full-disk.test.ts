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
