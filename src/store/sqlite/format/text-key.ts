import { textHash } from '../../../calls/text-hash.ts';

type Text = string | null;

/** A number that stands for a call's texts in a block: their hash, and in its lowest bit whether it has a command. */
export const textKey = (command: Text, subject: Text, cwd: Text): number =>
  textHash(JSON.stringify([command, subject, cwd])) * 2 + Number(command !== null);

export const hasCommand = (key: number): boolean => key % 2 === 1;

/** The connection has the function. Calls with no text, which may be most, need not call it. */
export const TEXT_KEY_SQL =
  'iif(coalesce(f.command, f.subject, f.cwd) IS NULL, 0, text_key(f.command, f.subject, f.cwd))';
