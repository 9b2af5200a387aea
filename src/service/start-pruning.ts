import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyBaseLogger } from 'fastify';
import type { Config } from '../config/options.ts';
import type { Retention, StoreWriter } from '../store/contract.ts';
import { DAY } from '../store/tallies/time-buckets.ts';

const IDLE_MS = 10 * 60_000;

/** Whole UTC days go, so everything is kept for at least its age. */
function retentionAt(now: number, { retain_commands_days, retain_calls_days }: Config): Retention {
  const before = (days: number | undefined) => (days ? Math.max(0, Math.floor(now / DAY) - days) * DAY : 0);
  return { commandsBefore: before(retain_commands_days), callsBefore: before(retain_calls_days) };
}

/** Applies retention, if any is set, until the function that it returns is called. */
export function startPruning(store: StoreWriter, config: Config, now: () => number, log: FastifyBaseLogger) {
  const stop = new AbortController();
  const prune = async () => {
    while (!stop.signal.aborted) {
      const start = performance.now();
      const hasMore = await store.prune(retentionAt(now(), config)).catch((error) => {
        log.error({ err: error }, 'a step of retention failed, and will be tried again');
        return false;
      });
      // Resting as long as the step took leaves ingest at least half of the writer's time.
      await sleep(hasMore ? performance.now() - start : IDLE_MS, null, { signal: stop.signal }).catch(() => {});
    }
  };
  const pruning = config.retain_commands_days || config.retain_calls_days ? prune() : undefined;
  return async () => {
    stop.abort();
    await pruning;
  };
}
