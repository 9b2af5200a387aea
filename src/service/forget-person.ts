import type { Config } from '../config/options.ts';
import { type Found, findPerson, type Shared } from '../insights/find-person.ts';
import { forgetInReports } from '../reports/forget-in-reports.ts';
import { markCounters } from '../reports/metrics/metrics.ts';
import { pseudonym } from '../sources/privacy/privacy.ts';
import { withExistingWriter, withReader } from './open-configured.ts';
import { pseudonymKeyOf } from './pseudonym-key.ts';

export interface Forgetting extends Found {
  readonly reports: number;
  readonly isInRoster: boolean;
  /** Removes all this from the store, which may be in use. */
  carryOut(): Promise<void>;
}

/** Finds whoever has one of `users` as an id or pseudonym in the configured store. */
export async function planForgetting(config: Config, users: readonly string[], shared: Shared): Promise<Forgetting> {
  const key = await pseudonymKeyOf(config);
  const named = key ? [...users, ...users.map((user) => pseudonym(user, key))] : users;
  return withReader(config, async (reader) => {
    const found = await findPerson(reader, named, shared);
    const changes = await forgetInReports(reader, found.ids);
    const roster = await reader.roster();
    return {
      ...found,
      reports: new Set(changes.map(({ id }) => id)).size,
      isInRoster: found.erasure.users.some((user) => roster.has(user)),
      carryOut: () =>
        withExistingWriter(config, async (store) => {
          // Reports go first, because forgetting ends by erasing free space.
          await store.putDocuments(changes);
          const mark = () => withReader(config, (current) => markCounters(current, store, Date.now()));
          await mark();
          await store.forget(found.erasure);
          await mark();
        }),
    };
  });
}
