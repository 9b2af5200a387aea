/** A set of names, written as one string with white space between them. */
export function wordsOf(list: string): ReadonlySet<string> {
  return new Set(list.match(/\S+/g));
}

export const SHELLS = wordsOf('sh bash zsh dash ksh ash fish');
