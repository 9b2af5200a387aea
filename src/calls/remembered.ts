import { LRUCache } from 'lru-cache';

const MOST_REMEMBERED = 4000;
const LONGEST = 500;

/** A pure function of a text that keeps its results for the short texts that come in record after record. */
export function remembered<T extends NonNullable<unknown> | null>(work: (text: string) => T): (text: string) => T {
  const results = new LRUCache<string, T & {}>({ max: MOST_REMEMBERED });
  return (text) => {
    if (text.length > LONGEST) return work(text);
    let result: T | undefined = results.get(text);
    if (result === undefined) {
      result = work(text);
      results.set(text, result as T & {});
    }
    return result;
  };
}
