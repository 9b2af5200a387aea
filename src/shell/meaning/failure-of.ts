import type { FailureCause } from '../programs/entry.ts';
import { POWERSHELL } from '../shell-tools.ts';
import { meaningOf, type Shell } from './meaning-of.ts';

export interface Failure {
  /** Null where the output says only that the call failed. */
  readonly cause: FailureCause | null;
  readonly exitCode: number | null;
}

/** The start and the end of a long output are where programs say what went wrong. */
const READ_OF_EACH_END = 4000;

const SAYS_NOTHING = /^(?:shell command failed|<?redacted>?|\w*error|)$/i;
const BY_EXIT_CODE = new Map<number | null, FailureCause>([
  [124, 'timeout'],
  [126, 'permission'],
  [127, 'command_not_found'],
]);
/** With `-s`, curl says nothing else. */
const BY_CURL_CODE = new Map<number | null, FailureCause>([
  ...[5, 6, 7, 35, 60].map((code) => [code, 'network'] as const),
  [28, 'timeout'],
]);

/** A check that could not start is no failed check. */
const BEFORE_CHECKS: readonly (readonly [FailureCause, RegExp])[] = [
  ['timeout', /^(?:Error: )?Command timed out/m],
  [
    'missing_dependency',
    /ModuleNotFoundError|No module named|(?<!TS2307: )Cannot find (?:module|package) ['"][^./]|cannot load such file|no required module provides|missing go\.sum entry|Could not find gem|GemNotFound|error while loading shared libraries|fatal error: \S+\.h(?:pp)?: No such file|there is no package called|node_modules missing|Executable doesn't exist/,
  ],
];
/** The verdict of a test, a linter or a compiler, whatever the errors that it quotes. */
const VERDICT =
  /\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|problems?|errors?|offenses?)\b|^\s*(?:--- )?FAIL(?:ED)?\b|AssertionError|test result: FAILED|^not ok |error TS\d+|error\[E\d+\]|Failures: [1-9]|^\S+:\d+:\d+: (?!\S+@v)|\bSC\d{4}\b/m;
/** A check that stopped for a reason which is none of the causes. */
const NO_VERDICT =
  /ENOSPC|No space left|EADDRINUSE|already in use|out of memory|unrecognized (?:argument|option)|unknown (?:option|flag)|no tests? (?:files? )?(?:ran|found)/i;
const BY_WORDS: readonly (readonly [FailureCause, RegExp])[] = [
  [
    'command_not_found',
    /command not found|^\S*sh: (?:(?:line )?\d+: )?\S+: not found|is not recognized as|CommandNotFoundException|executable file not found|Missing script|No rule to make target|is not a git command|no such (?:sub)?command|\] Error 127$/im,
  ],
  [
    'permission',
    /permission denied|EACCES|EPERM|not permitted|access (?:is |to .{1,200} is )?denied|AccessDenied|Unauthorized|Forbidden|read-only file system|authentication failed|not (?:signed|logged) in|(?:password|terminal) is required|(?:error|status code|HTTP):? 40[13]\b/i,
  ],
  [
    'network',
    /ECONN(?:REFUSED|RESET)|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E(?:HOST|NET)UNREACH|could not resolve host|name resolution|Name or service not known|no such host|connection (?:to .{1,200} was )?(?:refused|reset|timed out)|(?:failed|unable|cannot|could not|couldn't) (?:to )?connect|network is unreachable|no route to host|SSL certificate|certificate verify failed|TLS handshake|socket hang up|fetch failed/i,
  ],
  ['timeout', /timed out|TimeoutError|deadline exceeded|timeout of \d+/i],
  ['missing_dependency', /No matching distribution|Could not resolve dependenc|ERESOLVE|Unable to locate package/],
  [
    'file_not_found',
    /no such file|ENOENT|FileNotFound|(?:file|path|directory) (?:or directory )?(?:does not exist|not found)|cannot find (?:the )?(?:path|file|module)|(?:could not|couldn't) find (?:an? )?\S+\.\w|no makefile found|not contain main module|did not match any file/i,
  ],
];
const EDIT_MISMATCH =
  /String to replace not found|matches of the string to replace|has not been read yet|modified since|old_string/;

/** The cause that an error's name or code gives away, as `Error:ENOENT` does. */
export const causeInName = (name: string): FailureCause | null =>
  BY_WORDS.find(([, words]) => words.test(name))?.[0] ?? null;

/** Why a call failed, from what it printed. `command` is null for a tool that runs none, and where it is not known. */
export function failureOf(tool: string | null, command: string | null, output: string): Failure {
  const ends =
    output.length > 2 * READ_OF_EACH_END
      ? `${output.slice(0, READ_OF_EACH_END)}\n${output.slice(-READ_OF_EACH_END)}`
      : output;
  const [heading = '', code] = /^(?:Error: )?Exit code (-?\d{1,10})\b/.exec(ends) ?? [];
  const exitCode = code === undefined ? null : Number(code);
  const said = ends.slice(heading.length).trim();
  if (exitCode === null && SAYS_NOTHING.test(said)) return { cause: causeInName(said), exitCode };
  if (/Edit|Write/.test(tool ?? '') && EDIT_MISMATCH.test(said)) return { cause: 'edit_mismatch', exitCode };

  const shell: Shell = tool === POWERSHELL ? 'powershell' : 'bash';
  const { checks = 'none', main = null } = command === null ? {} : meaningOf(command, shell);
  const matching = (causes: typeof BY_WORDS) => causes.find(([, words]) => words.test(said))?.[0];
  const isMissingFile = exitCode === 127 && !/not found/.test(said) && /No such file/.test(said);
  const cause =
    (isMissingFile ? 'file_not_found' : BY_EXIT_CODE.get(exitCode)) ??
    matching(BEFORE_CHECKS) ??
    (checks !== 'none' && VERDICT.test(said) ? 'check_failed' : matching(BY_WORDS)) ??
    (main === 'curl' ? BY_CURL_CODE.get(exitCode) : undefined);
  // A check that a signal ended gave no verdict, and in `make && git push` either may have failed.
  const saidNo = checks === 'only' && (exitCode ?? 1) < 128 && !NO_VERDICT.test(said);
  return { cause: cause ?? (saidNo ? 'check_failed' : 'other'), exitCode };
}
