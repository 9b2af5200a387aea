import type { Dimension } from '../../calls/dimensions.ts';
import { DISTRIBUTION_NAMES, FIRST_COUNT_NAMES } from '../../calls/measures.ts';
import type { Group, Grouping, Range, Selection } from '../contract.ts';
import type { Groups } from './groups.ts';
import { TOTAL_NAMES } from './sums.ts';
import type { Tally } from './tally.ts';
import { DAY } from './time-buckets.ts';

/** Daily rollups by these answer the headline question. They are made again whenever their day changes. */
export const ROLLUP_DIMENSIONS: readonly Dimension[] = ['tool_name', 'bash_command_class', 'environment'];
/** Daily rollups by these outlive the calls, and name no person. */
export const SEALED_DIMENSIONS: readonly Dimension[] = [...ROLLUP_DIMENSIONS, 'decided_by', 'repository', 'team'];

/** The tallies of one UTC day. */
export interface Rollup {
  /** An `Index`, as JSON. */
  readonly groups: string;
  /** Little-endian doubles, as `Sums.write` gives them. */
  readonly tallies: Uint8Array;
}

/** What a rollup holds, by name, so that it stays readable when dimensions and measures are added. */
interface Index {
  readonly dimensions: readonly string[];
  readonly totals: readonly string[];
  readonly distributions: readonly string[];
  /** For each, its offset in `tallies` and then its values. */
  readonly groups: readonly (readonly (string | number | null)[])[];
}

/** Format 1 stored the groups alone. */
const FIRST_INDEX = {
  dimensions: ['tool_name', 'bash_command_class', 'environment', 'decided_by', 'repository', 'team'],
  totals: FIRST_COUNT_NAMES,
  distributions: ['wait_ms', 'prompt_wait_ms', 'execution_ms', 'duration_ms'],
};

export function encodeRollup(groups: readonly Group<Tally>[], dimensions: readonly Dimension[]): Rollup {
  const numbers: number[] = [];
  const listed = groups.map(({ values, tally }) => {
    const offset = numbers.length;
    tally.figures().write(numbers);
    return [offset, ...values];
  });
  const index: Index = { dimensions, totals: TOTAL_NAMES, distributions: DISTRIBUTION_NAMES, groups: listed };
  return { groups: JSON.stringify(index), tallies: new Uint8Array(Float64Array.from(numbers).buffer) };
}

/** The days that a store has tallies of, in a selection's range. `rollups` are by rising day, and then the longest first. */
interface Tallies<T> {
  readonly watermark: number;
  readonly sealed: readonly number[];
  readonly rollups: readonly T[];
}

/** Whole days come from sealed days and rollups where those can answer, and the rest from `scans` of the calls. */
export function chooseTallies<T extends { day: number; days?: number }>(
  stored: Tallies<T>,
  { from: start, to, filters, search }: Selection,
  { by }: Grouping,
  groups: Groups<Tally>,
) {
  const asked = [...by, ...filters.map(({ dimension }) => dimension)];
  const answers = (dimensions: readonly Dimension[], from: number, day: number, days = 1) =>
    search === undefined &&
    asked.every((each) => dimensions.includes(each)) &&
    day * DAY >= from &&
    (day + days) * DAY <= Math.min(to, groups.bucketAt(day * DAY).to);

  const sealed = stored.sealed.filter((day) => answers(SEALED_DIMENSIONS, start, day));
  const scans: Range[] = [];
  let from = Math.max(start, stored.watermark);
  const rollups = stored.rollups.filter(({ day, days = 1 }) => {
    if (!answers(ROLLUP_DIMENSIONS, from, day, days)) return false;
    scans.push({ from, to: day * DAY });
    from = (day + days) * DAY;
    return true;
  });
  return { sealed, rollups, scans: [...scans, { from, to }], isPartial: sealed.length < stored.sealed.length };
}

/** Adds what a question selects from the rollup of the day at `start`. */
export function addRollup(
  into: Groups<Tally>,
  start: number,
  rollup: Rollup,
  { filters }: Selection,
  { by }: Grouping,
): void {
  const { buffer, byteOffset, length } = rollup.tallies;
  const tallies =
    byteOffset % 8 === 0
      ? new Float64Array(buffer, byteOffset, length / 8)
      : new Float64Array(buffer.slice(byteOffset, byteOffset + length));
  const stored = JSON.parse(rollup.groups);
  const index: Index = Array.isArray(stored) ? { ...FIRST_INDEX, groups: stored } : stored;
  const layout = { totals: index.totals.map((name) => TOTAL_NAMES.indexOf(name)), distributions: index.distributions };
  for (const group of index.groups) {
    const valueFor = (dimension: Dimension) => {
      const at = index.dimensions.indexOf(dimension);
      return at < 0 ? null : (group[1 + at] as string | null);
    };
    if (!filters.every(({ dimension, values }) => values.includes(valueFor(dimension)))) continue;
    into
      .tally(by.map(valueFor), start)
      .sums()
      .read(tallies, group[0] as number, layout);
  }
}
