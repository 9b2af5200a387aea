import { wordsOf } from '../../shell/words-of.ts';
import { operandsAmong, READ_ONLY_OPTIONS } from './read-only-options.ts';

const WITH_ANY_ARGUMENTS = wordsOf(`ls cat head tail wc stat strings od hexdump diff cmp comm readlink realpath basename
  dirname du df cut tr paste column fold fmt rev tac nl expand unexpand pr numfmt tsort echo true false type seq sleep
  free uname id uptime nproc cal locale groups expr`);
/** A file whose name looks like an option can do these no harm. */
const WITH_GLOBS =
  wordsOf(`ls cat head tail wc stat strings od diff cmp realpath basename du df cut tr nl echo grep egrep
  fgrep sha256sum md5sum cd`);
const WHOLE_COMMANDS =
  /^(?:pwd|whoami|arch|history(?: \d+)?|node -v|(?:node|python3?) --version|claude (?:-h|--help)|ip addr|ifconfig(?: [a-z]\w*)?|tput (?:cols|lines)|(?:man|help)(?: \w+)?|git remote show -n \w+)$/;
const BEHIND_XARGS = wordsOf('echo printf wc grep egrep fgrep head tail');
export const FIND_ACTIONS = /^-(?:delete|exec|execdir|ok|okdir|fprint0?|fprintf|fls|files0-from)$/;

const PLAINLY_WRITING =
  /^(?:xargs |sed (?:.* )?(?:-[a-zA-Z]*i|--in-place)|sort (?:.* )?-o|git (?:branch|tag|remote) (?:[^-]|-[dDmMf]\b))/;

type Check = (args: readonly string[]) => boolean;

const CHECKS = new Map<string, Check>(
  Object.entries({
    cd: (args) => args.length === 1 && !/^-./.test(args[0] ?? ''),
    find: (args) => !args.some((arg) => FIND_ACTIONS.test(arg)),
    printf: ([format = '']) => !/^-|[$`]|%(?![sb%])/.test(format),
    test: (args) => /^(?:-[defsrwxLnz] [^-]\S*|\d+ -(?:eq|ne|lt|le|gt|ge) \d+)$/.test(args.join(' ')),
    jq: (args) => {
      const operands = args.slice(
        Math.max(
          0,
          args.findIndex((arg) => !/^-(?:[a-zA-Z]+|-[a-z-]+)$/.test(arg)),
        ),
      );
      return operands.length > 0 && !operands.some((arg) => /^-|\benv\b|\$ENV/.test(arg));
    },
    docker: ([action, ...args]) =>
      (action === 'ps' || action === 'images') && !args.some((arg) => /^-\w*[Hc]|^--(?:host|con|tls)/.test(arg)),
    sed: isReadOnlySed,
  } satisfies Record<string, Check>),
);

/** What else must hold of the operands, once the options are known to be harmless. */
const OPERAND_CHECKS: Readonly<Record<string, (operands: readonly string[], args: readonly string[]) => boolean>> = {
  'git branch': (operands, args) =>
    operands.length <= args.filter((arg) => /^(?:-l|--list|--(?:no-)?merged)$/.test(arg)).length,
  'git tag': (operands, args) => operands.length === 0 || args[0] === '-l' || args[0] === '--list',
  'git reflog': (operands) => operands.length === 0 || operands[0] === 'show',
  'git ls-remote': (operands) => operands.length === 0,
  'git remote': (operands) => operands.length === 0,
  uniq: (operands, args) => operands.length === 0 && !args.includes('--'),
  hostname: (operands) => operands.length === 0,
  ss: (operands) => operands.length === 0,
  date: (operands) => operands.every((operand) => operand.startsWith('+')),
  ps: (operands, args) =>
    !(args.includes('-e') && operands.length > 0) && operands.every((operand) => /^(?:[auxwf]+|\d+)$/.test(operand)),
  xargs: ([program = 'echo']) => BEHIND_XARGS.has(program),
};

/** Whether a command is in the set that Claude Code runs without a rule. `words` have lost their quotes. */
export function isReadOnly(words: readonly string[], hasGlob: boolean): boolean {
  const [program = '', ...args] = words;
  if (program.includes(' ')) return false;
  if (hasGlob) return WITH_GLOBS.has(program) && !args.some((arg) => /[$`]/.test(arg));
  if (WITH_ANY_ARGUMENTS.has(program) || WHOLE_COMMANDS.test(words.join(' '))) return true;
  const command = optionsKey(words);
  const options = READ_ONLY_OPTIONS.get(command);
  if (!options) return CHECKS.get(program)?.(args) ?? false;
  const rest = words.slice(command.split(' ').length);
  if (rest.some((arg) => /[$`\n]|\{.*(?:,|\.\.)/.test(arg))) return false;
  const operands = operandsAmong(rest, options, command);
  return operands !== undefined && (OPERAND_CHECKS[command]?.(operands, rest) ?? true);
}

/** Whether some forms of the command are read-only. Our list of those may be shorter than the client's. */
export function hasReadOnlyForms(words: readonly string[]): boolean {
  const [program = ''] = words;
  if (PLAINLY_WRITING.test(words.join(' '))) return false;
  return optionsKey(words) !== '' || WITH_ANY_ARGUMENTS.has(program) || (CHECKS.has(program) && program !== 'docker');
}

/** Whether the mode `acceptEdits` runs the command without a rule. */
export function isAcceptedEdit([program = '', ...args]: readonly string[]): boolean {
  if (program !== 'sed') return /^(?:mkdir|touch|rm|rmdir|cp)$/.test(program);
  return (
    args[0] === '-i' &&
    args.length > 2 &&
    isReadOnlySed(args.slice(1, 2)) &&
    !args.slice(2).some((arg) => arg.startsWith('-'))
  );
}

function optionsKey(words: readonly string[]): string {
  if (words[0] === 'git' && words[1]?.includes(' ')) return '';
  return [1, 2, 3].map((count) => words.slice(0, count).join(' ')).find((key) => READ_ONLY_OPTIONS.has(key)) ?? '';
}

/** Printing lines by number, or one simple substitution on standard input. */
function isReadOnlySed(args: readonly string[]): boolean {
  const options = args.filter((arg) => arg.startsWith('-'));
  const [script = '', ...files] = args.filter((arg) => !arg.startsWith('-'));
  if (options.some((option) => /^-[Er]*n[Er]*$|^--quiet$/.test(option))) {
    const prints = script.split(';').every((each) => /^(?:\d+(?:,\d+)?)?p$/.test(each));
    return prints && options.every((option) => /^-[nEr]+$|^--quiet$/.test(option));
  }
  const substitutes = /^s\/[^/]*\/[^/]*\/[gipI]*[1-9]?$/.test(script) && !/[^ -~]|[$`{};#]|\\\/|\s[wWeE]/.test(script);
  return substitutes && files.length === 0 && options.every((option) => /^-[Er]$/.test(option));
}
