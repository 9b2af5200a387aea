import { MASK } from '../../shell/secrets/mask-secrets.ts';
import { climbs, isAbsolute, isCritical, isProtected } from './paths.ts';
import { type Step, stepOf } from './step.ts';
import { hasTrickyText } from './uncheckable.ts';
import { walkLine } from './walk-line.ts';

/** Why no allow rule for its commands lets a line through. */
export const OBSTACLES = {
  incomplete: 'Part of the command is masked or cut off',
  unparsed: 'The command does not parse, or is too long',
  structure: 'It has a subshell, a group, a function or a background job',
  uncheckable: 'It has a substitution, a variable or an option whose effect is unknown until it runs',
  writes_file: 'It redirects its output to a file',
  outside_directory: 'It names a path with .., which prompts if it leaves the working directory',
  changes_directory: 'It changes directory twice, or before it writes or runs git',
  protected_path: 'It changes a protected file, or removes a critical folder',
} as const;

export type Obstacle = keyof typeof OBSTACLES;

/** All that can be said of a command line before any rule is known. */
export interface Reading {
  readonly line: string;
  /** The steps that need an allow rule. */
  readonly needs: readonly Step[];
  readonly obstacle: Obstacle | undefined;
  /** They prompt unless they lie in the working directory, which telemetry does not name. */
  readonly absolutePaths: readonly string[];
  /** An exact rule for the whole line allows it, whatever its steps are. */
  readonly takesExactRule: boolean;
}

const INCOMPLETE = new RegExp(
  String.raw`${MASK}|(?:…|\.\.\.) ?\[(?:\d+ chars|truncated)|\[TRUNCATED|[<[]REDACTED[>\]]|…$`,
);

export function readLine(command: string): Reading {
  const line = command.trim();
  const walk = walkLine(command);
  const steps = walk.commands.flatMap((each) => (each.name ? [stepOf(each, each.name, command)] : []));
  const hasBareRedirection = walk.commands.some((each) => !each.name && each.redirects.length > 0);
  const needs = steps.filter((step) => !(walk.isPlain && step.isReadOnly));
  const paths = steps.flatMap((step) => [...step.reads, ...step.writes, ...step.inputs]);
  const absolutePaths = paths.filter(isAbsolute);
  const isOpaque = walk.opaque === 'word' || hasTrickyText(command) || steps.some((step) => step.isUncheckable);

  let obstacle: Obstacle | undefined;
  if (INCOMPLETE.test(line)) obstacle = 'incomplete';
  else if (walk.opaque === 'syntax' || line === '') obstacle = 'unparsed';
  else if (walk.opaque === 'structure') obstacle = 'structure';
  else if (hasBareRedirection || steps.some((step) => step.outputs.length > 0)) obstacle = 'writes_file';
  else if (paths.some(climbs)) obstacle = 'outside_directory';
  else if (steps.some((step) => isGuarded(step.words[0], step.writes)) || plantsRepository(steps))
    obstacle = 'protected_path';
  else if (losesItsPlace(steps)) obstacle = 'changes_directory';
  else if (steps.some(hasUnknownPaths)) obstacle = 'uncheckable';
  const takesExactRule = !obstacle && absolutePaths.length === 0 && !/[|<>]/.test(line);
  return { line, needs, obstacle: obstacle ?? (isOpaque ? 'uncheckable' : undefined), absolutePaths, takesExactRule };
}

/** What prompts even where all of Bash is allowed. */
export function isGuarded(program: string | undefined, writes: readonly string[]): boolean {
  return writes.some(isProtected) || ((program === 'rm' || program === 'rmdir') && writes.some(isCritical));
}

const runsGit = ({ words }: Step) => words[0] === 'git' || (words[0] === 'xargs' && words.includes('git'));

/** Git would take a folder with these for a repository, and run its hooks. */
function plantsRepository(steps: readonly Step[]): boolean {
  const plants = (path: string) => /^(?:\.\/)?(?:HEAD|objects|refs|hooks)(?:\/|$)/i.test(path);
  return steps.some(runsGit) && steps.some((step) => step.writes.some(plants));
}

function losesItsPlace(steps: readonly Step[]): boolean {
  const moves = steps.filter(({ words }) => /^(?:cd|pushd|popd)$/.test(words[0] ?? ''));
  if (moves.length !== 1) return moves.length > 1;
  if (steps.some((step) => step.inputs.length > 0)) return true;
  if (/^\.\/?$/.test(moves[0]?.words[1] ?? '')) return false;
  const writes = (step: Step) => step.writes.length > 0 || (step.words[0] === 'sed' && !step.isReadOnly);
  return steps.some((step) => runsGit(step) || writes(step));
}

function hasUnknownPaths({ words: [program, ...args], reads, writes, inputs }: Step): boolean {
  const hasOptions = (program === 'cp' || program === 'mv') && args.some((arg) => arg.startsWith('-'));
  return (
    hasOptions ||
    reads.some((path) => (program === 'find' ? /[$`*?[]/ : /[$`]/).test(path) && !isFindPattern(path, args)) ||
    [...writes, ...inputs].some((path) => /[$`*?[{]/.test(path))
  );
}

const isFindPattern = (path: string, args: readonly string[]) =>
  /^-i?(?:path|wholename)$/.test(args[args.indexOf(path) - 1] ?? '') && !/[$`]/.test(path);
