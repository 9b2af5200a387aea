import { availableParallelism } from 'node:os';
import { Problem } from '../runtime/problem.ts';
import { Threads } from '../runtime/thread.ts';
import { steadyNow, tooSlow } from '../store/deadline.ts';
import type { StoreAddress } from '../store/open-store.ts';
import type { Answerer, Ask } from './answer.ts';
import { JUDGING_PATHS, QUICK_PATHS } from './questions.ts';
import type { ReaderMethods } from './reader-thread.ts';

/** On two cores, a second would only take ingest's. */
const JUDGING_THREADS = availableParallelism() > 2 ? 2 : 1;
const MOST_WAITING = 256;
const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 512 };

const sharedNumber = () => new Int32Array(new SharedArrayBuffer(4));

/**
 * Answers questions in three lanes of threads: quick, slow and judging. A quick one that runs long while others wait
 * starts again among the slow. A question is asked to stop, since a new thread would take long to start.
 */
export function startReaders(workerData: StoreAddress, timeoutMs: number) {
  const options = { workerData, resourceLimits, concurrentTasksPerWorker: 1, idleTimeout: 60_000, stricterFIFO: true };
  const lane = (maxThreads: number) => new Threads<ReaderMethods>('api/reader-thread.js', { ...options, maxThreads });
  const [quick, inLine] = [lane(1), sharedNumber()];
  let slow: typeof quick | undefined;
  let judging: typeof quick | undefined;
  const running = new Map<Int32Array, Promise<unknown>>();

  async function run(ask: Ask, unwanted: Int32Array) {
    const deadline = steadyNow() + timeoutMs;
    if (QUICK_PATHS.has(ask.path)) {
      Atomics.add(inLine, 0, 1);
      const reply = await quick
        .call('answer', [ask, deadline, unwanted, inLine])
        .finally(() => Atomics.sub(inLine, 0, 1));
      if (reply || unwanted[0]) return reply;
    }
    if (JUDGING_PATHS.has(ask.path)) {
      judging ??= lane(JUDGING_THREADS);
      return judging.call('answer', [ask, deadline, unwanted]);
    }
    slow ??= lane(1);
    return slow.call('answer', [ask, deadline, unwanted]);
  }

  /** The timeout counts from here, the wait for a thread included. */
  const answer: Answerer = (ask, signal) =>
    new Promise((resolve, reject) => {
      const waiting = QUICK_PATHS.has(ask.path) ? Atomics.load(inLine, 0) : running.size;
      if (waiting > MOST_WAITING) throw new Problem('unavailable', 'too many questions are waiting; retry');
      const unwanted = sharedNumber();
      // A thread looks only between statements, so the refusal does not wait for it.
      const giveUp = () => {
        Atomics.store(unwanted, 0, 1);
        reject(tooSlow());
      };
      const timer = setTimeout(giveUp, timeoutMs);
      signal?.addEventListener('abort', giveUp);
      if (signal?.aborted) giveUp();
      const done = run(ask, unwanted)
        .then((reply) => (reply ? resolve(reply) : giveUp()))
        .catch((error) => reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? tooBig() : error))
        .finally(() => {
          clearTimeout(timer);
          running.delete(unwanted);
        });
      running.set(unwanted, done);
    });

  return {
    answer,
    /** Resolves once the first question need not wait for its thread. */
    warm: quick.call('open', []).catch(() => {}),
    async close() {
      for (const unwanted of running.keys()) Atomics.store(unwanted, 0, 1);
      await Promise.all([this.warm, ...running.values()]);
      await Promise.all([quick.stop(), slow?.stop(), judging?.stop()]);
    },
  };
}

const tooBig = () => new Problem('too_large', 'the answer needs too much memory; narrow the range, or group by less');
