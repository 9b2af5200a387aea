import { caseless } from '../../calls/person.ts';
import type { OtlpRecord } from '../../otlp/records.ts';
import { inherited, USER_ATTRIBUTES } from '../origin-of.ts';

/** Every id by which a record names its sender, the most telling first. */
export function personalIds(record: OtlpRecord): string[] {
  return USER_ATTRIBUTES.map((key) => inherited(record, key)).filter((id) => id !== null);
}

/** Tells one person's records from others', and learns the person's other ids from them. Case does not matter. */
export class Person {
  readonly #named: Set<string>;
  /** The ids that were named, and all that stood beside them. */
  readonly ids: Set<string>;

  constructor(ids: readonly string[]) {
    this.#named = new Set(ids.map((id) => caseless(id)));
    this.ids = new Set(ids);
  }

  /** Call this on every record before `sent`. */
  learn(record: OtlpRecord): void {
    const ids = personalIds(record);
    if (ids.some((id) => this.#named.has(caseless(id)))) for (const id of ids) this.ids.add(id);
  }

  /** A machine's anonymous id may be shared, so a learned id counts only where the record has no better one. */
  sent(record: OtlpRecord): boolean {
    const ids = personalIds(record);
    return ids.some((id) => this.#named.has(caseless(id))) || this.ids.has(ids[0] ?? '');
  }
}
