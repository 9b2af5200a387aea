import type { TSchema } from 'typebox';
import { invalid } from '../../runtime/problem.ts';
import type { Grouping } from '../../store/contract.ts';
import { listed } from './selection.ts';

type Row = Readonly<Record<string, unknown>>;
type Key = string | number | null;

/** The dotted paths of the values that every object of a schema has. */
export function columnsOf(schema: TSchema): string[] {
  const { properties = {}, required = [] } = schema as { properties?: Record<string, TSchema>; required?: string[] };
  return required.flatMap((name) => {
    const inner = columnsOf(properties[name] ?? {});
    return inner.length > 0 ? inner.map((path) => `${name}.${path}`) : name;
  });
}

/** A dimension's name may have dots of its own. */
export function valueAt(row: Row, column: string): unknown {
  if (Object.hasOwn(row, column)) return row[column];
  const dot = column.indexOf('.');
  const inner = dot < 0 ? undefined : row[column.slice(0, dot)];
  return inner ? valueAt(inner as Row, column.slice(dot + 1)) : null;
}

/**
 * Reads `sort`, and returns a function that orders and cuts rows. Ties, and rows without `sort`, go by time, then by
 * `first` falling, then by their dimensions. Nulls come last in either direction.
 */
export function rowOrder(
  { sort, limit }: { sort?: readonly string[]; limit?: number },
  { by, buckets }: { by: readonly string[]; buckets?: Grouping['buckets'] },
  measures: readonly string[],
  first = measures[0],
) {
  const time = buckets ? ['time'] : [];
  const choices = [...time, ...by, ...measures];
  const terms = [...listed(sort), ...time, `-${first}`, ...by].map((term) => {
    const column = term.replace(/^[-+]/, '');
    if (!choices.includes(column)) throw invalid(`sort "${term}" is not a column; choose from ${choices.join(', ')}`);
    return { column, direction: term.startsWith('-') ? -1 : 1 };
  });
  return <T extends Row>(rows: readonly T[]): T[] => {
    const columns = terms.map(({ column }) =>
      rows.map((row) =>
        buckets && column === 'time' ? Date.parse(row.time as string) : (valueAt(row, column) as Key),
      ),
    );
    const compare = (a: number, b: number): number => {
      for (let term = 0; term < terms.length; term++) {
        const keys = columns[term] as Key[];
        const left = keys[a] as Key;
        const right = keys[b] as Key;
        if (left === right) continue;
        if (left === null || right === null) return left === null ? 1 : -1;
        return (left < right ? -1 : 1) * (terms[term]?.direction as number);
      }
      return 0;
    };
    return [...rows.keys()]
      .sort(compare)
      .slice(0, limit)
      .map((index) => rows[index] as T);
  };
}
