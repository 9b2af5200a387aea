import {
  type Dimension,
  fieldBehind,
  RESOURCE_PREFIX,
  TEAM_ATTRIBUTE,
  TRAIT_DIMENSIONS,
} from '../../calls/dimensions.ts';
import { Problem } from '../../runtime/problem.ts';
import type { Filter } from '../../store/contract.ts';

/** What a limited read token may see, as plain data that can be handed to a thread. */
export interface Limits {
  readonly name: string | null;
  /** Added to every selection. Each is on a dimension of the origin, which every record has. */
  readonly filters: readonly Filter[];
  /** If given, the token gets only tallies. */
  readonly aggregates: Aggregates | null;
}

export interface Aggregates {
  /** All that may be filtered and grouped by. */
  readonly by: readonly Dimension[];
  /** A group of fewer people is left out. */
  readonly minPeople: number;
}

/** Such as `team=payments,search`. */
export const filtersInWords = (filters: readonly Filter[]): string =>
  filters.map(({ dimension, values }) => `${dimension}=${values.join()}`).join(' and ');

/**
 * The dimensions that name no person, session or command. A program is part of a command, and a resource attribute
 * may hold anything, such as the name of someone's laptop.
 */
export const AGGREGATE_DIMENSIONS: readonly Dimension[] = [
  ...(Object.keys(TRAIT_DIMENSIONS) as Dimension[]).filter((name) => !fieldBehind(name)?.isPrivate),
  'repository',
  'entrypoint',
  'version',
  'service',
  'team',
  `${RESOURCE_PREFIX}${TEAM_ATTRIBUTE}`,
];

/** For a part of an answer that is left out, rather than refused, where the token's limits bar it. */
export async function unlessForbidden<T>(read: () => Promise<T> | T): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof Problem && error.kind === 'forbidden') return undefined;
    throw error;
  }
}
