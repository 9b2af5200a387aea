import { posix } from 'node:path';

/** The folders that paths start from. One that is unknown has a stand-in, which no real path is under. */
export interface Place {
  readonly cwd: string;
  readonly home: string;
}

const UNKNOWN = '/\u{e001}';
/** Deep enough that a path which climbs out of it is still seen to be unknown. */
export const NOWHERE: Place = { cwd: UNKNOWN.repeat(9), home: `${UNKNOWN}home` };

export const isKnown = (path: string) => !path.startsWith(UNKNOWN);

/** As the client matches it: `C:\Users` is `/c/Users`. */
const withSlashes = (path: string) =>
  /^[A-Za-z]:[\\/]/.test(path) ? `/${path.charAt(0).toLowerCase()}${path.slice(2).replaceAll('\\', '/')}` : path;

/** The home that holds an absolute path, by the usual names. */
export const homeOf = (path: string): string | undefined =>
  /^(?:(?:\/[a-z])?\/Users\/[^/]+|\/home\/[^/]+|\/root)(?=\/|$)/.exec(withSlashes(path))?.[0];

export function placeOf({ cwd, home }: { cwd?: string | null | undefined; home?: string | null | undefined }): Place {
  if (!cwd && !home) return NOWHERE;
  const folder = (path: string | undefined) => path && resolved('/', withSlashes(path));
  return { cwd: folder(cwd ?? '') || NOWHERE.cwd, home: folder(home ?? homeOf(cwd ?? '')) || NOWHERE.home };
}

/** Most paths are absolute and plain already. */
const resolved = (from: string, path: string) =>
  path.startsWith('/') && !/\/(?:\.\.?)?(?:\/|$)/.test(path) ? path : posix.resolve(from, path);

export const resolvePath = (path: string, { cwd, home }: Place): string =>
  resolved(
    cwd,
    withSlashes(path).replace(/^(?:~|\$HOME)(?=\/|$)/, () => home),
  );

/** The rest of a path that lies in a folder; empty for the folder itself. */
export function below(folder: string, path: string): string | undefined {
  if (folder === '/') return path.slice(1);
  return `${path}/`.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : undefined;
}
