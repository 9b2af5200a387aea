import { move, Piscina, transferableSymbol, valueSymbol } from 'piscina';
import { packageFile } from './package-files.ts';
import { Problem } from './problem.ts';

type Methods<T> = { [Name in keyof T]: (...args: never[]) => unknown };
type Reply = { result?: unknown; error?: Error; problem?: Problem['kind'] | undefined };
type Options = ConstructorParameters<typeof Piscina>[0];

/** Worker threads whose methods are called from here: by default one, which takes all calls at once and in order. */
export class Threads<T extends Methods<T>> {
  /** False from when a thread dies, which fails its calls, until the next call. */
  isRunning = false;
  readonly #pool: Piscina;

  /** `file` is a path under `src/`, as built. */
  constructor(file: string, options: Options = {}) {
    const one = { minThreads: 1, maxThreads: 1, concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER };
    // Waiting on atomics would stop an idle thread's timers.
    this.#pool = new Piscina({ filename: packageFile(`#built/${file}`), atomics: 'disabled', ...one, ...options });
    for (const event of ['error', 'workerDestroy']) this.#pool.on(event, () => (this.isRunning = false));
  }

  async call<Name extends keyof T & string>(
    method: Name,
    args: Parameters<T[Name]>,
    moved: ArrayBuffer[] = [],
  ): Promise<Awaited<ReturnType<T[Name]>>> {
    this.isRunning = true;
    const { result, error, problem }: Reply = await this.#pool.run({ method, args }, { transferList: moved as never });
    if (error) throw problem ? new Problem(problem, error.message) : error;
    return result as Awaited<ReturnType<T[Name]>>;
  }

  stop(): Promise<void> {
    return this.#pool.destroy();
  }
}

/** The default export of a thread's file. A result's `body`, if it is a `Uint8Array` of its own, is moved and not copied. */
export const threadOf =
  <T extends Methods<T>>(methods: T) =>
  async ({ method, args }: { method: keyof T; args: never[] }) => {
    try {
      const result = await methods[method](...args);
      const { body } = (result ?? {}) as { body?: unknown };
      const isWhole = body instanceof Uint8Array && !Buffer.isBuffer(body);
      return isWhole ? move({ [valueSymbol]: { result }, [transferableSymbol]: [body.buffer] } as never) : { result };
    } catch (thrown) {
      // Errors of native modules do not survive the copy between threads.
      const { message, stack } = thrown as Error;
      const problem = thrown instanceof Problem ? thrown.kind : undefined;
      return { error: Object.assign(new Error(message), { stack }), problem } satisfies Reply;
    }
  };
