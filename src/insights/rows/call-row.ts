import Type, { type Static } from 'typebox';
import { ID_DIMENSIONS, ORIGIN_NAMES, RECORD_DIMENSIONS } from '../../calls/dimensions.ts';
import { FIELDS, type FieldValues, membersOf, type NameOf, SHOWN_NAMES, type ShownName } from '../../calls/fields.ts';
import { NO_ID_KEY, sharedKeyOf } from '../../calls/part.ts';
import { blankRows } from '../../runtime/blank-row.ts';
import type { StoredCall } from '../../store/contract.ts';
import { described, nullable, Time } from '../asking/schemas.ts';
import { isoTime } from '../asking/time-range.ts';

type Shown = { [Name in ShownName]: Name extends NameOf<{ type: 'list' }> ? string[] | null : FieldValues[Name] };

function schemaOf(name: ShownName) {
  const { type, description } = FIELDS[name];
  if (type === 'list') return nullable(Type.Array(Type.String()), description);
  return nullable(type === 'number' || type === 'duration' ? Type.Number() : Type.String(), description);
}

export const CallRow = Type.Object({
  time: Time,
  ...(Object.fromEntries(SHOWN_NAMES.map((name) => [name, schemaOf(name)])) as unknown as {
    [Name in ShownName]: Type.TUnsafe<Shown[Name]>;
  }),
  ...described({ ...RECORD_DIMENSIONS, tool_use_id: ID_DIMENSIONS.tool_use_id }),
});
export type CallRow = Static<typeof CallRow>;

const BLANK = blankRows(Object.keys(CallRow.properties))();

export function callRow(call: StoredCall): CallRow {
  const { time, team, session_id, key, traits, origin } = call;
  const tool_use_id = key.startsWith(NO_ID_KEY) ? null : sharedKeyOf(key);
  const row: Record<string, unknown> = { ...BLANK, time: isoTime(time), team, session_id, tool_use_id };
  for (const name of ORIGIN_NAMES) row[name] = origin[name];
  for (const name of SHOWN_NAMES) {
    const value = (name in traits ? traits : call)[name as never] as string | null;
    row[name] = FIELDS[name].type === 'list' && value !== null ? membersOf(value) : value;
  }
  return row as CallRow;
}
