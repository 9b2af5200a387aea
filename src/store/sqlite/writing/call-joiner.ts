import type { JoinSettings } from '../../../calls/call.ts';
import { joinParts } from '../../../calls/join-parts.ts';
import { RECORD_LIMITS } from '../../../calls/limits.ts';
import { type AddressedPart, addPart, indexOfPart, type Part } from '../../../calls/part.ts';
import type { Connection } from '../connection.ts';
import type { Lookups } from '../format/lookup-table.ts';
import { type Beside, decodeParts, encodeParts } from '../format/stored-parts.ts';
import type { StaleHours } from './stale-hours.ts';

const SELECT = 'SELECT id, time, trace_id, command, facts, parts FROM calls WHERE session = ? AND key = ?';
const COLUMNS =
  'time, origin, traits, wait_ms, execution_ms, duration_ms, trace_id, agent_id, parent_agent_id, command, facts, parts';
const INSERT = `INSERT INTO calls (${COLUMNS}, session, key) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
const UPDATE = `UPDATE calls SET (${COLUMNS}) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?`;
const PARENT = 'SELECT session, key FROM tool_spans JOIN calls ON id = call WHERE span = unhex(?)';
const WAIT = `INSERT OR IGNORE INTO waiting_parts SELECT unhex(:parent), ?, ?, ?, ?, ?, ?
  WHERE (SELECT count(*) FROM waiting_parts WHERE parent = unhex(:parent)) < ${RECORD_LIMITS.partsPerCall - 1}`;
const WAITING = 'SELECT time, session, key, part FROM waiting_parts WHERE parent = unhex(?)';

type Text = string | null;
type Row = [id: number, time: number, trace_id: Text, command: Text, facts: Text, parts: string];

interface OpenCall {
  readonly session: number;
  readonly key: string;
  /** Its row, if it has one. */
  readonly stored: { id: number; time: number } | undefined;
  readonly parts: Part[];
  /** Its tool spans that are not yet in `tool_spans`. */
  readonly spans: string[];
  isChanged: boolean;
}

const alone = (time: number): Beside => ({ time, trace_id: null, command: null, facts: null });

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
      const row = this.#connection.row<Row>(SELECT, session, key);
      const stored = row && { id: row[0], time: row[1], trace_id: row[2], command: row[3], facts: row[4] };
      const parts = row && stored ? decodeParts(row[5], stored, this.#lookups) : [];
      call = { session, key, stored, parts, spans: [], isChanged: false };
      calls.set(key, call);
    }
    return call;
  }

  save(settings: JoinSettings, stale: StaleHours): void {
    for (const calls of this.#bySession.values()) {
      for (const call of calls.values()) {
        const id = call.isChanged ? this.#write(call, settings, stale) : call.stored?.id;
        for (const span of call.spans)
          this.#connection.prepare('INSERT OR IGNORE INTO tool_spans VALUES (unhex(?), ?)').run(span, id);
      }
    }
  }

  #write({ session, key, stored, parts }: OpenCall, settings: JoinSettings, stale: StaleHours): number | undefined {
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
      call.wait_ms,
      call.execution_ms,
      call.duration_ms,
      call.trace_id,
      call.agent_id,
      call.parent_agent_id,
      call.command,
      call.facts,
      encodeParts(parts, call, this.#lookups),
    ];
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
    const stored = encodeParts([part], alone(time), this.#lookups);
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
      const part = decodeParts(stored, alone(time), this.#lookups)[0] as Part;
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
