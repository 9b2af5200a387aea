import { remembered } from '../../../calls/remembered.ts';
import { textHash } from '../../../calls/text-hash.ts';
import { countUnmatched, coverRange, dueRange } from '../../../calls/unmatched-usage.ts';
import {
  type Counted,
  mergeRequests,
  type Report,
  risesOf,
  USAGE_AMOUNTS,
  type Usage,
  unmatchedId,
  usageKey,
} from '../../../calls/usage.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import type { EntryValues } from './packed-entries.ts';
import type { StaleHours } from './stale-hours.ts';

/** `scope` is the session's number or, without a session, the `personScope`. */
type Row = Report & { scope: number; id: number; origin: number };

const SHARED = ['time', 'origin', 'rank', 'duration_ms', 'agent_id', ...USAGE_AMOUNTS] as const;
const select = (own: string, table: string) =>
  `SELECT ${own}, ${SHARED}, (SELECT model FROM models WHERE id = u.model) AS model FROM ${table} u WHERE`;
const replace = (own: string[], table: string) =>
  `REPLACE INTO ${table} (model, ${SHARED}, ${own}) VALUES (?${', ?'.repeat(SHARED.length + own.length)})`;

const COUNTED = select('key, is_request, priced', 'usage');
const OF_REQUEST = `${COUNTED} session = ? AND key = ?`;
const OF_SESSION = `${COUNTED} session = ? AND time BETWEEN ? AND ?`;
const OF_PERSON = `${COUNTED} +origin IN (SELECT id FROM origins WHERE user IS ?) AND time BETWEEN ? AND ?`;
const UNMATCHED = select("'#' || time || ':' || id AS key, scope, id, total", 'unmatched_usage');
const DUE = `${UNMATCHED} scope = ? AND time > ? AND time - coalesce(duration_ms, 0) < ?`;
const OF_SERIES = 'id = :id AND total IS NOT NULL';
const NEIGHBOURS = `${UNMATCHED} ${OF_SERIES}
  AND time >= coalesce((SELECT max(time) FROM unmatched_usage WHERE ${OF_SERIES} AND time < :first), 0)
  AND time <= coalesce((SELECT min(time) FROM unmatched_usage WHERE ${OF_SERIES} AND time > :last), :last)`;
const SAVE_COUNTED = replace(['session', 'key', 'is_request', 'priced'], 'usage');
const SAVE_UNMATCHED = replace(['scope', 'id', 'total'], 'unmatched_usage');

const userHash = remembered(textHash);
export const personScope = (user: string | null): number => -1 - userHash(user ?? '');

/** Keeps the usage of one transaction. `usage` has what counts, and `unmatched_usage` each report without a request id. */
export class UsageWriter {
  readonly #connection: Connection;
  readonly #lookups: Lookups;
  readonly #stale: StaleHours;
  readonly #requests = new Map<string, Row>();
  readonly #series = new Map<number, Row[]>();
  /** By scope: the times at which its usage changed. */
  readonly #changes = new Map<number, { user: string | null; first: number; last: number }>();

  constructor(connection: Connection, lookups: Lookups, stale: StaleHours) {
    this.#connection = connection;
    this.#lookups = lookups;
    this.#stale = stale;
  }

  add(session: number, entry: EntryValues, usage: Usage): void {
    const id = unmatchedId(usage, entry);
    const origin = this.#lookups.originId(entry.origin);
    const scope = session || personScope(entry.origin.user);
    // A spread that adds keys takes several times as long.
    const row = Object.assign({ key: usageKey(usage, id), scope, id, origin }, usage);
    if (usage.request_id !== null) {
      const name = `${session} ${row.key}`;
      const known = this.#requests.get(name);
      this.#requests.set(name, known ? mergeRequests(known, row) : row);
    } else if (usage.total === null) this.#saveUnmatched(row);
    else this.#series.get(id)?.push(row) ?? this.#series.set(id, [row]);
  }

  save(): void {
    const connection = this.#connection;
    for (const row of this.#requests.values()) {
      const found = connection.prepare<Row>(OF_REQUEST).get(Math.max(0, row.scope), row.key);
      const stored = found && Object.assign({}, row, found);
      const merged = stored ? mergeRequests(stored, row) : row;
      if (merged === stored) continue;
      if (stored) {
        this.#stale.mark('usage', stored.time);
        this.#change(stored);
      }
      this.#change(merged);
      this.#saveCounted(merged, 1, 0);
    }
    for (const [id, fresh] of this.#series) {
      const times = fresh.map(({ time }) => time).sort((a, b) => a - b);
      const stored = connection.prepare<Row>(NEIGHBOURS).all({ id, first: times[0], last: times.at(-1) });
      for (const row of risesOf(fresh, stored, connection.setting('watermark'))) this.#saveUnmatched(row);
    }
    // Sessions go first, since a person's usage includes theirs.
    for (const [scope, { user, first, last }] of [...this.#changes].sort(([a], [b]) => b - a)) {
      const { from, to } = dueRange(first, last);
      const due = connection.prepare<Row>(DUE).all(scope, from, to);
      if (due.length > 0) this.#recount(scope, user, due);
    }
  }

  #recount(scope: number, user: string | null, due: readonly Row[]): void {
    const { from, to } = coverRange(due);
    const stored = this.#connection
      .prepare<Counted>(scope > 0 ? OF_SESSION : OF_PERSON)
      .all(scope > 0 ? scope : user, from, to);
    const before = new Map(stored.map((row) => [row.key, row]));
    const after = new Map(countUnmatched(due, stored).map((row) => [row.key, row]));
    for (const { key, time } of due) {
      const [old, row] = [before.get(key), after.get(key)];
      if (COMPARED.every((name) => old?.[name] === row?.[name])) continue;
      if (row) this.#saveCounted(row, row.is_request, row.priced);
      else this.#connection.prepare('DELETE FROM usage WHERE session = ? AND key = ?').run(Math.max(0, scope), key);
      this.#stale.mark('usage', time);
    }
  }

  #change({ scope, origin, time }: Row): void {
    const { user } = this.#lookups.origins.get(origin);
    for (const each of [scope, personScope(user)]) {
      const { first = time, last = time } = this.#changes.get(each) ?? {};
      this.#changes.set(each, { user, first: Math.min(first, time), last: Math.max(last, time) });
    }
  }

  #saveCounted(row: Row, isRequest: number, priced: number): void {
    this.#stale.mark('usage', row.time);
    this.#connection.prepare(SAVE_COUNTED).run(this.#values(row), Math.max(0, row.scope), row.key, isRequest, priced);
  }

  #saveUnmatched(row: Row): void {
    this.#change(row);
    this.#connection.prepare(SAVE_UNMATCHED).run(this.#values(row), row.scope, row.id, row.total);
  }

  #values(row: Row): unknown[] {
    return [this.#lookups.models.idOf({ model: row.model }), ...SHARED.map((name) => row[name])];
  }
}

const COMPARED = ['is_request', 'priced', 'duration_ms', ...USAGE_AMOUNTS] as const;
