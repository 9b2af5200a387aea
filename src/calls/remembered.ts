const MOST_REMEMBERED = 4000;
const LONGEST = 500;

/**
 * A pure function of a text that keeps its results for the short texts that come in record after record. It is called
 * about ten times a record, where an LRU cache's bookkeeping would add a twentieth to the time of reading one.
 */
export function remembered<T extends NonNullable<unknown> | null>(work: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST) return work(text);
    let result = results.get(text);
    if (result === undefined) {
      result = work(text);
      if (results.size >= MOST_REMEMBERED) results.clear();
      results.set(text, result);
    }
    return result;
  };
}
