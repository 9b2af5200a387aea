import { workerData } from 'node:worker_threads';
import { threadOf } from '../runtime/thread.ts';
import type { StoreReader } from '../store/contract.ts';
import { openReader, type StoreAddress } from '../store/open-store.ts';
import { type Ask, answer } from './answer.ts';

/** How long a question may keep others waiting, where it has to give way. */
const TURN_MS = 250;

let store: StoreReader | undefined;

const methods = {
  async open(): Promise<void> {
    store ??= await openReader(workerData as StoreAddress);
  },
  /** Nothing is returned if `unwanted` is set, or if `inLine` counts others when its turn is over. Both are shared. */
  async answer(ask: Ask, deadline: number, unwanted: Int32Array, inLine?: Int32Array) {
    await methods.open();
    const turnEnds = performance.now() + TURN_MS;
    let hasStopped = false;
    const shouldStop = () =>
      (hasStopped ||=
        Atomics.load(unwanted, 0) > 0 || (!!inLine && Atomics.load(inLine, 0) > 1 && performance.now() > turnEnds));
    if (shouldStop()) return undefined;
    store?.setDeadline(deadline, shouldStop);
    return answer(store as StoreReader, ask).catch((error) => (hasStopped ? undefined : Promise.reject(error)));
  },
};

export type ReaderMethods = typeof methods;
export default threadOf(methods);
