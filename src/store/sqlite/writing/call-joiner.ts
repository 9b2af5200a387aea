import type { JoinSettings } from '../../../calls/call.ts';
import { DETAIL_NAMES } from '../../../calls/fields.ts';
import { joinParts } from '../../../calls/join-parts.ts';
import { RECORD_LIMITS } from '../../../calls/limits.ts';
import { type AddressedPart, addPart, indexOfPart, type Part } from '../../../calls/part.ts';
import { neighbourhood, type Prompt, shareTimeLost } from '../../../calls/time-lost.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { BESIDE_NAMES, type Beside, decodeParts, encodeParts } from '../format/stored-parts.ts';
import type { StaleHours } from './stale-hours.ts';

const SELECT = `SELECT id, time, asked_at, parts, ${BESIDE_NAMES} FROM calls WHERE session = ? AND key = ?`;
const COLUMNS = ['time', 'origin', 'traits', 'parts', ...DETAIL_NAMES];
const INSERT = `INSERT INTO calls (${COLUMNS}, session, key) VALUES (${COLUMNS.map(() => '?')}, ?, ?)`;
const UPDATE = `UPDATE calls SET (${COLUMNS}) = (${COLUMNS.map(() => '?')}) WHERE id = ?`;
const PROMPTS = `SELECT id, time, key, asked_at, wait_ms, lost_ms FROM calls INDEXED BY prompts_by_session
  WHERE session = ? AND asked_at >= ? AND asked_at < ?`;
const PARENT = 'SELECT session, key FROM tool_spans JOIN calls ON id = call WHERE span = unhex(?)';
const WAIT = `INSERT OR IGNORE INTO waiting_parts SELECT unhex(:parent), ?, ?, ?, ?, ?, ?
  WHERE (SELECT count(*) FROM waiting_parts WHERE parent = unhex(:parent)) < ${RECORD_LIMITS.partsPerCall - 1}`;
const WAITING = 'SELECT time, session, key, part FROM waiting_parts WHERE parent = unhex(?)';

type Row = Beside & { id: number; asked_at: number | null; parts: string };

interface OpenCall {
  readonly session: number;
  readonly key: string;
  /** Its row, if it has one. */
  readonly stored: Row | undefined;
  readonly parts: Part[];
  /** Its tool spans that are not yet in `tool_spans`. */
  readonly spans: string[];
  isChanged: boolean;
}

/** Joins the parts of one transaction to their calls, and writes each changed call once. */
export class CallJoiner {
  readonly #connection: Connection;
  readonly #lookups: Lookups;
  readonly #bySession = new Map<number, Map<string, OpenCall>>();
  readonly #bySpan = new Map<string, OpenCall>();

  constructor(connection: Connection, lookups: Lookups) {
    this.#connection = connection;
    this.#lookups = lookups;
  }

  /** False if its call already has as many parts as it may. */
  add(session: number, { part, key, parent, span }: AddressedPart, fingerprint: number): boolean {
    const ofParent = parent === null ? undefined : this.#callOfSpan(parent);
    const call = ofParent ?? (key === null ? undefined : this.open(session, key));
    if (call && call.parts.length >= RECORD_LIMITS.partsPerCall && indexOfPart(call.parts, part) < 0) return false;
    if (parent !== null && !ofParent && !this.#awaitParent(parent, session, key, part, fingerprint)) return false;
    if (!call) return true;
    if (addPart(call.parts, part)) call.isChanged = true;
    if (span !== null) this.#adopt(span, call);
    return true;
  }

  open(session: number, key: string): OpenCall {
    let calls = this.#bySession.get(session);
    if (!calls) {
      calls = new Map();
      this.#bySession.set(session, calls);
    }
    let call = calls.get(key);
    if (!call) {
      const stored = this.#connection.prepare<Row>(SELECT).get(session, key);
      const parts = stored ? decodeParts(stored.parts, stored, this.#lookups) : [];
      call = { session, key, stored, parts, spans: [], isChanged: false };
      calls.set(key, call);
    }
    return call;
  }

  save(settings: JoinSettings, stale: StaleHours): void {
    for (const [session, calls] of this.#bySession) {
      const asked: number[] = [];
      for (const call of calls.values()) {
        const id = call.isChanged ? this.#write(call, settings, stale, asked) : call.stored?.id;
        for (const span of call.spans)
          this.#connection.prepare('INSERT OR IGNORE INTO tool_spans VALUES (unhex(?), ?)').run(span, id);
      }
      if (session === 0 || asked.length === 0) continue;
      const first = Math.min(...asked);
      const { from, to } = neighbourhood(first, Math.max(...asked), settings);
      const prompts = this.#connection.prepare<Prompt & { id: number; time: number }>(PROMPTS).all(session, from, to);
      for (const { id, time, lost_ms } of shareTimeLost(prompts, first, settings)) {
        this.#connection.prepare('UPDATE calls SET lost_ms = ? WHERE id = ?').run(lost_ms, id);
        stale.mark('calls', time);
      }
    }
  }

  /** Adds to `asked` where the call was and is among its session's prompts. */
  #write({ session, key, stored, parts }: OpenCall, settings: JoinSettings, stale: StaleHours, asked: number[]) {
    if (stored?.asked_at) asked.push(stored.asked_at);
    if (stored) stale.mark('calls', stored.time);
    if (parts.length === 0) {
      if (stored) this.#connection.prepare('DELETE FROM calls WHERE id = ?').run(stored.id);
      return undefined;
    }
    const call = joinParts(parts, settings);
    stale.mark('calls', call.time);
    const row = [
      call.time,
      this.#lookups.originId(call.origin),
      this.#lookups.traits.idOf(call.traits),
      encodeParts(parts, call, this.#lookups),
      ...DETAIL_NAMES.map((name) => call[name]),
    ];
    if (call.asked_at) asked.push(call.asked_at);
    if (!stored) return Number(this.#connection.prepare(INSERT).run(...row, session, key).lastInsertRowid);
    this.#connection.prepare(UPDATE).run(...row, stored.id);
    return stored.id;
  }

  #callOfSpan(span: string): OpenCall | undefined {
    const known = this.#bySpan.get(span);
    if (known) return known;
    const row = this.#connection.row<[session: number, key: string]>(PARENT, span);
    return row && this.open(...row);
  }

  #awaitParent(parent: string, session: number, key: string | null, part: Part, fingerprint: number): boolean {
    const time = Math.floor(part.time);
    const stored = encodeParts([part], { time }, this.#lookups);
    const origin = this.#lookups.originId(part.origin);
    return this.#connection.prepare(WAIT).run(fingerprint, time, origin, session, key, stored, { parent }).changes > 0;
  }

  /** A tool span takes its children that came first, also from a call that they made by their own `tool_use_id`. */
  #adopt(span: string, call: OpenCall): void {
    this.#bySpan.set(span, call);
    call.spans.push(span);
    const waiting = this.#connection
      .prepare<{ time: number; session: number; key: string | null; part: string }>(WAITING)
      .all(span);
    if (waiting.length === 0) return;
    this.#connection.prepare('DELETE FROM waiting_parts WHERE parent = unhex(?)').run(span);
    for (const { time, session, key, part: stored } of waiting) {
      const part = decodeParts(stored, { time }, this.#lookups)[0] as Part;
      const host = key === null ? call : this.open(session, key);
      const index = host === call ? -1 : indexOfPart(host.parts, part);
      if (index >= 0) {
        host.parts.splice(index, 1);
        host.isChanged = true;
      }
      if (addPart(call.parts, part)) call.isChanged = true;
    }
  }
}
