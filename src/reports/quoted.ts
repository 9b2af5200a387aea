import { printable } from '../insights/rows/in-words.ts';

export const shortened = (text: string, most: number): string =>
  text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, '')}…`;

/** A name from telemetry, on one line. */
export const named = (name: string | null): string => (name === null ? '(none)' : shortened(printable(name), 200));

/** A name within a sentence. HTML and Markdown set what stands between these marks as code. */
export const quoted = (name: string | null): string => `“${named(name)}”`;

/** Each piece of a sentence through `plain`, and each quoted name through `code`. */
export const mapQuoted = (text: string, plain: (text: string) => string, code: (text: string) => string): string =>
  text
    .split(/“([^”]*)”/)
    .map((piece, index) => (index % 2 === 0 ? plain(piece) : code(piece)))
    .join('');
