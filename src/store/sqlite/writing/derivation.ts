import type { AddressedPart } from '../../../calls/part.ts';
import { isSdkPart } from '../../../calls/sdk/join-sdk-parts.ts';
import { SEALED_SDK_CALL } from '../../own-documents.ts';
import { DAY } from '../../tallies/time-buckets.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { CallJoiner } from './call-joiner.ts';
import type { EntryValues } from './packed-entries.ts';
import { SessionWriter } from './session-writer.ts';
import { StaleHours } from './stale-hours.ts';
import { UsageWriter } from './usage-writer.ts';

/**
 * Derives from entries and saves. Returns those that were refused, and the hours made stale.
 *
 * Origins name people, and retention keeps each until the latest day that it was saved with. So entries from a clock
 * that is far ahead are saved apart, where they prolong no one else's.
 */
export function derive(connection: Connection, lookups: Lookups, entries: readonly EntryValues[]) {
  const horizon = Date.now() + DAY;
  const ahead = entries.filter(({ time }) => time > horizon);
  const groups = ahead.length === 0 ? [entries] : [entries.filter(({ time }) => time <= horizon), ahead];
  const refused = new Set<EntryValues>();
  const stale = groups.flatMap((group) => {
    const derivation = new Derivation(connection, lookups);
    for (const entry of derivation.add(group)) refused.add(entry);
    return derivation.save();
  });
  return { refused, stale };
}

/** Brings the derived tables up to date with some entries, inside the caller's transaction. */
export class Derivation {
  readonly calls: CallJoiner;
  readonly stale = new StaleHours();
  readonly #connection: Connection;
  readonly #lookups: Lookups;
  #latest = 0;
  readonly #sessions: SessionWriter;
  readonly #usage: UsageWriter;

  constructor(connection: Connection, lookups: Lookups) {
    this.#connection = connection;
    this.#lookups = lookups;
    this.calls = new CallJoiner(connection, lookups);
    this.#sessions = new SessionWriter(connection, lookups);
    this.#usage = new UsageWriter(connection, lookups, this.stale);
  }

  /** Returns the entries that were refused, because their call has too many parts. */
  add(entries: readonly EntryValues[]): Set<EntryValues> {
    const refused = new Set<EntryValues>();
    // Tool spans go first, so that their children in the same batch need not be stored to wait for them.
    for (const isToolPass of [true, false]) {
      for (const entry of entries) {
        if ((entry.parts[0]?.part.kind === 'tool') !== isToolPass) continue;
        this.#latest = Math.max(this.#latest, entry.time);
        const session = this.#sessions.add(entry);
        for (const part of entry.parts) {
          if (!this.#isSealed(entry, part) && !this.calls.add(session, part, entry.fingerprint)) refused.add(entry);
        }
        if (entry.usage) this.#usage.add(session, entry, entry.usage);
      }
    }
    return refused;
  }

  #isSealed({ session }: EntryValues, { part, key }: AddressedPart): boolean {
    if (!isSdkPart(part) || this.#connection.setting('watermark') === 0) return false;
    const { kind, idOf } = SEALED_SDK_CALL;
    return (
      this.#connection.row('SELECT 1 FROM documents WHERE kind = ? AND id = ?', kind, idOf(session, key ?? '')) !==
      undefined
    );
  }

  /** Returns the hours that it made stale. */
  save(): string[] {
    this.calls.save(this.#connection.joinSettings(), this.stale);
    this.#sessions.save();
    this.#usage.save();
    const day = Math.floor(Math.max(this.#latest, this.stale.latest) / DAY);
    const keep = this.#connection.prepare('UPDATE origins SET last_day = ? WHERE id = ? AND last_day < ?');
    for (const id of this.#lookups.usedOrigins) keep.run(day, id, day);
    this.#lookups.usedOrigins.clear();
    return this.stale.save(this.#connection);
  }
}
