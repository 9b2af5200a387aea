import type { Origin } from '../../../calls/origin.ts';
import type { AddressedPart } from '../../../calls/part.ts';
import type { Usage } from '../../../calls/usage.ts';
import type { Entry } from '../../../sources/entry.ts';

/** What the derived tables take from an entry. */
export type Facts = Omit<Entry, 'signal' | 'name' | 'source' | 'bytes'>;

/** Entries on their way to the writer's thread. Copying them there as objects would cost more than storing them. */
export interface PackedEntries {
  /** Each field in turn. A text or an origin is its index; a number or truth value that is absent is NaN. */
  readonly numbers: Float64Array<ArrayBuffer>;
  /** Where each entry starts. */
  readonly starts: Int32Array;
  readonly texts: readonly (string | null)[];
  readonly origins: readonly Origin[];
}

export class EntryPacker {
  #numbers = new Float64Array(256);
  #length = 0;
  readonly #starts: number[] = [];
  readonly #texts: (string | null)[] = [null];
  readonly #textIndexes = new Map<string, number>();
  readonly #origins = new Map<Origin, number>();

  add({ time, fingerprint, series, origin, session, parts, usage }: Facts): void {
    if (!this.#origins.has(origin)) this.#origins.set(origin, this.#origins.size);
    this.#starts.push(this.#length);
    this.#number(time).#number(fingerprint).#text(session).#number(series);
    this.#number(this.#origins.get(origin) as number).#number(parts.length);
    for (const part of parts) this.#part(part);
    this.#text(usage?.from ?? null);
    if (usage) this.#usage(usage);
  }

  finish(): PackedEntries {
    return {
      numbers: this.#numbers.subarray(0, this.#length),
      starts: Int32Array.from(this.#starts),
      texts: this.#texts,
      origins: [...this.#origins.keys()],
    };
  }

  /** A part has its entry's origin. */
  #part({ part, key, parent, span }: AddressedPart): void {
    this.#text(key).#once(parent).#once(span).#text(part.kind).#once(part.id);
    this.#number(part.time).#number(part.sequence).#text(part.trace_id).#number(part.duration_ms);
    this.#text(part.tool_name).#truth(part.success).#text(part.decision).#text(part.source);
    this.#text(part.permission_mode).#text(part.bash_command_class).#text(part.bash_argv0);
    this.#truth(part.is_derived).#truth(part.names_agent).#text(part.agent_id).#text(part.parent_agent_id);
    this.#text(part.command).#text(part.error_class).#text(part.classifier_verdict).#text(part.classifier_category);
    this.#text(part.environment).#text(part.facts);
  }

  #usage(usage: Usage): void {
    this.#once(usage.request_id).#number(usage.time).#number(usage.start).#text(usage.model);
    this.#number(usage.duration_ms).#text(usage.agent_id).#number(usage.cost_usd);
    this.#number(usage.input_tokens).#number(usage.output_tokens);
    this.#number(usage.cache_read_tokens).#number(usage.cache_creation_tokens);
  }

  #number(value: number | null): this {
    if (this.#length === this.#numbers.length) {
      const grown = new Float64Array(this.#length * 2);
      grown.set(this.#numbers);
      this.#numbers = grown;
    }
    this.#numbers[this.#length++] = value ?? Number.NaN;
    return this;
  }

  #truth(value: boolean | null): this {
    return this.#number(value === null ? null : Number(value));
  }

  /** For a text that is likely to come again. */
  #text(text: string | null): this {
    if (text === null) return this.#number(0);
    const index = this.#textIndexes.get(text);
    if (index !== undefined) return this.#number(index);
    this.#textIndexes.set(text, this.#texts.length);
    return this.#once(text);
  }

  #once(text: string | null): this {
    return this.#number(text === null ? 0 : this.#texts.push(text) - 1);
  }
}
