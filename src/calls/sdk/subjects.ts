import { posix } from 'node:path';

/** Whether a word that could be anything is, by its looks, a path. */
export function looksLikePath(word: string): boolean {
  if (/^-|[\n<>|;=(){}\\]|:\/\/|^[\w.@-]+:/.test(word)) return false;
  return /^(?:~|\.{0,2})\/[^\s/]/.test(word) || /^[^\s@]*[^\s@.]\.(?:[a-z][a-z\d]{0,7}|7z|R|Rmd|RData)$/.test(word);
}

/** The hosts of the URLs in a text, without credentials or ports. */
export function hostsIn(text: string): string[] {
  const urls = text.matchAll(/:\/\/(?:[^\s/@'"]{1,200}@)?([a-z\d][\w.-]{0,250}|\[[\da-f:]{2,45}\])/gi);
  return [...new Set([...urls].map(([, host = '']) => host.toLowerCase()))];
}

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1\]?|.+\.localhost)$/.test(host);
}

/** Whether `reported` is how an error message could write the path that was `typed`. */
export function isSamePath(typed: string, reported: string): boolean {
  const [ours, theirs] = [typed, reported].map((path) => posix.normalize(path).replace(/(?<=.)\/$/, '')) as [
    string,
    string,
  ];
  return ours === theirs || (!ours.startsWith('/') && theirs.endsWith(`/${ours.replace(/^~\//, '')}`));
}
