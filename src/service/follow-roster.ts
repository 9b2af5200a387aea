import { unwatchFile, watchFile } from 'node:fs';
import type { FastifyBaseLogger } from 'fastify';
import { readRoster } from '../config/read-roster.ts';
import { pseudonym } from '../sources/privacy/privacy.ts';
import type { StoreWriter } from '../store/contract.ts';

const LOOK_EVERY_MS = 1000;

/** Stores the roster now and whenever its file changes. Resolves with a function that stops following it. */
export async function followRoster(file: string, key: string | null, store: StoreWriter, log: FastifyBaseLogger) {
  const load = async () => {
    const { roster, teamless } = readRoster(file);
    if (teamless.length > 0)
      log.warn({ file, lines: teamless.slice(0, 20) }, 'rows without a team are not in the roster');
    await store.setRoster(key ? new Map([...roster].map(([user, team]) => [pseudonym(user, key), team])) : roster);
  };
  let loading = load();
  await loading;
  const reload = () => {
    loading = loading.then(load).catch((error) => log.error({ err: error }, 'the roster stays as it was'));
  };
  // By polling, which also sees a file that is replaced, or mounted in a container.
  watchFile(file, { interval: LOOK_EVERY_MS, persistent: false }, reload);
  return async () => {
    unwatchFile(file, reload);
    await loading;
  };
}
