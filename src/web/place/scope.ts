import type { Dimension } from '../../calls/dimensions.ts';
import { BASH as BASH_TOOL } from '../../shell/shell-tools.ts';
import type { Params } from '../api/request.ts';
import { zone } from './zone.ts';

/** Null selects where the dimension has no value. */
export type Value = string | null;
export type Filters = Readonly<Partial<Record<Dimension, readonly Value[]>>>;
export type Where = Readonly<Partial<Record<Dimension, Value | readonly Value[]>>>;

/** What a figure is about: a range of time, and filters. */
export interface Scope {
  /** An age such as `30d`, a date, a time, or `ALL`. */
  readonly from: string;
  readonly to?: string | undefined;
  readonly filters: Filters;
}

export const ALL = 'all';
export const DEFAULT_FROM = '30d';

/** Claude Code's own calls, without those of the Claude SDK. */
export const LOCAL: Where = { environment: 'local' };
export const BASH: Where = { tool_name: BASH_TOOL, ...LOCAL };
export const PROMPTED: Where = { decided_by: 'person' };
export const BLOCKED: Where = { decision: 'reject', decided_by: ['classifier', 'hook', 'config'] };
export const UNASKED: Where = { ...BLOCKED, decision: 'accept' };
export const FAILED: Where = { outcome: 'failed' };

export const entriesOf = (filters: Filters) => Object.entries(filters) as [Dimension, readonly Value[]][];

/** The part of a scope that also meets `where`. */
export function narrow(scope: Scope, where: Where): Scope {
  const filters = { ...scope.filters };
  for (const [dimension, given] of Object.entries(where) as [Dimension, Value | Value[]][]) {
    filters[dimension] = [given].flat().filter((value) => scope.filters[dimension]?.includes(value) ?? true);
  }
  return { from: scope.from, to: scope.to, filters };
}

/** The scope with only the filters that pass a test. */
export function keeping({ from, to, filters }: Scope, isKept: (dimension: Dimension) => boolean): Scope {
  return { from, to, filters: Object.fromEntries(entriesOf(filters).filter(([dimension]) => isKept(dimension))) };
}

export function filterParams(filters: Filters): Params {
  const entries = entriesOf(filters);
  return {
    ...Object.fromEntries(entries.map(([dimension, values]) => [dimension, values.filter((each) => each !== null)])),
    missing: entries.filter(([, values]) => values.includes(null)).map(([dimension]) => dimension),
  };
}

/** A scope as the API takes it, in the page's time zone. */
export function paramsOf({ from, to, filters }: Scope): Params {
  const tz = zone();
  // Filters that contradict each other select nothing, which the API can say only as an empty range.
  if (entriesOf(filters).some(([, values]) => values.length === 0)) return { from: 'now', to: 'now', tz };
  return { from: from === ALL ? undefined : from, to, tz, ...filterParams(filters) };
}

/** All time has no period before it. */
export const comparedParamsOf = (scope: Scope): Params => ({
  ...paramsOf(scope),
  compare: scope.from === ALL ? undefined : 'previous',
});
