import { Problem } from '../../../runtime/problem.ts';
import { steadyNow } from '../../deadline.ts';
import type { Connection } from '../connection.ts';
import { readState } from '../state.ts';
import { rollUp } from './rollups.ts';

/** A day is rolled up once no write has touched it for this long. */
const QUIET_MS = 2000;
/** Rolling up takes at most about one part in this many of the time. */
const PACE = 5;
const CLOSING_MS = 3000;

/** Keeps the rollups up to date in the background. Answers are right without them, so an outage only puts this off. */
export class Roller {
  readonly #connection: Connection;
  #timer: NodeJS.Timeout | undefined;
  #isRunning = false;
  #isWanted = false;
  #isClosed = false;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.wake();
  }

  wake(delay = QUIET_MS): void {
    this.#isWanted = true;
    if (!this.#isRunning && !this.#isClosed) this.#timer ??= setTimeout(() => this.#run(), delay).unref();
  }

  /** Spends a last moment on what is out of date, so that a command which imports and ends leaves quick answers. */
  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#connection.deadline.time = steadyNow() + CLOSING_MS;
    if (this.#isWanted) await this.#rollUp(Number.POSITIVE_INFINITY);
    await this.#connection.close();
  }

  async #run(): Promise<void> {
    const start = Date.now();
    this.#timer = undefined;
    this.#isRunning = true;
    this.#isWanted = false;
    const isLeft = await this.#rollUp(start - QUIET_MS);
    this.#isRunning = false;
    if (isLeft || this.#isWanted) this.wake(Math.max(QUIET_MS, PACE * (Date.now() - start)));
  }

  async #rollUp(quietSince: number): Promise<boolean> {
    try {
      return await rollUp(this.#connection, (await readState(this.#connection)).generation.id, quietSince);
    } catch (error) {
      if (error instanceof Problem) return true;
      throw error;
    }
  }
}
