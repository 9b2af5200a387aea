import { wordsOf } from '../../shell/words-of.ts';
import { isProtected } from '../tools/files.ts';
import { below, isKnown, type Place, resolvePath } from '../tools/place.ts';

export interface Paths {
  readonly reads: readonly string[];
  readonly writes: readonly string[];
}

const READERS =
  wordsOf(`cd ls cat head tail wc stat file strings od hexdump diff cmp comm cut paste column fold fmt rev tac
  nl expand unexpand pr numfmt tsort sort uniq base64 sha256sum sha1sum md5sum tr`);
const WRITERS = wordsOf('mkdir touch rm rmdir mv cp tee');
/** Their first operand is a pattern or a script, unless an option gives it. */
const SCRIPTED = wordsOf('grep egrep fgrep rg sed awk gawk jq');

const searchOptions = `-e --regexp -A -B -C -m -g -t --glob --type --include --exclude --exclude-dir --max-count --context`;
/** Options whose next word is not a path. */
const VALUE_OPTIONS = new Map(
  Object.entries({
    cut: '-d -f -c -b',
    paste: '-d',
    column: '-s',
    awk: '-F -v',
    sed: '-e --expression',
    grep: searchOptions,
    rg: searchOptions,
    find: '-name -iname -regex -iregex -perm -printf -type -maxdepth -mindepth -mtime -mmin -size',
  }).map(([program, options]) => [program, wordsOf(options)]),
);

/** The paths that Claude Code checks in a command. It looks at the arguments of these programs only. */
export function pathsOf(words: readonly string[]): Paths {
  const isGit = words[0] === 'git';
  const gitAction = isGit ? words.findIndex((word) => word === 'diff' || word === 'grep') : 0;
  const [program = '', ...args] = gitAction < 0 ? [] : words.slice(gitAction);
  const isScripted = SCRIPTED.has(program);
  if (!isScripted && !READERS.has(program) && !WRITERS.has(program) && program !== 'find')
    return { reads: [], writes: [] };

  const skipped = VALUE_OPTIONS.get(program.replace(/^[ef](?=grep)|^g(?=awk)/, ''));
  const operands: string[] = [];
  const named: string[] = [];
  let isPastOptions = false;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    if (isPastOptions || !word.startsWith('-')) operands.push(word);
    else if (word === '--') isPastOptions = true;
    else if (skipped?.has(word)) at++;
    else if (/^--[\w-]*(?:file|from|output|directory|reference)=/.test(word))
      named.push(word.slice(word.indexOf('=') + 1));
  }
  const hasScript =
    isScripted &&
    !args.some((arg) => /^(?:-[ef]|--(?:regexp|expression|file|files)(?:=|$))/.test(arg) && program !== 'jq');
  const paths = [...operands.slice(hasScript ? 1 : 0), ...named];
  if (program === 'tr') paths.splice(0, args.some((arg) => /^-\w*d/.test(arg)) ? 1 : 2);
  if (program === 'cd' && paths.length === 0 && args[0] !== '-') paths.push('~');
  const isRecursive = program === 'rg' || (/grep$/.test(program) && args.some((arg) => /^-\w*[rR]/.test(arg)));
  if (paths.length === 0 && !isGit && (program === 'ls' || program === 'find' || isRecursive)) paths.push('.');
  const writes =
    WRITERS.has(program) || program === 'sed' || (program === 'sort' && args.some((arg) => /^-\w*o|^--o/.test(arg)));
  return writes
    ? { reads: [], writes: paths.filter((path) => program !== 'tee' || path !== '/dev/null') }
    : { reads: paths, writes: [] };
}

export const readsFiles = (program: string) => READERS.has(program) || SCRIPTED.has(program);

export const climbs = (path: string) => /(?:^|[\\/])\.\.(?:[\\/]|$)/.test(path);

/** What prompts even where all of Bash is allowed. */
export function isGuarded(program: string | undefined, writes: readonly string[], place: Place): boolean {
  const removes = program === 'rm' || program === 'rmdir';
  return writes.some((path) => isProtected(path) || (removes && isCritical(path, place)));
}

/** Removing the working directory, a folder above it, a home or a top folder prompts under any rule. */
function isCritical(path: string, place: Place): boolean {
  const isAbove = below(resolvePath(path.replace(/\/[/*]*$/, '/'), place), place.cwd) !== undefined;
  return (
    isAbove ||
    /^[./*]*$|^(?:~|\$\{?\w+\}?)[/*]*$|^\/[^/]+[/*]*$|^\/(?:home|Users)\/[^/]+\/?$/.test(path) ||
    (climbs(path) && !isKnown(place.cwd))
  );
}
