import type * as bash from 'unbash';
import { wordsOf } from './words-of.ts';

/** A stretch of a command line. A bare one is whole words, so that what replaces it needs quotes. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly isBare?: boolean;
}

/** A command without this writes no text of its own to a file. */
export const MAY_WRITE_TEXT = /^(?=.*?(?:\becho|\bprintf|<<<)).*?(?:>(?!&| ?\/dev\/null)|\btee\b|\bsponge\b)/s;

/** They pass their input on, so that it ends in whatever file they write. */
export const PASSERS = wordsOf('cat tee sponge base64');
/** As in `echo 1 > flag`: shorter text is no file's content. */
const SHORTEST = 8;

const isFile = (path: string) => !/^(?:\/dev\/|-)/.test(path);

/** Whether a command's output goes to a file. */
export function writesFile(redirects: readonly bash.Redirection[], [program, ...args]: readonly string[] = []) {
  const isOutput = (each: bash.Redirection) =>
    each.type === 'Redirect' &&
    /^&?>[>|]?$/.test(each.operator) &&
    (each.descriptor?.type !== 'FileDescriptor' || each.descriptor.value === 1) &&
    isFile(each.target?.value ?? '');
  return redirects.some(isOutput) || ((program === 'tee' || program === 'sponge') && args.some(isFile));
}

/** The literal text that a command prints. Its variables and substitutions are not text. */
export function printedBy({ args, redirects }: bash.Command, [program = '', ...own]: readonly string[]): Stretch[] {
  let words: bash.Word[] = [];
  if (program === 'echo' || program === 'printf') {
    words = args.filter((arg) => arg.type === 'Word').slice(args.length - own.length);
    while (/^-(?:[neE]+|-)$/.test(words[0]?.text ?? '')) words.shift();
  } else if (PASSERS.has(program)) {
    words = redirects.flatMap((each) => (each.type === 'HereString' && each.target ? each.target : []));
  }

  const stretches: Stretch[] = [];
  for (const { pos, end, parts = [] } of words) {
    const last = stretches.at(-1);
    if (!parts.every(isLiteral)) stretches.push(...parts.flatMap(quotedIn));
    else if (last?.isBare && last.end + 1 === pos) stretches.splice(-1, 1, { ...last, end });
    else stretches.push({ start: pos, end, isBare: true });
  }
  return stretches.filter(({ start, end }) => end - start >= SHORTEST);
}

const isLiteral = (part: bash.WordPart): boolean =>
  part.type === 'DoubleQuoted' ? part.parts.every(isLiteral) : /^(?:Literal|\w+Quoted)$/.test(part.type);

function quotedIn(part: bash.WordPart): Stretch[] {
  if (part.type === 'SingleQuoted') return [{ start: part.pos + 1, end: part.end - 1 }];
  const literals = part.type === 'DoubleQuoted' ? part.parts.filter(isLiteral) : [];
  return literals.map(({ pos, end }) => ({ start: pos, end }));
}
