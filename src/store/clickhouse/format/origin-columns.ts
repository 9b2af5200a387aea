import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { ORIGIN_NAMES } from '../../../calls/dimensions.ts';
import { type Origin, originKey } from '../../../calls/origin.ts';

/** The columns that hold an origin, in the order of `originKey`. */
export const ORIGIN_COLUMNS = [...ORIGIN_NAMES, 'resource'] as const;
export const originColumns = sql.join(ORIGIN_COLUMNS.map((name) => sql.id(name)));

const keys = new WeakMap<Origin, string>();
const origins = new LRUCache<string, Origin>({ maxSize: 8_000_000, sizeCalculation: (_, key) => key.length + 200 });

/** `originKey`, made once for each object. */
export function keyOfOrigin(origin: Origin): string {
  const key = keys.get(origin) ?? originKey(origin);
  keys.set(origin, key);
  return key;
}

export function originOfKey(key: string): Origin {
  let origin = origins.get(key);
  if (!origin) {
    const values = JSON.parse(key);
    origin = Object.fromEntries(ORIGIN_COLUMNS.map((name, index) => [name, values[index]])) as Origin;
    origins.set(key, origin);
  }
  return origin;
}

/** The named labels of a row, where the empty text is null again. */
export function labelsOf<Name extends string>(row: Record<Name, string>, names: readonly Name[]) {
  const labels = {} as Record<Name, string | null>;
  for (const name of names) labels[name] = row[name] || null;
  return labels;
}
