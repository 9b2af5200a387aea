import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Answer, Route } from './answers.ts';
import { type Params, type Refusal, type Request, send } from './request.ts';

export interface Asking<T> {
  readonly request: Request;
  /** While `isLoading`, this is the answer to the request before. Beside a refusal, it is the last that came. */
  readonly answer?: T;
  readonly refusal?: Refusal;
  readonly isLoading: boolean;
  retry(): void;
}

interface Options {
  readonly body?: unknown;
  /** Asks again after this many milliseconds. */
  readonly againAfter?: number;
}

interface Last<T> {
  readonly key?: string;
  readonly answer?: T;
  readonly refusal?: Refusal;
  readonly revision?: number;
  readonly tookMs?: number;
}

/** When this changes, the answers under it are asked for again, and stay as they are until the new ones come. */
export const RevisionContext = createContext(0);

/** A question is repeated no sooner than this many times what it took, so that open tabs cannot keep a service busy. */
const REST_FACTOR = 5;

/** Asks a route, and again whenever the request changes. */
export function useAnswer<R extends Route>(route: R, params: Params = {}, options: Options = {}): Asking<Answer<R>> {
  const request = { route, params, body: options.body };
  const key = JSON.stringify(request);
  const revision = useContext(RevisionContext);
  const [attempt, setAttempt] = useState(0);
  const [last, setLast] = useState<Last<Answer<R>>>({});
  const askAgain = () => setAttempt((count) => count + 1);

  useEffect(() => {
    const [asking, start] = [new AbortController(), performance.now()];
    send(request, asking.signal)
      .then(async (response) => ({ answer: (await response.json()) as Answer<R> }))
      .catch((refusal: Refusal) => ({ refusal, answer: last.key === key ? last.answer : undefined }))
      .then(
        (result) => asking.signal.aborted || setLast({ key, revision, tookMs: performance.now() - start, ...result }),
      );
    return () => asking.abort();
  }, [key, attempt]);

  const isLoading = last.key !== key;
  const after = isLoading ? undefined : last.revision === revision ? options.againAfter : 0;
  useEffect(() => {
    if (after === undefined) return;
    const waiting = new AbortController();
    const whenSeen = () =>
      document.hidden
        ? document.addEventListener('visibilitychange', askAgain, { once: true, signal: waiting.signal })
        : askAgain();
    const timer = setTimeout(whenSeen, Math.max(after, last.refusal ? 0 : REST_FACTOR * (last.tookMs ?? 0)));
    return () => {
      clearTimeout(timer);
      waiting.abort();
    };
  }, [last, after]);

  return {
    request,
    answer: last.answer,
    refusal: isLoading ? undefined : last.refusal,
    isLoading,
    retry() {
      setLast({});
      askAgain();
    },
  };
}
