import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { FastifyBaseLogger } from 'fastify';
import type { Config } from '../config/options.ts';
import type { Retention, StoreWriter } from '../store/contract.ts';
import { RETENTION_CLOCK } from '../store/own-documents.ts';
import { advance, isFarOff, type RetentionClock } from '../store/retention-clock.ts';
import { DAY } from '../store/tallies/time-buckets.ts';
import { withReader } from './open-configured.ts';

const IDLE_MS = 10 * 60_000;

/** Whole UTC days go, so everything is kept for at least its age. */
function retentionAt(now: number, latest: number, { retain_commands_days, retain_calls_days }: Config): Retention {
  const before = (days: number | undefined) => (days ? Math.max(0, Math.floor(now / DAY) - days) * DAY : 0);
  const shortest = Math.min(retain_commands_days || Infinity, retain_calls_days || Infinity);
  const commandsFrom = (Math.ceil(latest / DAY) + shortest) * DAY;
  return { commandsFrom, commandsBefore: before(retain_commands_days), callsBefore: before(retain_calls_days) };
}

/** A store that has had no retention yet still knows when it was last written to. */
const storedClock = (config: Config, now: number) =>
  withReader(config, async (store): Promise<RetentionClock> => {
    const [stored] = await store.documents(RETENTION_CLOCK.kind);
    if (stored) return JSON.parse(stored.body);
    const written = Object.values((await store.summary()).counters).map(({ last }) => last);
    return { time: written.length > 0 ? Math.min(now, Math.max(...written)) : now, jump: null };
  });

/** Applies retention, if any is set, until the function that it resolves with is called. */
export async function startPruning(
  store: StoreWriter,
  config: Config,
  now: () => number,
  log: FastifyBaseLogger,
  upgraded: Promise<unknown>,
) {
  if (!config.retain_commands_days && !config.retain_calls_days) {
    // Left standing, it would take the time without retention for a jump.
    const [stored] = await withReader(config, (reader) => reader.documents(RETENTION_CLOCK.kind));
    if (stored) await store.putDocuments([{ ...RETENTION_CLOCK, body: null }]);
    return async () => {};
  }
  let clock = await storedClock(config, now());
  let ticked = performance.now();
  let hasWarned = false;
  async function tick(): Promise<void> {
    clock = advance(clock, now(), performance.now() - ticked);
    ticked = performance.now();
    if (isFarOff(clock) && !hasWarned)
      log.warn({ days: Math.round(clock.jump.by / DAY) }, 'the clock has jumped, and retention does not follow it yet');
    hasWarned = isFarOff(clock);
    await store.putDocuments([{ ...RETENTION_CLOCK, body: JSON.stringify(clock) }]).catch(() => {});
  }

  const stop = new AbortController();
  const rest = (ms: number) => sleep(ms, null, { signal: stop.signal }).catch(() => {});
  async function prune(): Promise<void> {
    const retention = retentionAt(Math.min(clock.time, now()), Math.max(clock.time, now()), config);
    for (
      let start = performance.now();
      !stop.signal.aborted && (await store.prune(retention));
      start = performance.now()
    ) {
      // Resting as long as the step took leaves ingest at least half of the writer's time.
      await rest(performance.now() - start);
    }
  }
  await tick();
  const pruning = (async () => {
    // A day that is sealed before the upgrade has reached it would lack the new measures for good.
    await Promise.race([upgraded, once(stop.signal, 'abort')]);
    while (!stop.signal.aborted) {
      await prune().catch((error) => log.error({ err: error }, 'a step of retention failed, and will be tried again'));
      await rest(IDLE_MS);
      await tick();
    }
  })();
  return async () => {
    stop.abort();
    await pruning;
  };
}
