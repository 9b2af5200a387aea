import Type from 'typebox';
import { blankRows } from '../../runtime/blank-row.ts';
import { invalid } from '../../runtime/problem.ts';
import { type Group, type Grouping, QUERY_LIMITS, type StoreReader } from '../../store/contract.ts';
import { INTERVALS, type Interval } from '../../store/tallies/time-buckets.ts';
import type { Dimensions } from './question.ts';
import { choice, limit, several } from './schemas.ts';
import { listed, readDimension } from './selection.ts';
import { isoTime, localTime } from './time-range.ts';

const MOST_DIMENSIONS = 3;

export const INTERVAL = { interval: Type.Optional(choice(INTERVALS, 'Also groups by time. Weeks start on Monday')) };
export const GROUPING = { group_by: several('Up to three dimensions, with commas between them'), ...INTERVAL };
export const ORDER = {
  sort: several('Measures or grouped dimensions, with commas between them; a leading - puts the largest first'),
  limit: limit(QUERY_LIMITS.groups, QUERY_LIMITS.groups),
};

export function groupedNames(group_by: readonly string[] | undefined): string[] {
  const names = [...new Set(listed(group_by))];
  if (names.length <= MOST_DIMENSIONS) return names;
  throw invalid(`group_by takes at most ${MOST_DIMENSIONS} dimensions, not ${names.length}`);
}

export function readGrouping(
  { group_by, interval }: { group_by?: readonly string[]; interval?: Interval },
  dimensions: Dimensions,
  zone: string,
): Grouping {
  const by = groupedNames(group_by).map((name) => readDimension('group_by', name, dimensions));
  return { by, buckets: interval && { interval, zone } };
}

/** Returns a function that starts a group's row: its `time`, if it has one, and its values. Room is made for `measures`. */
export function rowHeads(
  { by, buckets }: { by: readonly string[]; buckets?: Grouping['buckets'] },
  measures: readonly string[] = [],
) {
  const blank = blankRows([...(buckets ? ['time'] : []), ...by, ...measures]);
  const times = new Map<number, string>();
  return ({ values, time }: Pick<Group<unknown>, 'values' | 'time'>): Record<string, unknown> => {
    const head = blank();
    if (buckets && time !== null) {
      if (!times.has(time)) times.set(time, localTime(time, buckets.zone));
      head.time = times.get(time);
    }
    for (const [index, name] of by.entries()) head[name] = values[index] ?? null;
    return head;
  };
}

/** The warning of an answer that lacks part of its range. */
export async function retentionWarnings(store: StoreReader, isPartial: boolean): Promise<string[]> {
  if (!isPartial) return [];
  const date = isoTime(await store.watermark()).slice(0, 10);
  return [`Retention removed the detail from before ${date}, and this answer lacks some or all of that time.`];
}
