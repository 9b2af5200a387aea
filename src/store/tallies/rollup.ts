import type { Dimension } from '../../calls/dimensions.ts';
import type { Group, Grouping, Selection } from '../contract.ts';
import type { Groups } from './groups.ts';
import type { Tally } from './tally.ts';
import { DAY } from './time-buckets.ts';

/** Daily rollups by these answer the headline question. They are made again whenever their day changes. */
export const ROLLUP_DIMENSIONS: readonly Dimension[] = ['tool_name', 'bash_command_class', 'environment'];
/** Daily rollups by these outlive the calls, and name no person. */
export const SEALED_DIMENSIONS: readonly Dimension[] = [...ROLLUP_DIMENSIONS, 'decided_by', 'repository', 'team'];

/** The tallies of one UTC day. */
export interface Rollup {
  /** JSON: for each group, its offset in `tallies` and then its values. */
  readonly groups: string;
  /** Little-endian doubles, as `Sums.write` gives them. */
  readonly tallies: Uint8Array;
}

export function encodeRollup(groups: readonly Group<Tally>[]): Rollup {
  const numbers: number[] = [];
  const index = groups.map(({ values, tally }) => {
    const offset = numbers.length;
    tally.figures().write(numbers);
    return [offset, ...values];
  });
  return { groups: JSON.stringify(index), tallies: new Uint8Array(Float64Array.from(numbers).buffer) };
}

/** Whether rollups by `dimensions` know everything that a question filters and groups by. */
export function canRollUp(dimensions: readonly Dimension[], { filters, search }: Selection, { by }: Grouping): boolean {
  return (
    search === undefined &&
    [...by, ...filters.map((filter) => filter.dimension)].every((each) => dimensions.includes(each))
  );
}

/** Whether the UTC days that begin at `start` lie within the range, and within one time bucket. */
export function isWholeDay(start: number, { from, to }: Selection, groups: Groups<Tally>, days = 1): boolean {
  const end = start + days * DAY;
  return start >= from && end <= to && groups.bucketAt(start).to >= end;
}

/** Adds what a question selects from the rollup of the day at `start`. */
export function addRollup(
  into: Groups<Tally>,
  start: number,
  rollup: Rollup,
  dimensions: readonly Dimension[],
  { filters }: Selection,
  { by }: Grouping,
): void {
  const { buffer, byteOffset, length } = rollup.tallies;
  const tallies =
    byteOffset % 8 === 0
      ? new Float64Array(buffer, byteOffset, length / 8)
      : new Float64Array(buffer.slice(byteOffset, byteOffset + length));
  for (const group of JSON.parse(rollup.groups) as (string | null)[][]) {
    const valueFor = (dimension: Dimension) => group[1 + dimensions.indexOf(dimension)] ?? null;
    if (!filters.every(({ dimension, values }) => values.includes(valueFor(dimension)))) continue;
    into.tally(by.map(valueFor), start).sums().read(tallies, Number(group[0]));
  }
}
