/**
 * Returns a function that makes an object with these keys, all null. V8 turns an object that grows to so many keys into
 * a hash table, which is several times as large and as slow; one that is parsed stays compact.
 */
export function blankRows(keys: readonly string[]): () => Record<string, unknown> {
  const text = JSON.stringify(Object.fromEntries(keys.map((key) => [key, null])));
  return () => JSON.parse(text);
}
