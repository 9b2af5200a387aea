import type { Effect } from '../../../calls/sdk/effects.ts';
import { looksLikePath } from '../../../calls/sdk/subjects.ts';

/** The files that SQL, or a database shell's own commands, read and write. */
export function sqlEffects(sql: string): Effect[] {
  const quoted = sql.matchAll(/\b(to|outfile|from|infile|read_\w{1,20}\()\s{0,9}'([^'\n]{1,300})'/gi);
  const dotted = sql.matchAll(/[.\\](import|read|output|once|backup|i|o) (?:--\w+ ){0,3}['"]?([^\s'"]{1,300})/g);
  return [...quoted, ...dotted]
    .filter(([, , path = '']) => looksLikePath(path))
    .map(([, word = '', path = '']) => [/^(?:to|o|backup)/i.test(word) ? 'make' : 'read', path]);
}
