import type { FastifyBaseLogger, FastifyInstance } from 'fastify';
import type { Answerer } from '../api/answer.ts';
import type { StoreWriter } from '../store/contract.ts';
import { FAULTS, type Fault, faultOf, faultProblem } from '../store/faults.ts';
import { PROBE } from '../store/own-documents.ts';

const PROBE_EVERY_MS = 1000;
/** About an export's size: a disk that is nearly full still takes a smaller write. */
const PROBE_BODY = JSON.stringify('x'.repeat(256 * 1024));
/** A fault that comes back within this time is the same one. */
const SAME_FAULT_MS = 60_000;

/** Knows whether the store takes writes, and logs each fault once. It finds the end of one without an export. */
export class StoreHealth {
  readonly #store: StoreWriter;
  readonly #log: FastifyBaseLogger;
  #failure: Fault | undefined;
  #logged: { cause: string; last: number; hasEnded: boolean } | undefined;
  #probe: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(store: StoreWriter, log: FastifyBaseLogger) {
    this.#store = store;
    this.#log = log;
  }

  /** Quick enough for any request. */
  fault(): Fault | undefined {
    try {
      this.#store.check();
    } catch (error) {
      this.failed(error);
    }
    return this.#failure;
  }

  failed(error: unknown): void {
    const fault = faultOf(error);
    if (!fault) {
      this.#log.error({ err: error }, 'an export was not stored; its client will retry');
      return;
    }
    const { cause, message } = fault;
    const now = performance.now();
    if (this.#logged?.cause !== cause || now - this.#logged.last > SAME_FAULT_MS) {
      this.#log.error({ cause, fix: FAULTS[cause][1] }, `exports are told to retry: ${message}`);
      this.#logged = { cause, last: now, hasEnded: false };
    }
    this.#logged.last = now;
    this.#failure = fault;
    if (!this.#isClosed) this.#probe ??= setTimeout(() => this.#tryWriting(), PROBE_EVERY_MS).unref();
  }

  stored(): void {
    if (this.#logged?.hasEnded === false) {
      this.#log.warn('exports are stored again');
      this.#logged.hasEnded = true;
    }
    this.#failure = undefined;
  }

  /** Tells each question of the fault. Without its file, a question that fails must not blame anything else. */
  around(answer: Answerer): Answerer {
    return (ask, ...rest) => {
      const fault = this.fault();
      return answer({ ...ask, fault }, ...rest).catch((error) => {
        throw fault?.cause === 'file_replaced' ? faultProblem(fault.cause) : error;
      });
    };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#probe);
  }

  async #tryWriting(): Promise<void> {
    try {
      if (this.#failure) {
        this.#store.check();
        await this.#store.putDocuments([{ ...PROBE, body: PROBE_BODY }]);
        if (!this.#isClosed) await this.#store.putDocuments([{ ...PROBE, body: null }]);
        this.stored();
      }
      this.#probe = undefined;
    } catch (error) {
      this.#probe = undefined;
      this.failed(error);
    }
  }
}

/** `/readyz` fails while exports do. `/healthz` fails only where a restart would cure it. */
export function addHealthRoutes(app: FastifyInstance, health: StoreHealth): void {
  for (const path of ['/healthz', '/readyz']) {
    app.get(path, { schema: { hide: true } }, async (_, reply) => {
      const fault = health.fault();
      const fails = fault && (path === '/readyz' || fault.cause === 'file_replaced');
      return fails ? reply.code(503).send({ status: 'unavailable', ...fault }) : { status: 'ok' };
    });
  }
}
