import type { Origin } from '../../../calls/origin.ts';
import type { AddressedPart, PartKind } from '../../../calls/part.ts';
import type { Usage } from '../../../calls/usage.ts';
import type { Facts, PackedEntries } from './packed-entries.ts';

/** Reads entries by their number, in the order of fields that `EntryPacker` wrote. */
export class EntryUnpacker {
  readonly #packed: PackedEntries;
  #at = 0;

  constructor(packed: PackedEntries) {
    this.#packed = packed;
  }

  get length(): number {
    return this.#packed.starts.length;
  }

  time(entry: number): number {
    return this.#seek(entry, 0).#next();
  }

  fingerprint(entry: number): number {
    return this.#seek(entry, 1).#next();
  }

  session(entry: number): string | null {
    return this.#seek(entry, 2).#text();
  }

  facts(entry: number): Facts {
    const time = this.time(entry);
    const fingerprint = this.#next();
    const session = this.#text();
    const series = this.#next();
    const origin = this.#packed.origins[this.#next()] as Origin;
    const parts: AddressedPart[] = new Array(this.#next());
    for (let index = 0; index < parts.length; index++) parts[index] = this.#part(origin);
    const from = this.#text() as Usage['from'] | null;
    return { time, fingerprint, series, origin, session, parts, usage: from && this.#usage(from) };
  }

  #part(origin: Origin): AddressedPart {
    return {
      key: this.#text(),
      parent: this.#text(),
      span: this.#text(),
      part: {
        kind: this.#text() as PartKind,
        id: this.#text(),
        time: this.#next(),
        sequence: this.#number(),
        origin,
        trace_id: this.#text(),
        duration_ms: this.#number(),
        tool_name: this.#text(),
        success: this.#truth(),
        decision: this.#text(),
        source: this.#text(),
        permission_mode: this.#text(),
        bash_command_class: this.#text(),
        bash_argv0: this.#text(),
        is_derived: this.#next() === 1,
        names_agent: this.#next() === 1,
        agent_id: this.#text(),
        parent_agent_id: this.#text(),
        command: this.#text(),
        error_class: this.#text(),
        classifier_verdict: this.#text(),
        classifier_category: this.#text(),
        environment: this.#text(),
        facts: this.#text(),
      },
    };
  }

  #usage(from: Usage['from']): Usage {
    return {
      from,
      request_id: this.#text(),
      time: this.#next(),
      start: this.#number(),
      model: this.#text(),
      duration_ms: this.#number(),
      agent_id: this.#text(),
      cost_usd: this.#number(),
      input_tokens: this.#number(),
      output_tokens: this.#number(),
      cache_read_tokens: this.#number(),
      cache_creation_tokens: this.#number(),
    };
  }

  #seek(entry: number, field: number): this {
    this.#at = (this.#packed.starts[entry] as number) + field;
    return this;
  }

  #next(): number {
    return this.#packed.numbers[this.#at++] as number;
  }

  #text(): string | null {
    return this.#packed.texts[this.#next() | 0] as string | null;
  }

  #number(): number | null {
    const value = this.#next();
    return Number.isNaN(value) ? null : value;
  }

  #truth(): boolean | null {
    const value = this.#next();
    return Number.isNaN(value) ? null : value === 1;
  }
}
