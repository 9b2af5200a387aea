import { sql } from 'kysely';
import { type Roster, teamSql } from '../../calls/person.ts';
import type { Connection } from './connection.ts';

export async function readRoster(connection: Connection): Promise<Roster> {
  const [users, teams] = await connection.value<[string[], string[]]>(
    sql`SELECT argMax((users, teams), changed) FROM roster`,
  );
  return new Map(users.map((user, index) => [user, teams[index] as string]));
}

/** The whole roster is one row, so that it changes at once. */
export function saveRoster(connection: Connection, roster: Roster): Promise<void> {
  return connection.insert('roster', [{ users: [...roster.keys()], teams: [...roster.values()] }]);
}

const listOf = (name: string) => `(SELECT argMax(${name}, changed) FROM roster)`;

/** The team of a row with an origin, whose columns have this prefix. */
export const teamOf = (row: string): string =>
  teamSql(
    `nullIf(transform(toString(${row}user), ${listOf('users')}, ${listOf('teams')}, ''), '')`,
    (key) => `nullIf(JSONExtractString(toString(${row}resource), '${key}'), '')`,
  );
