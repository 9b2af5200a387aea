import { wordsOf } from '../../shell/words-of.ts';
import { FIND_ACTIONS } from './read-only.ts';

/** They run text as code, or start a program that the client does not look for. Wrappers are here for their odd forms. */
const RUN_OTHER_COMMANDS =
  wordsOf(`eval exec source . trap alias hash enable fc coproc let mapfile readarray bind complete
  compgen watch setsid ionice flock strace ltrace chrt taskset unshare nsenter script timeout time nohup nice stdbuf
  builtin noglob declare typeset local readonly`);

/** Text that zsh and bash read differently, or that could hide an argument, wherever it stands. */
const TRICKY_TEXT =
  /\\[ \t]|[^ \t\n\\]\\\n|(?:^|[\s;&|])=[A-Za-z_]|<\d*-\d*>|~\[|\/proc\/.*\/environ|[^\P{C}\t\n]|[^\P{Z} ]/u;

export const hasTrickyText = (line: string) => TRICKY_TEXT.test(line);

/** Whether the client refuses to match a command against a wildcard, because of what its arguments may do. */
export function isUncheckable(words: readonly string[], hasGlob: boolean): boolean {
  const [program = '', ...args] = words;
  const has = (pattern: RegExp) => args.some((arg) => pattern.test(arg));
  if (RUN_OTHER_COMMANDS.has(program) || program === '') return true;
  if (args.some((arg) => /\n\s*#/.test(arg) && !arg.startsWith("$(cat <<'"))) return true;
  switch (program) {
    case 'find':
      return hasGlob || has(FIND_ACTIONS);
    case 'jq':
      return has(
        /^-[a-zA-Z]*[fL]|^--(?:from-file|rawfile|slurpfile|library-path|run-tests)|\b(?:import|include|system)\b/,
      );
    case 'awk':
    case 'gawk':
      return (
        hasGlob ||
        args.slice(1).some((arg) => arg.includes('\n')) ||
        has(/^-[^Fv]|system|@|\|\s*(?:["&]|getline)|print[^|]*\|[^|]/)
      );
    case 'cd':
      return args.length > 1;
    case 'export':
      return args.length === 0 || has(/^(?!-[np]$|[A-Za-z_]\w*(?:=|$))/);
    case 'env':
      return /^(?:\w+=\S* )*-/.test(args.join(' '));
    case 'xargs':
      return has(/^(?:find|g?awk|jq|tee)$/);
    case 'test':
    case '[':
      return has(/^-(?:eq|ne|lt|le|gt|ge)$/) && has(/^[^-\d\]]/);
    default:
      return false;
  }
}
