import { execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** Starts the engine.js that is `here`, with its data in `folder`. The first time, this downloads chdb, which is over 500 MB on disk. */
export async function startEngine(here: string, folder: string, settings: string[] = []) {
  if (!existsSync(join(here, 'node_modules', 'chdb'))) {
    execSync('npm install --prefix . --no-package-lock --no-audit --no-fund', { cwd: here, stdio: ['ignore', 2, 2] });
  }
  const child = spawn(process.execPath, [join(here, 'engine.js'), folder, ...settings], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const [line] = await Promise.race([once(child.stdout, 'data'), exited]);
  if (!Buffer.isBuffer(line)) throw new Error('the ClickHouse engine did not start');
  return {
    url: line.toString().trim(),
    async stop() {
      child.stdin.end();
      await exited;
    },
  };
}
