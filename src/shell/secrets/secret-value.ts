/** The quote that is open at some place in a text, as a shell would see it. */
export type Quote = '' | '"' | "'";

export interface Span {
  readonly start: number;
  readonly end: number;
}

// Each stops before anything that a shell would run, and before the quote that ends the string around it.
const BARE = /(?:[^\s"'`$;&|<>()\\]|\\[^\s"'n]|\$(?![({'"]))+/y;
const SINGLE_QUOTED = /[^'\n]+/y;
const DOUBLE_QUOTED = /(?:[^"`$\\\n]|\\.|\$(?![({]))+/y;
const NESTED = /(?:[^"'`$\\\n]|\\[^"'\n]|\$(?![({]))+/y;
/** One word of several pieces, as in `ab'c;d'` and `'it'\''s'`. What follows a string in JSON or in code is no piece. */
const JOINED =
  /(?:'[^'\n]*'|"[^"`$\\\n]*"|[\w!#%*+./@^~-]+(?=\\?['"]))(?:'(?![,:\]}])[^'\s]*'|"(?![,:\]}])[^"`$\\\s]*"|\\[!']|[\w!#%*+@^~-]+(?![\w!#%*+@^~-])){1,50}(?=[\s;&|)]|$)/y;
const REFERENCE = /^(?:\$\w+|\$\{.*|[{[](?:\W.*|.*[}\]].*|)|true|false|null)$/;

/** A longer value is matched in pieces, which keeps a regular expression off the end of its stack. */
const PIECE = 65_536;
const LONGEST_JOINED = 300;

/** The value that starts at `at`, inside its quotes if it has any. None where it is empty, a variable or a substitution. */
export function secretValueAt(text: string, at: number, open: Quote): Span | undefined {
  if (!open && text.startsWith("$'", at)) return match(/(?:[^'\\\n]|\\.)+/y, text, at + 2, true);
  const joined = open ? undefined : match(JOINED, text.slice(0, at + LONGEST_JOINED), at, true);
  if (joined) return joined;
  const escaped = text[at] === '\\' && text[at + 1] === '"';
  const quote = escaped ? '"' : text[at];
  if (quote !== '"' && quote !== "'") return match(BARE, text, at);
  const start = at + (escaped ? 2 : 1);
  if (escaped && !open) return match(BARE, text, start);
  if (quote === open && !escaped) {
    // It closes a string, as in `grep "token=" file`, unless an apostrophe in prose only seemed to open one.
    const span = match(BARE, text, start);
    return span && text[span.end] === quote ? span : undefined;
  }
  if (open === "'" && !escaped) return match(/(?:[^"'\\\n]|\\[^'\n])+/y, text, start);
  if (open || escaped) return match(NESTED, text, start);
  const span = match(quote === '"' ? DOUBLE_QUOTED : SINGLE_QUOTED, text, start, quote === "'");
  return span && text[span.end] === undefined ? match(BARE, text, start) : span;
}

/** The value of a header or setting, which has spaces in it and ends with the string or the line. */
export function headerValueAt(text: string, at: number, open: Quote): Span | undefined {
  return open ? match(NESTED, text, at) : match(/[^\s"'`$;&|<>()\\]+(?:; [\w.-]+=[^\s"'`$;&|<>()\\]*)*/y, text, at);
}

function match(pattern: RegExp, text: string, start: number, literal = false): Span | undefined {
  let end = start;
  for (let length = PIECE; length === PIECE; end += length) {
    pattern.lastIndex = 0;
    length = pattern.exec(text.slice(end, end + PIECE))?.[0].length ?? 0;
  }
  return end > start && (literal || !REFERENCE.test(text.slice(start, end))) ? { start, end } : undefined;
}
