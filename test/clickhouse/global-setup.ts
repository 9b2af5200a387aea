import { existsSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestProject } from 'vitest/node';
import { startEngine } from './start-engine.ts';

/** Every insert is synced, which takes no time in memory. */
function roomyFolder() {
  const memory = existsSync('/dev/shm') && statfsSync('/dev/shm');
  return memory && memory.bavail * memory.bsize > 2 ** 30 ? '/dev/shm' : tmpdir();
}

/** With so few rows, threads and compiled expressions cost more than they save. */
const LEAN = [
  'max_threads=1',
  'output_format_parallel_formatting=0',
  'local_filesystem_read_method=pread',
  'compile_expressions=0',
  'compile_aggregate_expressions=0',
  'compile_sort_description=0',
];

/** Starts an engine for each worker, since one runs a statement at a time, unless TEST_CLICKHOUSE_URL names a server. */
export default async function setUp({ config }: TestProject) {
  if (process.env.TEST_CLICKHOUSE_URL) return;
  const folder = mkdtempSync(join(roomyFolder(), 'toolscope-clickhouse-'));
  const engines = [];
  while (engines.length < config.maxWorkers) {
    engines.push(await startEngine(fileURLToPath(new URL('.', import.meta.url)), mkdtempSync(`${folder}/`), LEAN));
  }
  process.env.TEST_CLICKHOUSE_URL = engines.map(({ url }) => url).join(' ');
  return async () => {
    await Promise.all(engines.map((engine) => engine.stop()));
    rmSync(folder, { recursive: true, force: true });
  };
}
