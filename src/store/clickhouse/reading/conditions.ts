import { sql } from 'kysely';
import { type Dimension, listBehind, RESOURCE_PREFIX } from '../../../calls/dimensions.ts';
import type { Filter, Selection } from '../../contract.ts';
import { DAY, HOUR } from '../../tallies/time-buckets.ts';
import type { Sql } from '../compile.ts';
import { TOOL_USE_ID } from '../format/call-columns.ts';
import { teamOf } from '../roster.ts';

const resourceValue = (key: string) => sql`JSONExtractString(resource, ${key})`;

/** A dimension's value in a row, or the empty text. */
export function valueSql(dimension: Dimension): Sql {
  if (dimension.startsWith(RESOURCE_PREFIX)) return resourceValue(dimension.slice(RESOURCE_PREFIX.length));
  if (dimension === 'tool_use_id') return sql.raw(TOOL_USE_ID);
  return dimension === 'team' ? sql.raw(`ifNull(${teamOf('')}, '')`) : sql.id(listBehind(dimension) ?? dimension);
}

export const allOf = (conditions: readonly Sql[]): Sql =>
  conditions.length > 0 ? sql.join(conditions, sql` AND `) : sql`1`;

export function filterSql({ dimension, values }: Filter): Sql {
  const listed = values.filter((value) => value !== '').map((value) => value ?? '');
  if (listed.length === 0) return sql`0`;
  const value = valueSql(dimension);
  if (!listBehind(dimension)) return sql`${value} IN ${listed}`;
  return sql`hasAny(if(${value} IN ('', '[]'), [''], JSONExtract(toString(${value}), 'Array(String)')), ${listed})`;
}

/** The rows of `calls` or `usage` that a selection asks for. Without FINAL it also selects rows that were replaced. */
export function factsWhere(generation: number, { from, to, filters, search }: Selection): Sql {
  const first = Math.ceil(from);
  const last = Math.ceil(to) - 1;
  const between = (column: string, unit: number) =>
    sql`${sql.id(column)} BETWEEN ${Math.floor(first / unit)} AND ${Math.floor(last / unit)}`;
  const conditions = [
    sql`generation = ${generation} AND NOT is_gone`,
    between('day', DAY),
    between('hour', HOUR),
    between('time', 1),
    ...filters.map(filterSql),
  ];
  if (search !== undefined) conditions.push(sql`position(lower(command), lower(${search})) > 0`);
  return allOf(conditions);
}
