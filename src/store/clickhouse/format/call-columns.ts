import { type Call, type DraftCall, emptyCall } from '../../../calls/call.ts';
import { DETAIL_NAMES, FIELDS, type FieldName, namesOf, SHOWN_NAMES, TRAIT_NAMES } from '../../../calls/fields.ts';
import { countBits } from '../../../calls/measures.ts';
import type { Origin } from '../../../calls/origin.ts';
import { USAGE_AMOUNTS } from '../../../calls/usage.ts';
import { bucketOf } from '../../tallies/distribution.ts';
import { ABSENT } from '../../tallies/sums.ts';
import { teamOf } from '../roster.ts';

// A duration is kept in whole microseconds, or as `ABSENT`. A missing trait or id is the empty text.

const isDuration = (name: FieldName) => FIELDS[name].type === 'duration';
const isLabel = (name: FieldName) => ['trait', 'list', 'id'].includes(FIELDS[name].type);
const DURATIONS = namesOf('duration').map((name) => [name, columnOf(name), name.replace(/_ms$/, '_bucket')] as const);

export function columnOf(name: FieldName | 'time'): string {
  return name.replace(/_ms$/, '_us');
}

/** A call as a row of `calls`. An insert leaves out what the table has no column for. */
export function columnsOfCall({ origin, traits, ...call }: Call) {
  const row: Record<string, unknown> = Object.assign({ counts_in: countBits(traits) }, origin, traits, call);
  for (const [name, column, bucket] of DURATIONS) {
    row[column] = call[name] === null ? ABSENT : Math.round(call[name] * 1000);
    row[bucket] = bucketOf(call[name] ?? 0);
  }
  return row;
}

const DETAILS = DETAIL_NAMES.map((name) => [name, columnOf(name), isDuration(name)] as const);

export function callOfColumns(row: Readonly<Record<string, unknown>>, origin: Origin): DraftCall {
  const call = emptyCall(row.time as number, origin);
  for (const name of TRAIT_NAMES) if (row[name]) call.traits[name] = row[name] as never;
  for (const [name, column, isTimed] of DETAILS) {
    const value = row[column];
    if (value !== (isTimed ? ABSENT : '')) call[name] = (isTimed ? (value as number) / 1000 : value) as never;
  }
  return call;
}

/** Of a call's key: see `NO_ID_KEY` and `KEY_SEPARATOR`. */
export const TOOL_USE_ID = "if(startsWith(key, 'span:'), '', substringIndex(key, '\\x1f', 1))";

const orNull = (name: string) => `nullIf(toString(c.${name}), '') AS ${name}`;
const state = (name: string) => `(SELECT argMax(value, changed) FROM state WHERE name = '${name}')`;

function inView(name: FieldName): string {
  if (isDuration(name)) return `if(${columnOf(name)} < 0, NULL, ${columnOf(name)} / 1000) AS ${name}`;
  return isLabel(name) ? orNull(name) : name;
}

const timeAs = (name: string, column: string) =>
  `fromUnixTimestamp64Milli(${column}, 'UTC') AS ${name}, ${column} AS ${name}_ms`;
const PLACE = ['repository', 'entrypoint', 'version', 'service', 'resource'];
const ORIGIN = `${orNull('user')}, ${teamOf('c.')} AS team, ${PLACE.map(orNull).join(', ')}`;
const IS_CURRENT = `generation = JSONExtractUInt(${state('generation')}, 'id')`;
const IS_KEPT = `NOT is_gone AND ${IS_CURRENT} AND c.time >= JSONExtractInt(${state('watermark')})`;

/** Public and stable: docs/sql.md. */
export const VIEWS = {
  tool_calls: `SELECT ${timeAs('time', 'c.time')}, ${orNull('session_id')}, nullIf(${TOOL_USE_ID}, '') AS tool_use_id,
      ${SHOWN_NAMES.map(inView).join(', ')}, ${ORIGIN}
    FROM calls AS c FINAL WHERE ${IS_KEPT}`,
  model_usage: `SELECT ${timeAs('time', 'c.time')}, ${orNull('session_id')}, if(startsWith(key, '#'), NULL, key) AS request_id,
      ${orNull('model')}, ${orNull('agent_id')}, is_request AS requests, ${USAGE_AMOUNTS}, ${ORIGIN}
    FROM usage AS c FINAL WHERE ${IS_KEPT}`,
  client_sessions: `SELECT session_id, ${timeAs('start_time', 'c.first')}, ${timeAs('end_time', 'c.last')}, ${ORIGIN}
    FROM (
      SELECT session_id, min(first_time) AS first, max(last_time) AS last,
        argMin(origin, (s.user = '', s.repository = '', first_time, origin)) AS chosen,
        ${['user', ...PLACE].map((name, at) => `JSONExtractString(chosen, ${at + 1}) AS ${name}`).join(', ')}
      FROM sessions AS s WHERE ${IS_CURRENT} AND session_id != '' GROUP BY session_id
    ) AS c`,
};
