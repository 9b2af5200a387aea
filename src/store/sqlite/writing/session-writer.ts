import { originKey } from '../../../calls/origin.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import type { Facts } from './packed-entries.ts';

interface Session {
  id: number;
  origin: number;
  first_time: number;
  last_time: number;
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
  add(entry: Facts): number {
    const { session: name, time } = entry;
    if (name === null) return 0;
    const session = this.#sessions.get(name) ?? this.#open(name, entry);
    if (time > session.last_time) {
      session.last_time = time;
      session.isChanged = true;
    }
    if (time < session.first_time || (time === session.first_time && this.#hasLesserOrigin(entry, session))) {
      session.first_time = time;
      session.origin = this.#lookups.originId(entry.origin);
      session.isChanged = true;
    }
    return session.id;
  }

  save(): void {
    const update = this.#connection.prepare(
      'UPDATE sessions SET origin = ?, first_time = ?, last_time = ? WHERE id = ?',
    );
    for (const { id, origin, first_time, last_time, isChanged } of this.#sessions.values()) {
      if (isChanged) update.run(origin, first_time, last_time, id);
    }
  }

  #hasLesserOrigin({ origin }: Facts, session: Session): boolean {
    if (this.#lookups.originId(origin) === session.origin) return false;
    return originKey(origin) < originKey(this.#lookups.origins.get(session.origin));
  }

  #open(name: string, { origin, time }: Facts): Session {
    const fields = 'id, origin, first_time, last_time';
    const session =
      this.#connection.prepare<Session>(`SELECT ${fields} FROM sessions WHERE session_id = ?`).get(name) ??
      (this.#connection
        .prepare<Session>(`INSERT INTO sessions VALUES (NULL, ?, ?, ?, ?) RETURNING ${fields}`)
        .get(name, this.#lookups.originId(origin), time, time) as Session);
    this.#sessions.set(name, session);
    return session;
  }
}
