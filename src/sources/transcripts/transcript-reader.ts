import { type Ending, endingOf } from './ending.ts';
import { type CallStart, callEvent, costEvents, requestEvent, type TranscriptEvent } from './events.ts';
import { blocksOf, IGNORED_TYPES, numberIn, objectIn, type Row, textIn, timeOf } from './rows.ts';

type OpenCall = CallStart & { readonly reply: Reply };

/** One reply of the model, which is several rows. */
interface Reply {
  /** The one with the most output tokens. */
  row: Row;
  time: number;
  /** Its calls are asked about in turn: this is when the latest of them ended, and how. */
  last?: { readonly time: number; readonly ending: Ending };
}

/** Rows of one reply stand together, so a reply is complete once this many later ones have begun. */
const OPEN_REPLIES = 64;
/** The client cancels the other calls of a reply with the words of a refusal. No person is so quick. */
const AT_ONCE_MS = 100;
/** These run in the default mode too, so their running says nothing of a change of mode. */
const READING_TOOLS: readonly unknown[] = ['Read', 'Glob', 'Grep'];

const outputTokens = (row: Row) => numberIn(objectIn(objectIn(row.message).usage).output_tokens) ?? 0;

/** Takes the rows of one transcript in order, and hands `emit` its calls, requests and costs. It keeps no content. */
export class TranscriptReader {
  readonly #emit: (event: TranscriptEvent) => void;
  readonly #replies = new Map<unknown, Reply>();
  /** By `tool_use_id`, which some gateways repeat. */
  readonly #calls = new Map<unknown, OpenCall[]>();
  /** A `call-started` row can come before its call. */
  readonly #starts = new Map<unknown, Row>();
  readonly #hookMs = new Map<unknown, number>();
  #mode: string | undefined;
  #cost: Row = {};

  constructor(emit: (event: TranscriptEvent) => void) {
    this.#emit = emit;
  }

  /** Returns whether the row is of a kind that we know. */
  add(row: Row): boolean {
    this.#mode = textIn(row.permissionMode) ?? this.#mode;
    const time = timeOf(row);
    switch (row.type) {
      case 'assistant':
        if (time !== undefined) this.#addReply(row, time);
        return time !== undefined;
      case 'user':
        if (time === undefined) return false;
        for (const block of blocksOf(objectIn(row.message)))
          if (block.type === 'tool_result') this.#end(block, row, time);
        return true;
      case 'call-started':
        this.#starts.set(row.toolUseId, row);
        return true;
      case 'attachment': {
        const { hookEvent, toolUseID, durationMs } = objectIn(row.attachment);
        // The hooks of one event run side by side.
        if (hookEvent === 'PreToolUse')
          this.#hookMs.set(toolUseID, Math.max(numberIn(durationMs) ?? 0, this.#hookMs.get(toolUseID) ?? 0));
        return true;
      }
      case 'cost-state':
        for (const event of costEvents(row, this.#cost)) this.#emit(event);
        this.#cost = row;
        return true;
      default:
        return row.type === 'permission-mode' || IGNORED_TYPES.has(row.type as string);
    }
  }

  /** Emits what is still open: the last replies, and calls that have no result yet. */
  finish(): void {
    for (const reply of this.#replies.values()) this.#emitRequest(reply);
    for (const call of [...this.#calls.values()].flat()) this.#emit(callEvent(call));
  }

  #addReply(row: Row, time: number): void {
    const message = objectIn(row.message);
    const key = message.id ?? row.uuid;
    const reply = this.#replies.get(key) ?? { row, time };
    if (outputTokens(row) >= outputTokens(reply.row)) Object.assign(reply, { row, time });
    this.#replies.set(key, reply);
    for (const [oldest, each] of this.#replies) {
      if (this.#replies.size <= OPEN_REPLIES) break;
      this.#replies.delete(oldest);
      this.#emitRequest(each);
    }
    for (const [index, block] of blocksOf(message).entries()) {
      if (block.type !== 'tool_use') continue;
      const call = {
        row,
        block,
        identity: `${textIn(row.uuid) ?? textIn(block.id)}:${index}`,
        time,
        mode: this.#mode,
        reply,
      };
      this.#calls.set(block.id, [...(this.#calls.get(block.id) ?? []), call]);
    }
  }

  #emitRequest({ row, time }: Reply): void {
    const { model, usage } = objectIn(row.message);
    if (usage && model !== '<synthetic>') this.#emit(requestEvent(row, time));
  }

  #end(result: Row, row: Row, time: number): void {
    const id = result.tool_use_id;
    const sharing = this.#calls.get(id) ?? [];
    const index = sharing.findIndex((each) => each.row.uuid === row.sourceToolAssistantUUID);
    const [call] = sharing.splice(Math.max(0, index), 1);
    const [start, hookMs = 0] = [this.#starts.get(id), this.#hookMs.get(id)];
    if (sharing.length === 0) this.#calls.delete(id);
    this.#starts.delete(id);
    this.#hookMs.delete(id);
    if (!call) return;

    const { last } = call.reply;
    let ending = endingOf(result, row, start !== undefined);
    const followsRefusal = last?.ending.source === 'user_reject' && time - last.time < AT_ONCE_MS;
    call.reply.last = { time, ending };
    if (followsRefusal && ending.source === 'user_reject') ending = { decision: 'cancelled' };

    // An answer to a prompt can change the mode, and no row says so.
    const isByMode = objectIn(row.permissionDecision).reasonType === 'mode' && !READING_TOOLS.includes(call.block.name);
    if (isByMode && this.#mode === 'default') this.#mode = undefined;
    const mode = isByMode && call.mode === 'default' ? undefined : call.mode;

    const started = start && timeOf(start);
    const turn = last && last.time <= (started ?? time) ? Math.max(call.time, last.time) : call.time;
    this.#emit(
      callEvent(
        { ...call, mode },
        { result, row, ending, input: start?.input, asked: turn + hookMs, started, ended: time },
      ),
    );
  }
}
