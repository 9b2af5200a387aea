import { type Dimension, TEAM_ATTRIBUTE } from './dimensions.ts';
import type { Origin } from './origin.ts';
import { remembered } from './remembered.ts';

/** Anthropic's id of an account, in which case matters. */
const ACCOUNT_ID = /^user_\d\d[0-9A-Za-z]{20,}$/;

/** The same for texts that differ only in case, or in how their accents are encoded. */
export const caseless = (text: string): string => text.toLowerCase().normalize('NFC');

/**
 * The `user` whom an id names. Records, the roster and filters all pass through here on their way in, so that
 * everything after them, SQL included, compares users by plain equality.
 */
export const userOf = remembered((id) => (ACCOUNT_ID.test(id) ? id : caseless(id)));

/** The values of a filter, spelled as they are stored. */
export const asStored = (dimension: Dimension, values: readonly string[]): readonly string[] =>
  dimension === 'user' ? values.map(userOf) : values;

/** Teams by `userOf`. */
export type Roster = ReadonlyMap<string, string>;

export type TeamOf = (origin: Origin) => string | null;

/** The team that the roster gives the user, else the one that the resource names. */
export function teamsBy(roster: Roster): TeamOf {
  const known = new WeakMap<Origin, string | null>();
  return (origin) => {
    let team = known.get(origin);
    if (team === undefined) {
      team =
        roster.get(origin.user ?? '') ?? (JSON.parse(origin.resource)[TEAM_ATTRIBUTE] as string | undefined) ?? null;
      known.set(origin, team);
    }
    return team;
  };
}

/** The same rule in SQL. A store says how it finds the user's team in the roster, and a resource's attribute. */
export const teamSql = (listed: string, ofResource: (attribute: string) => string): string =>
  `coalesce(${listed}, ${ofResource(TEAM_ATTRIBUTE)})`;
