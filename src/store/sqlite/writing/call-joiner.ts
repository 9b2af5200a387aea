import type { JoinSettings } from '../../../calls/call.ts';
import { DETAIL_NAMES } from '../../../calls/fields.ts';
import { distinctParts, gatherCalls, type SessionPart } from '../../../calls/gather-calls.ts';
import { joinParts } from '../../../calls/join-parts.ts';
import { RECORD_LIMITS } from '../../../calls/limits.ts';
import { type AddressedPart, indexOfPart, MODE_KEY, type Part, sharedKeyOf } from '../../../calls/part.ts';
import { isSdkPart } from '../../../calls/sdk/join-sdk-parts.ts';
import { neighbourhood, type Prompt, shareTimeLost } from '../../../calls/time-lost.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { BESIDE_NAMES, type Beside, decodeParts, encodeParts } from '../format/stored-parts.ts';
import type { StaleHours } from './stale-hours.ts';

/** With the calls that share the key, since `KEY_SEPARATOR` sorts before a space. */
const SELECT = `SELECT id, key, time, asked_at, parts, ${BESIDE_NAMES} FROM calls WHERE session = ? AND key >= ? AND key < ?`;
const COLUMNS = ['time', 'origin', 'traits', 'parts', ...DETAIL_NAMES];
const INSERT = `INSERT INTO calls (${COLUMNS}, session, key) VALUES (${COLUMNS.map(() => '?')}, ?, ?)`;
const UPDATE = `UPDATE calls SET (${COLUMNS}) = (${COLUMNS.map(() => '?')}) WHERE id = ?`;
const PROMPTS = `SELECT id, time, key, asked_at, wait_ms, lost_ms FROM calls INDEXED BY prompts_by_session
  WHERE session = ? AND asked_at >= ? AND asked_at < ?`;
const PARENT = 'SELECT session, key FROM tool_spans JOIN calls ON id = call WHERE span = unhex(?)';
const WAITING = 'SELECT time, session, key, part FROM waiting_parts WHERE parent = unhex(?)';

type Row = Beside & { id: number; key: string; asked_at: number | null; parts: string };
type Waiting = { time: number; session: number; key: string | null; part: string };
/** Only a new one has its record's fingerprint. */
type Linked = SessionPart<number> & { readonly fingerprint?: number };

interface OpenCall {
  readonly stored: Row | undefined;
  /** As stored. Whoever edits them sets `isChanged`. */
  readonly parts: Part[];
  isChanged: boolean;
}

/** What is under one key. */
interface OpenKey {
  /** By their own keys. */
  readonly calls: Map<string, OpenCall>;
  /** With the new ones that name it, to count against the limit. */
  held: number;
}

/** A session's changes of mode are kept among the waiting parts, under this in place of a span. */
const modesParent = (session: number) => session.toString(16).padStart(16, '0');

/** Finds the stored parts that new ones are linked to, has them gathered into calls, and writes each changed call once. */
export class CallJoiner {
  readonly #connection: Connection;
  readonly #lookups: Lookups;
  readonly #linked: Linked[] = [];
  readonly #keys = new Map<number, Map<string, OpenKey>>();
  /** The parts under each span that was looked up. */
  readonly #spans = new Map<string, Part[]>();
  /** The spans that have stored children waiting. */
  readonly #awaited = new Set<string>();

  constructor(connection: Connection, lookups: Lookups) {
    this.#connection = connection;
    this.#lookups = lookups;
  }

  /** False if its call already has as many parts as it may. */
  add(session: number, { part, key, parent, span }: AddressedPart, fingerprint: number): boolean {
    const linked = { part, key, parent, span, session, fingerprint };
    if (key === MODE_KEY) {
      this.#keepWaiting(modesParent(session), linked);
      const keys = this.#connection.prepare<{ key: string }>('SELECT key FROM calls WHERE session = ?').all(session);
      for (const each of keys) this.open(session, each.key).isChanged = true;
      return true;
    }
    const own = key === null ? undefined : this.#openKey(session, key);
    if (own && !isSdkPart(part) && own.held++ >= RECORD_LIMITS.partsPerId) return false;
    const family = parent ?? span;
    const held = family === null ? undefined : this.#under(family);
    if (held && indexOfPart(held, part) < 0) {
      // Children that come first leave room for their tool span.
      const room = Number(span === null && !held.some(({ kind }) => kind === 'tool'));
      if (span === null && held.length >= RECORD_LIMITS.partsPerCall - room) return false;
      held.push(part);
    }
    this.#linked.push(linked);
    return true;
  }

  open(session: number, key: string): OpenCall {
    return (
      this.#openKey(session, sharedKeyOf(key)).calls.get(key) ?? { stored: undefined, parts: [], isChanged: false }
    );
  }

  #openKey(session: number, key: string): OpenKey {
    const keys = this.#keys.get(session) ?? new Map<string, OpenKey>();
    let opened = keys.get(key);
    if (opened) return opened;
    opened = { calls: new Map(), held: 0 };
    this.#keys.set(session, keys.set(key, opened));
    for (const stored of this.#connection.prepare<Row>(SELECT).all(session, key, `${key} `)) {
      if (sharedKeyOf(stored.key) !== key) continue;
      const parts = decodeParts(stored.parts, stored, this.#lookups);
      opened.calls.set(stored.key, { stored, parts, isChanged: false });
      opened.held += parts.length;
      for (const part of parts) {
        const span = part.kind === 'tool' ? `${part.trace_id}${part.id}` : null;
        this.#linked.push({ part, session, key, parent: null, span });
      }
    }
    return opened;
  }

