// Makes format-N.db, a small database of the format that this checkout writes, for later releases to open.
// Run `npm run format-database` before releasing a new format. Never remake a released one.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { MIGRATIONS } from '../../migrations/sqlite/index.ts';
import { DEFAULT_JOIN_SETTINGS } from '../../src/calls/call.ts';
import { importFile } from '../../src/ingest/files/import-file.ts';
import { DEFAULT_PRIVACY } from '../../src/sources/privacy/privacy.ts';
import { openReader, openWriter } from '../../src/store/open-store.ts';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'toolscope-format-'));
const address = { kind: 'sqlite', file: join(folder, 'toolscope.db') };
const target = beside(`format-${Object.keys(MIGRATIONS).length}.db`);

const writer = await openWriter(address, DEFAULT_JOIN_SETTINGS);
const reader = await openReader(address);
const report = {
  onRead() {},
  onProblem(problem) {
    throw new Error(problem);
  },
};
for (const file of [
  'old-day.jsonl',
  '../recordings/details-2.1.358/otlp.jsonl',
  '../recordings/sdk-two-computers/otlp.jsonl',
]) {
  await importFile(writer, DEFAULT_PRIVACY, beside(file), report);
}
const senders = await reader.senders({ from: 0, to: Date.UTC(2100, 0), filters: [] });
const users = senders.map(({ origin }) => origin.user).filter((user) => user !== null);
await writer.setRoster(new Map(users.map((user) => [user.toLowerCase(), 'platform'])));
while (await writer.prune({ commandsBefore: 0, callsBefore: Date.UTC(2025, 0, 2) }));
await writer.close();

rmSync(target, { force: true });
await reader.backup(target);
await reader.close();
rmSync(folder, { recursive: true });
console.log(target);
