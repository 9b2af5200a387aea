import type { Config } from '../config/options.ts';
import { forgetInReports } from '../reports/forget-in-reports.ts';
import { pseudonym } from '../sources/privacy/privacy.ts';
import { withExistingWriter, withReader } from './open-configured.ts';
import { pseudonymKeyOf } from './pseudonym-key.ts';

/** Removes whoever has one of `users` as an id or pseudonym from the configured store, which may be in use. */
export async function forgetPerson(config: Config, users: readonly string[]) {
  const key = await pseudonymKeyOf(config);
  const named = key ? [...users, ...users.map((user) => pseudonym(user, key))] : users;
  return withExistingWriter(config, async (store) => {
    const forgetReports = async (ids: readonly string[]) => {
      const changes = await withReader(config, (reader) => forgetInReports(reader, ids));
      await store.putDocuments(changes);
      return new Set(changes.map(({ id }) => id)).size;
    };
    // Reports go first, because forgetting ends by erasing free space. The records then give the person's other ids.
    const reports = await forgetReports(named);
    const { records, ids } = await store.forget(named);
    const more = await forgetReports(ids);
    if (more > 0) await store.forget(named);
    return { records, reports: reports + more };
  });
}
