import { posix } from 'node:path';

type Constants = ReadonlyMap<string, string>;

const LITERAL = /[rfb]?(?:'([^'\n]{0,300})'|"([^"\n]{0,300})"|`([^`\n]{0,300})`)/g;

export function literalsIn(text: string): string[] {
  return [...text.matchAll(LITERAL)].map(([, single, double, back]) => single ?? double ?? back ?? '');
}

/** The text of an expression made only of literals, known constants and the usual ways to join paths. */
export function evaluate(expression: string, constants: Constants): string | undefined {
  const bare = expression.replace(/^(?:str|os\.path\.(?:join|expanduser)|path\.join|file\.path)\(/, '');
  const tokens = bare.matchAll(new RegExp(`${LITERAL.source}|(?:pathlib\\.)?Path\\(|#.*|[\\w.]+|\\S`, 'g'));
  let text: string | undefined;
  let joiner = '';
  for (const [token, single, double, back] of tokens) {
    if (/^(?:[()]$|#)|Path\($/.test(token)) continue;
    if (/^[/,+]$/.test(token)) {
      joiner = token;
      continue;
    }
    const literal = single ?? double ?? back;
    const piece =
      literal?.replace(/\$?\{(\w+)\}/g, (whole, name) => constants.get(name) ?? whole) ?? constants.get(token);
    if (piece === undefined || /[{\\]/.test(piece)) return undefined;
    text = text === undefined ? piece : joiner === '+' ? text + piece : posix.join(text, piece);
    if (text.length > 300) return undefined;
  }
  return text;
}

/** The first arguments of the call whose `(` ends at `start`. */
export function argumentsAt(code: string, start: number): string[] {
  const text = code.slice(start, start + 400);
  const args: string[] = [];
  let depth = 0;
  let from = 0;
  for (const { 0: token, index } of text.matchAll(/'[^'\n]*'|"[^"\n]*"|[()[\]{},]/g)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    if (depth < 0 || (depth === 0 && token === ',')) {
      args.push(text.slice(from, index).trim());
      from = index + 1;
    }
    if (depth < 0 || args.length === 2) break;
  }
  return args;
}