  save(settings: JoinSettings, stale: StaleHours): void {
    const connection = this.#connection;
    const arrived = new Set(this.#linked.map(({ span }) => span));
    for (const each of this.#linked) {
      if (each.fingerprint !== undefined && each.parent !== null && !arrived.has(each.parent))
        this.#keepWaiting(each.parent, each);
    }
    for (const span of this.#awaited) {
      if (arrived.has(span)) connection.prepare('DELETE FROM waiting_parts WHERE parent = unhex(?)').run(span);
    }

    const sessions = new Map<number, { modes: Part[]; asked: number[] }>();
    const gathered = gatherCalls(this.#linked);
    // Retention may have left one of the calls that shared a key, which then has that key to itself.
    for (const { session, key, shared } of [...gathered]) {
      for (const own of shared ? [] : this.#openKey(session, key).calls.keys()) {
        if (own !== key) gathered.push({ session, key: own, members: [], related: [] });
      }
    }
    for (const { session, key, members, shared } of gathered) {
      const { stored, parts: before, isChanged } = this.open(session, key);
      const parts = distinctParts(members);
      if (!isChanged && parts.length === before.length && parts.every((part) => before.includes(part))) continue;
      const own = sessions.get(session) ?? {
        modes: this.#waitingFor(modesParent(session)).map(({ part }) => part),
        asked: [],
      };
      sessions.set(session, own);
      if (stored) stale.mark('calls', stored.time);
      if (stored?.asked_at) own.asked.push(stored.asked_at);
      if (parts.length === 0) {
        connection.prepare('DELETE FROM calls WHERE id = ?').run(stored?.id ?? null);
        continue;
      }
      const call = joinParts(parts, settings, own.modes);
      stale.mark('calls', call.time);
      if (call.asked_at) own.asked.push(call.asked_at);
      const row = [
        call.time,
        this.#lookups.originId(call.origin),
        this.#lookups.traits.idOf(call.traits),
        encodeParts(parts, call, this.#lookups),
        ...DETAIL_NAMES.map((name) => call[name]),
      ];
      if (stored) connection.prepare(UPDATE).run(...row, stored.id);
      const id = stored?.id ?? connection.prepare(INSERT).run(...row, session, key).lastInsertRowid;
      for (const { part, span, fingerprint } of members) {
        if (span === null || before.includes(part)) continue;
        // It may have moved here from another call under its key.
        const onConflict = shared || fingerprint === undefined ? 'REPLACE' : 'IGNORE';
        connection.prepare(`INSERT OR ${onConflict} INTO tool_spans VALUES (unhex(?), ?)`).run(span, id);
      }
    }
    for (const [session, { asked }] of sessions) {
      if (session !== 0 && asked.length > 0) this.#shareTime(session, asked, settings, stale);
    }
  }

  /** `asked` are the places among the session's prompts where one has come or gone. */
  #shareTime(session: number, asked: number[], settings: JoinSettings, stale: StaleHours): void {
    const first = Math.min(...asked);
    const { from, to } = neighbourhood(first, Math.max(...asked), settings);
    const prompts = this.#connection.prepare<Prompt & { id: number; time: number }>(PROMPTS).all(session, from, to);
    for (const { id, time, lost_ms } of shareTimeLost(prompts, first, settings)) {
      this.#connection.prepare('UPDATE calls SET lost_ms = ? WHERE id = ?').run(lost_ms, id);
      stale.mark('calls', time);
    }
  }

  /** Opens the call of a tool span, or else links its children that came first. Returns the parts that it has. */
  #under(span: string): Part[] {
    let held = this.#spans.get(span);
    if (held) return held;
    const owner = this.#connection.row<[session: number, key: string]>(PARENT, span);
    held = owner ? [...this.open(...owner).parts] : [];
    this.#spans.set(span, held);
    for (const child of owner ? [] : this.#waitingFor(span)) {
      this.#awaited.add(span);
      held.push(child.part);
      // Until its parent comes, one with a key of its own is also a part of that call.
      const host =
        child.key === null
          ? []
          : [...this.#openKey(child.session, child.key).calls.values()].flatMap(({ parts }) => parts);
      const hosted = host[indexOfPart(host, child.part)];
      const at = hosted ? this.#linked.findLastIndex(({ part }) => part === hosted) : -1;
      if (hosted) this.#linked[at] = { ...child, part: hosted };
      else this.#linked.push(child);
    }
    return held;
  }

  #waitingFor(parent: string): Linked[] {
    return this.#connection
      .prepare<Waiting>(WAITING)
      .all(parent)
      .map(({ time, session, key, part }) => ({
        part: decodeParts(part, { time }, this.#lookups)[0] as Part,
        session,
        key,
        parent,
        span: null,
      }));
  }

  #keepWaiting(parent: string, { part, session, key, fingerprint }: Linked): void {
    const time = Math.floor(part.time);
    this.#connection
      .prepare('INSERT OR IGNORE INTO waiting_parts VALUES (unhex(?), ?, ?, ?, ?, ?, ?)')
      .run(
        parent,
        fingerprint,
        time,
        this.#lookups.originId(part.origin),
        session,
        key,
        encodeParts([part], { time }, this.#lookups),
      );
  }
}
