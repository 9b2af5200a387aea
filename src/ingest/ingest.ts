import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { piecesToWire } from '../otlp/json/json-to-wire.ts';
import { parseInPieces } from '../otlp/json/parse-json.ts';
import { LIMITS } from '../otlp/limits.ts';
import type { Encoding } from '../otlp/receivers/replies.ts';
import type { Sink, Slot } from '../otlp/receivers/sink.ts';
import type { Signal } from '../otlp/records.ts';
import { Refusal } from '../otlp/refusal.ts';
import { type Rejections, reject } from '../otlp/rejections.ts';
import { Problem } from '../runtime/problem.ts';
import type { Privacy } from '../sources/privacy/privacy.ts';
import { Scrubber } from '../sources/privacy/scrubber.ts';
import type { StoreWriter } from '../store/contract.ts';
import { refusedCounter } from './counters.ts';
import { readExport } from './prepare-export.ts';

/** Decoding runs ahead of the store by this many bytes: enough to keep it busy, and no more, for memory's sake. */
const DECODED_AHEAD_BYTES = 16 * 1024 * 1024;
/** What an export counts for in the queue beside its body, so that empty ones are bounded too. */
const SLOT_BYTES = 4096;
const COUNT_EVERY_MS = 200;
const PROGRESS_BYTES = 64 * 1024;

/** An export that is still arriving. */
interface Upload {
  /** When it last passed a multiple of `PROGRESS_BYTES`. */
  progressed: number;
  evict(): void;
}

export interface IngestSettings {
  readonly privacy: Privacy;
  /** Bytes of exports that may be held at once. One export alone is always let in. */
  readonly queueBytes: number;
  /** Takes the `Authorization` value of an export. */
  mayWrite(authorization: string | undefined): boolean;
}

interface IngestEvents {
  /** An export was committed, this many seconds after it was handed to the store. */
  committed: [seconds: number];
  /** The store failed, and the client was told to retry. */
  failed: [error: unknown];
}

/** Takes exports from the receivers to the store, in order, through a queue that is bounded in bytes. */
export class Ingest extends EventEmitter<IngestEvents> implements Sink {
  queuedBytes = 0;
  readonly #store: StoreWriter;
  readonly #settings: IngestSettings;
  #scrubber: Scrubber;
  readonly #uploads = new Set<Upload>();
  #turn: Promise<unknown> = Promise.resolve();
  #decodedBytes = 0;
  #onRoom: (() => void) | undefined;
  #counts: Record<string, number> = {};
  #countTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(store: StoreWriter, settings: IngestSettings) {
    super();
    this.#store = store;
    this.#settings = settings;
    this.#scrubber = new Scrubber(settings.privacy);
  }

  admit(authorization: string | undefined): Slot {
    if (!this.#settings.mayWrite(authorization)) {
      throw new Refusal('unauthenticated', 'send an ingest token as "Authorization: Bearer <token>"');
    }
    let held = 0;
    let tell: (refusal: Refusal) => void;
    const release = () => {
      this.#uploads.delete(upload);
      this.queuedBytes -= held;
      held = 0;
    };
    const upload: Upload = {
      progressed: performance.now(),
      evict() {
        release();
        tell(new Refusal('unavailable', 'the queue is full, and this upload is slow; retry'));
      },
    };
    const take = (bytes: number) => {
      const fits = () => this.queuedBytes === held || this.queuedBytes + bytes <= this.#settings.queueBytes;
      for (const other of fits() ? [] : this.#uploads) {
        if (other !== upload && !fits() && performance.now() - other.progressed > LIMITS.slowUploadMs) other.evict();
      }
      if (!fits()) throw new Refusal('unavailable', 'the queue is full; retry');
      if ((held % PROGRESS_BYTES) + bytes >= PROGRESS_BYTES) upload.progressed = performance.now();
      held += bytes;
      this.queuedBytes += bytes;
    };
    take(SLOT_BYTES);
    return {
      hold: (bytes, evict) => {
        take(bytes);
        tell = evict;
        this.#uploads.add(upload);
      },
      store: (signal, encoding, open) => {
        this.#uploads.delete(upload);
        return this.#ingest(signal, encoding, open);
      },
      release,
    };
  }

  setPrivacy(privacy: Privacy): void {
    this.#scrubber = new Scrubber(privacy);
  }

  refused(refusal: Refusal): void {
    this.#count(refusedCounter(refusal.kind));
  }

  misdirected(mistake: string): void {
    this.#count(mistake);
  }

  /** Call this when no client is left to answer. Once it resolves, nothing more is handed to the store. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#turn;
    await this.#flush();
  }

  /** Saves the counts that are not yet stored. If the store is down they wait for the next time. */
  async #flush(): Promise<void> {
    clearTimeout(this.#countTimer);
    this.#countTimer = undefined;
    const counts = this.#counts;
    this.#counts = {};
    if (Object.keys(counts).length === 0) return;
    await this.#store.write([], counts).catch(() => {
      for (const [name, count] of Object.entries(counts)) this.#count(name, count);
    });
  }

  #count(name: string, rise = 1): void {
    this.#counts[name] = (this.#counts[name] ?? 0) + rise;
    if (!this.#isClosed) this.#countTimer ??= setTimeout(() => this.#flush(), COUNT_EVERY_MS).unref();
  }

  async #ingest(signal: Signal, encoding: Encoding, open: () => Promise<Buffer>): Promise<Rejections> {
    const rejections: Rejections = new Map();
    const handedOver = this.#turn.then(async () => {
      while (this.#decodedBytes > DECODED_AHEAD_BYTES) {
        await new Promise<void>((resolve) => {
          this.#onRoom = resolve;
        });
      }
      if (this.#isClosed) throw new Refusal('unavailable', 'the service is stopping; retry');
      const body = await open();
      const request = encoding === 'json' ? piecesToWire(signal, parseInPieces(body), rejections, body.length) : body;
      const { add, write } = this.#store.gather();
      const steps = readExport(signal, request, this.#scrubber, rejections, add);
      let step = steps.next();
      // Questions and their answers pass through this thread too.
      for (; !step.done; step = steps.next()) await setImmediate();
      return { written: this.#write(write(step.value), request.length) };
    });
    this.#turn = handedOver.catch(() => {});
    try {
      for (const [reason, count] of await (await handedOver).written) reject(rejections, reason, count);
      return rejections;
    } catch (error) {
      if (!(error instanceof Refusal)) this.emit('failed', error);
      throw error instanceof Problem ? new Refusal('unavailable', error.message) : error;
    }
  }

  async #write(written: Promise<Rejections>, bytes: number): Promise<Rejections> {
    const start = performance.now();
    this.#decodedBytes += bytes;
    try {
      const rejections = await written;
      this.emit('committed', (performance.now() - start) / 1000);
      return rejections;
    } finally {
      this.#decodedBytes -= bytes;
      this.#onRoom?.();
    }
  }
}
