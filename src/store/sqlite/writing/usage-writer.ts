import {
  fillGaps,
  increase,
  outranks,
  USAGE_AMOUNTS,
  type Usage,
  type UsageAmount,
  usageRank,
} from '../../../calls/usage.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import type { Facts } from './packed-entries.ts';
import type { StaleHours } from './stale-hours.ts';

const COLUMNS = `time, origin, model, rank, ${USAGE_AMOUNTS.join(', ')}, duration_ms, agent_id, is_event, running_total`;
const INSERT = `INSERT INTO usage (${COLUMNS}, session, key) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`;
const UPDATE = `UPDATE usage SET (${COLUMNS}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?`;
const SELECT = `SELECT id, time, origin, model, ${USAGE_AMOUNTS.join(', ')}, duration_ms, agent_id, is_event FROM usage WHERE session = ? AND key = ?`;
const NEIGHBOUR = 'SELECT id, time, running_total FROM usage WHERE session = ? AND key > ? AND key < ? ORDER BY key';
const DROP_IN_SESSION = 'DELETE FROM usage WHERE session = ? AND rank < ? RETURNING time';
const DROP_OF_USER = `DELETE FROM usage WHERE session = 0 AND rank < ?
  AND origin IN (SELECT id FROM origins WHERE coalesce(user, '') = ?) RETURNING time`;

type Figure = number | null;
type Row = [
  id: number,
  time: number,
  origin: number,
  model: number,
  ...[Figure, Figure, Figure, Figure, Figure, Figure],
  string | null,
  number,
];
type Neighbour = { id: number; time: number; running_total: number };

export const userScope = (user: string | null): string => `@${user ?? ''}`;

/** Writes the usage of one transaction so that each request counts once: see `USAGE_RANKS`. */
export class UsageWriter {
  readonly #connection: Connection;
  readonly #lookups: Lookups;
  readonly #stale: StaleHours;
  readonly #ranks = new Map<string | number, number>();

  constructor(connection: Connection, lookups: Lookups, stale: StaleHours) {
    this.#connection = connection;
    this.#lookups = lookups;
    this.#stale = stale;
  }

  add(session: number, entry: Facts, usage: Usage): void {
    const rank = usageRank(usage);
    const ofUser = this.#raise(userScope(entry.origin.user), rank);
    if (rank < (session === 0 ? ofUser : this.#raise(session, rank))) return;

    const origin = this.#lookups.originId(entry.origin);
    if (usage.from === 'cumulative') this.#addRunningTotal(session, `#${entry.series}:${usage.start}:`, usage, origin);
    else this.#addRequest(session, usage.request_id ?? `#${entry.time}:${entry.fingerprint}`, usage, origin);
  }

  /** The highest rank that a session or person has had. Raising it removes what counted until then. */
  #raise(scope: string | number, rank: number): number {
    const connection = this.#connection;
    const best =
      this.#ranks.get(scope) ??
      connection.prepare<{ rank: number }>('SELECT rank FROM usage_ranks WHERE scope = ?').get(String(scope))?.rank ??
      -1;
    this.#ranks.set(scope, Math.max(best, rank));
    if (rank <= best) return best;
    connection.prepare('INSERT OR REPLACE INTO usage_ranks VALUES (?, ?)').run(String(scope), rank);
    if (best >= 0) {
      const dropped =
        typeof scope === 'number'
          ? connection.prepare<{ time: number }>(DROP_IN_SESSION).all(scope, rank)
          : connection.prepare<{ time: number }>(DROP_OF_USER).all(rank, scope.slice(1));
      for (const { time } of dropped) this.#stale.mark('usage', time);
    }
    return rank;
  }

  #addRequest(session: number, key: string, usage: Usage, origin: number): void {
    const row = this.#connection.row<Row>(SELECT, session, key);
    if (!row) {
      this.#connection.prepare(INSERT).run(this.#values(usage, origin, null), session, key);
      return;
    }
    const stored: Usage = {
      from: row[11] ? 'event' : 'span',
      request_id: usage.request_id,
      time: row[1],
      start: null,
      model: this.#lookups.models.get(row[3]).model,
      duration_ms: row[9],
      agent_id: row[10],
      cost_usd: row[4],
      input_tokens: row[5],
      output_tokens: row[6],
      cache_read_tokens: row[7],
      cache_creation_tokens: row[8],
    };
    const storedWins = outranks(stored, usage);
    if (storedWins && !fillGaps(stored, usage)) return;
    if (!storedWins) fillGaps(usage, stored);
    this.#stale.mark('usage', stored.time);
    const values = storedWins ? this.#values(stored, row[2], null) : this.#values(usage, origin, null);
    this.#connection.prepare(UPDATE).run(values, row[0]);
  }

  /** A point is stored as its increase over the one before, so a late one also changes the one after it. */
  #addRunningTotal(session: number, series: string, usage: Usage, origin: number): void {
    const connection = this.#connection;
    const amount = USAGE_AMOUNTS.find((each) => usage[each] !== null) as UsageAmount;
    const total = usage[amount] as number;
    const key = series + String(usage.time).padStart(13, '0');
    const before = connection.prepare<Neighbour>(`${NEIGHBOUR} DESC LIMIT 1`).get(session, series, key);
    // What a series had added up before the watermark went with the points that retention removed.
    const isCutOff = !before && (usage.start ?? 0) < connection.setting('watermark');
    const own = { ...usage, [amount]: isCutOff ? 0 : increase(total, before?.running_total ?? 0) };
    if (connection.prepare(INSERT).run(this.#values(own, origin, total), session, key).changes === 0) return;
    const after = connection.prepare<Neighbour>(`${NEIGHBOUR} LIMIT 1`).get(session, key, `${series}~`);
    if (!after) return;
    connection
      .prepare(`UPDATE usage SET ${amount} = ? WHERE id = ?`)
      .run(increase(after.running_total, total), after.id);
    this.#stale.mark('usage', after.time);
  }

  #values(usage: Usage, origin: number, runningTotal: number | null): unknown[] {
    this.#stale.mark('usage', usage.time);
    return [
      usage.time,
      origin,
      this.#lookups.models.idOf({ model: usage.model }),
      usageRank(usage),
      usage.cost_usd,
      usage.input_tokens,
      usage.output_tokens,
      usage.cache_read_tokens,
      usage.cache_creation_tokens,
      usage.duration_ms,
      usage.agent_id,
      Number(usage.from === 'event'),
      runningTotal,
    ];
  }
}
