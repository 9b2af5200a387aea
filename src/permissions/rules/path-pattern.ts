import { matchesPieces } from './wildcard.ts';

const namesIn = (path: string) => path.split('/').filter((name) => name !== '' && name !== '.');

/**
 * Whether the pattern of a Read or Edit rule covers a path or a folder above it. Telemetry does not say where a command
 * ran, so the pattern may start at any depth.
 */
export function coversPath(pattern: string, path: string): boolean {
  const names = namesIn(path);
  let starts = [...names.keys(), names.length];
  for (const part of namesIn(pattern)) {
    const pieces = part.split('*');
    const first = starts[0];
    if (first === undefined) return false;
    starts =
      part === '**'
        ? [...names.keys(), names.length].slice(first)
        : starts.filter((at) => at < names.length && matchesPieces(pieces, names[at] ?? '')).map((at) => at + 1);
  }
  return starts.length > 0;
}
