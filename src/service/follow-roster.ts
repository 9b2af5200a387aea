import { unwatchFile, watchFile } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyBaseLogger } from 'fastify';
import { readRoster } from '../config/read-roster.ts';
import { pseudonym } from '../sources/privacy/privacy.ts';
import type { StoreWriter } from '../store/contract.ts';
import { faultOf, whenUnlocked } from '../store/faults.ts';

const LOOK_EVERY_MS = 1000;

/** Stores the roster now and whenever its file changes. Resolves with a function that stops following it. */
export async function followRoster(file: string, key: string | null, store: StoreWriter, log: FastifyBaseLogger) {
  const load = async () => {
    const { roster, teamless } = readRoster(file);
    if (teamless.length > 0)
      log.warn({ file, lines: teamless.slice(0, 20) }, 'rows without a team are not in the roster');
    await store.setRoster(key ? new Map([...roster].map(([user, team]) => [pseudonym(user, key), team])) : roster);
  };
  let isStopped = false;
  await whenUnlocked(load);
  /** An edit waits for a store that is locked, full or down. */
  const loadPatiently = async () => {
    for (; !isStopped; await sleep(LOOK_EVERY_MS)) {
      try {
        return await load();
      } catch (error) {
        if (!faultOf(error)) return log.error({ err: error }, 'the roster stays as it was');
      }
    }
  };
  let loading = Promise.resolve();
  const reload = () => {
    loading = loading.then(loadPatiently);
  };
  // By polling, which also sees a file that is replaced, or mounted in a container.
  watchFile(file, { interval: LOOK_EVERY_MS, persistent: false }, reload);
  return async () => {
    isStopped = true;
    unwatchFile(file, reload);
    await loading;
  };
}
