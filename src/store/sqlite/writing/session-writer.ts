import { type Origin, originKey } from '../../../calls/origin.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import type { EntryValues } from './packed-entries.ts';

interface Session {
  id: number;
  origin: number;
  /** The time of the record that gave `origin`. */
  origin_time: number;
  first_time: number;
  last_time: number;
  /** At least what its origin lacks. */
  lacks?: number;
  isChanged?: boolean;
}

/** Numbers the sessions of one transaction, and keeps their first and last times. */
export class SessionWriter {
  readonly #connection: Connection;
  readonly #lookups: Lookups;
  readonly #sessions = new Map<string, Session>();

  constructor(connection: Connection, lookups: Lookups) {
    this.#connection = connection;
    this.#lookups = lookups;
  }

  /** The number of the entry's session, or 0. */
  add(entry: EntryValues): number {
    const { session: name, time } = entry;
    if (name === null) return 0;
    const session = this.#sessions.get(name) ?? this.#open(name, entry);
    if (time > session.last_time) {
      session.last_time = time;
      session.isChanged = true;
    }
    if (time < session.first_time) {
      session.first_time = time;
      session.isChanged = true;
    }
    if (this.#hasBetterOrigin(entry, session)) {
      session.origin = this.#lookups.originId(entry.origin);
      session.origin_time = time;
      session.isChanged = true;
    }
    return session.id;
  }

  save(): void {
    const update = this.#connection.prepare(
      'UPDATE sessions SET origin = ?, origin_time = ?, first_time = ?, last_time = ? WHERE id = ?',
    );
    for (const { id, origin, origin_time, first_time, last_time, isChanged } of this.#sessions.values()) {
      if (isChanged) update.run(origin, origin_time, first_time, last_time, id);
    }
  }

  /** See `StoredSession.origin`. */
  #hasBetterOrigin({ origin, time }: EntryValues, session: Session): boolean {
    const lacks = ({ user, repository }: Origin) => 2 * Number(user === null) + Number(repository === null);
    if (time > session.origin_time && session.lacks === 0) return false;
    const known = this.#lookups.origins.get(session.origin);
    session.lacks = lacks(known);
    const lead = session.lacks - lacks(origin) || session.origin_time - time;
    return lead > 0 || (lead === 0 && originKey(origin) < originKey(known));
  }

  #open(name: string, { origin, time }: EntryValues): Session {
    const fields = 'id, origin, coalesce(origin_time, first_time) AS origin_time, first_time, last_time';
    const session =
      this.#connection.prepare<Session>(`SELECT ${fields} FROM sessions WHERE session_id = ?`).get(name) ??
      (this.#connection
        .prepare<Session>(`INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?, ?) RETURNING ${fields}`)
        .get(name, this.#lookups.originId(origin), time, time, time) as Session);
    this.#sessions.set(name, session);
    return session;
  }
}
