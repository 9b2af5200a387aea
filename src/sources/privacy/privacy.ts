import { createHmac } from 'node:crypto';
import { caseless } from '../../calls/person.ts';

/** What is kept of a record, decided before anything is written. */
export interface Privacy {
  /** Keep prompts, responses, file contents and tool output. They are still masked. */
  readonly keepContent: boolean;
  /** A company's own attributes, whose text is kept and masked. A name that ends in `*` is a prefix. */
  readonly keepAttributes?: readonly string[] | undefined;
  /** Keep command text everywhere, nowhere, or only in these repositories. */
  readonly commands: boolean | readonly string[];
  /** With a key, every personal id is replaced by its pseudonym. */
  readonly pseudonymKey: string | null;
}

export const DEFAULT_PRIVACY: Privacy = { keepContent: false, commands: true, pseudonymKey: null };

const PSEUDONYM = /^p_[0-9a-f]{20}$/;

/** A keyed hash of a personal id, whatever its case. A pseudonym stays as it is, so that scrubbing twice changes nothing. */
export function pseudonym(id: string, key: string): string {
  return PSEUDONYM.test(id) ? id : `p_${createHmac('sha256', key).update(caseless(id)).digest('hex').slice(0, 20)}`;
}
