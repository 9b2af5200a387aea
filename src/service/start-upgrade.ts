import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyBaseLogger } from 'fastify';
import type { StoreWriter } from '../store/contract.ts';

const RETRY_MS = 5 * 60_000;

/** Fills in what an earlier format lacks, until `stop`. `tried` resolves when that has ended or first failed. */
export function startUpgrade(store: StoreWriter, log: FastifyBaseLogger) {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function attempt(): Promise<boolean> {
    try {
      // Writes that arrived during a step go first.
      while (!signal.aborted && (await store.upgrade())) await sleep(10);
      return true;
    } catch (error) {
      log.error({ err: error }, 'the upgrade of stored data failed, and will be tried again');
      return false;
    }
  }
  const tried = attempt();
  const running = (async () => {
    for (let isDone = await tried; !isDone; isDone = await attempt())
      await sleep(RETRY_MS, null, { signal }).catch(() => {});
  })();
  return {
    tried,
    async stop() {
      stopping.abort();
      await running;
    },
  };
}
