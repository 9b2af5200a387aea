import { type RawBuilder, sql } from 'kysely';
import { type Dimension, isOfOrigin, listBehind, RESOURCE_PREFIX } from '../../../calls/dimensions.ts';
import { teamSql } from '../../../calls/person.ts';
import type { Filter, Selection } from '../../contract.ts';
import { FACT_TABLES, type FactTable } from '../format/fact-tables.ts';
import { TEXT_KEY_SQL } from '../format/text-key.ts';

export type Sql = RawBuilder<unknown>;

/** Where a dimension is kept: in `origins`, in the fact table's own lookup table, or on each row. */
export type Place = 'origin' | 'kind' | 'row';

export function placeOf(facts: FactTable, dimension: Dimension): Place {
  if (isOfOrigin(dimension)) return 'origin';
  return (FACT_TABLES[facts].dimensions as string[]).includes(dimension) ? 'kind' : 'row';
}

/** Of a call's key: see `NO_ID_KEY` and `KEY_SEPARATOR`. */
export const TOOL_USE_ID =
  "CASE WHEN key NOT GLOB 'span:*' THEN substr(key, 1, instr(key || char(31), char(31)) - 1) END";

/** The team of the row of `origins` that goes by this name. */
export const teamOf = (origin: string): string =>
  teamSql(
    `(SELECT team FROM roster WHERE roster.user = ${origin}.user)`,
    (key) => `json_extract(${origin}.resource, '$."${key}"')`,
  );

const resourceValue = (key: string) => sql`(resource ->> ${`$.${JSON.stringify(key)}`})`;

/** A dimension's value, in a query on the table of its place. A fact table goes by the name `f`. */
export function valueSql(dimension: Dimension): Sql {
  if (dimension.startsWith(RESOURCE_PREFIX)) return resourceValue(dimension.slice(RESOURCE_PREFIX.length));
  if (dimension === 'team') return sql.raw(teamOf('origins'));
  if (dimension === 'session_id') return sql`(SELECT session_id FROM sessions WHERE id = f.session)`;
  if (dimension === 'tool_use_id') return sql.raw(TOOL_USE_ID);
  return sql.ref(listBehind(dimension) ?? dimension);
}

/** One of `columnsOf` a fact table. */
export const columnSql = (name: string): Sql => (name === 'text' ? sql.raw(TEXT_KEY_SQL) : sql.ref(`f.${name}`));

export const allOf = (conditions: readonly Sql[]): Sql =>
  conditions.length > 0 ? sql.join(conditions, sql` AND `) : sql`1`;

export function isAnyOf(value: Sql, values: Filter['values']): Sql {
  const isListed = sql`${value} IN (${sql.join(values.filter((each) => each !== null))})`;
  return values.includes(null) ? sql`(${isListed} OR ${value} IS NULL)` : isListed;
}

function filterSql({ dimension, values }: Filter): Sql {
  if (listBehind(dimension)) {
    const members = sql`json_each(coalesce(nullif(${valueSql(dimension)}, '[]'), '[null]'))`;
    return sql`EXISTS (SELECT 1 FROM ${members} WHERE ${isAnyOf(sql`value`, values)})`;
  }
  if (dimension !== 'session_id') return isAnyOf(valueSql(dimension), values);
  const none = values.includes(null) ? sql` UNION SELECT 0` : sql``;
  return sql`f.session IN (SELECT id FROM sessions WHERE ${isAnyOf(sql`session_id`, values)}${none})`;
}

/** The conditions that a selection puts on the table of one place. */
export function conditionsAt(
  place: Place,
  facts: FactTable,
  { filters, search }: Pick<Selection, 'filters' | 'search'>,
): Sql[] {
  const conditions = filters.filter(({ dimension }) => placeOf(facts, dimension) === place).map(filterSql);
  if (place === 'row' && search !== undefined) {
    conditions.push(search === '' ? sql`f.command IS NOT NULL` : sql`instr(lower(f.command), lower(${search})) > 0`);
  }
  return conditions;
}

/** That `column` is the id of a row of `table` that meets the conditions. */
export function isAmong(column: string, table: string, conditions: readonly Sql[]): Sql[] {
  return conditions.length > 0
    ? [sql`+${sql.ref(column)} IN (SELECT id FROM ${sql.table(table)} WHERE ${allOf(conditions)})`]
    : [];
}

/** The time column. For named sessions it is hidden from the planner, which then takes the far smaller index by session. */
export function timeSql({ filters }: Selection): Sql {
  return filters.some(({ dimension, values }) => dimension === 'session_id' && !values.includes(null))
    ? sql`+f.time`
    : sql`f.time`;
}

/** Everything that a selection asks of the rows of a fact table. */
export function rowConditions(facts: FactTable, selection: Selection, time = timeSql(selection)): Sql[] {
  const { kind, lookup } = FACT_TABLES[facts];
  return [
    sql`${time} >= ${selection.from} AND ${time} < ${selection.to}`,
    ...conditionsAt('row', facts, selection),
    ...isAmong('f.origin', 'origins', conditionsAt('origin', facts, selection)),
    ...isAmong(`f.${kind}`, lookup, conditionsAt('kind', facts, selection)),
  ];
}
