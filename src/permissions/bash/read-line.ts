import type { Reason } from '../reasons.ts';
import { isTooDeep, pathNeed } from '../tools/files.ts';
import { below, isKnown, type Place, placeOf, resolvePath } from '../tools/place.ts';
import { isIncomplete, type Need, needOf, type Reading, type ToolCall } from '../tools/tool.ts';
import { climbs, isGuarded } from './paths.ts';
import { refusableIn } from './refusable.ts';
import { type Step, stepOf } from './step.ts';
import { hasTrickyText } from './uncheckable.ts';
import { walkLine } from './walk-line.ts';

export function readLine(command: string, call: ToolCall = { tool: 'Bash', text: command }): Reading {
  const line = command.trim();
  const place = placeOf(call);
  const walk = walkLine(command);
  const steps = walk.commands.flatMap((each) => (each.name ? [stepOf(each, each.name, command)] : []));
  const hasBareRedirection = walk.commands.some((each) => !each.name && each.redirects.length > 0);
  const paths = steps.flatMap((step) => [...step.reads, ...step.writes, ...step.inputs, ...step.outputs]);
  const isOpaque = walk.opaque === 'word' || hasTrickyText(command) || steps.some((step) => step.isUncheckable);
  const moves = steps.filter(({ words }) => /^(?:cd|pushd|popd)$/.test(words[0] ?? ''));
  const isMoved = moves.some((move) => !staysIn(place, move));

  let obstacle: Reason | undefined;
  if (typeof call.text !== 'string' || isIncomplete(line)) obstacle = 'incomplete';
  else if (walk.opaque === 'syntax' || line === '' || paths.some(isTooDeep)) obstacle = 'unparsed';
  else if (walk.opaque === 'structure') obstacle = 'structure';
  else if (hasBareRedirection) obstacle = 'writes_file';
  else if (steps.some(changesProtected) || plantsRepository(steps)) obstacle = 'protected_path';
  else if (losesItsPlace(steps, moves, isMoved))
    obstacle = mayStayIn(place, moves) ? 'absolute_path' : 'changes_directory';
  else if (steps.some(hasUnknownPaths) || paths.some(climbsBack)) obstacle = 'uncheckable';
  else if (isMoved && paths.slice(1).some(climbs)) obstacle = 'outside_directory';

  const isFree = (step: Step) => walk.isPlain && step.isReadOnly;
  const files = steps.flatMap((step) => [
    ...step.outputs.map((path) => pathNeed('Edit', path, place, 'acceptEdits', 'writes_file')),
    ...[...step.reads, ...step.inputs].map((path) => pathNeed('Read', path, place)),
    ...step.writes.map((path) => pathNeed('Edit', path, place)),
  ]);
  const isAtHand = ({ isFreeIn, text }: Need) => isFreeIn === 'default' && below(place.cwd, text) !== undefined;
  let refusable: ReturnType<Reading['refusable']> | undefined;
  return {
    call,
    needs: [...steps.filter((step) => !isFree(step)), ...files.filter((file) => !isAtHand(file))],
    free: [...steps.filter(isFree), ...files.filter(isAtHand)],
    obstacle:
      isOpaque && (!obstacle || obstacle === 'absolute_path' || obstacle === 'outside_directory')
        ? 'uncheckable'
        : obstacle,
    line: obstacle || /[|<>]/.test(line) ? undefined : { ...needOf('Bash', line), isLine: true },
    readsAfterMoving: isMoved && steps.some((step) => step.reads.length > 0 && !moves.includes(step)),
    refusable: () => (refusable ??= refusableIn(line, place)),
  };
}

const changesProtected = ({ words, writes, outputs }: Step) =>
  isGuarded(words[0], writes) || isGuarded(undefined, outputs);

/** After a folder's name, `..` may follow a symbolic link. */
const climbsBack = (path: string) => climbs(path.replace(/^(?:\.\.?(?:\/|$))*/, ''));

const staysIn = (place: Place, { words: [, folder = ''] }: Step) =>
  /^\.\/?$/.test(folder) || (folder.startsWith('/') && resolvePath(folder, place) === place.cwd);

const mayStayIn = (place: Place, [first]: readonly Step[]) => !isKnown(place.cwd) && first?.words[1]?.startsWith('/');

const runsGit = ({ words }: Step) => words[0] === 'git' || (words[0] === 'xargs' && words.includes('git'));

/** Git would take a folder with these for a repository, and run its hooks. */
function plantsRepository(steps: readonly Step[]): boolean {
  const plants = (path: string) => /^(?:\.\/)?(?:HEAD|objects|refs|hooks)(?:\/|$)/i.test(path);
  return steps.some(runsGit) && steps.some((step) => step.writes.some(plants));
}

function losesItsPlace(steps: readonly Step[], moves: readonly Step[], isMoved: boolean): boolean {
  if (moves.length !== 1) return moves.length > 1;
  if (steps.some((step) => step.inputs.length > 0 || step.outputs.length > 0)) return true;
  if (!isMoved) return false;
  const writes = (step: Step) => step.writes.length > 0 || (step.words[0] === 'sed' && !step.isReadOnly);
  return steps.some((step) => runsGit(step) || writes(step));
}

function hasUnknownPaths({ words: [program, ...args], reads, writes, inputs, outputs }: Step): boolean {
  const hasOptions = (program === 'cp' || program === 'mv') && args.some((arg) => arg.startsWith('-'));
  return (
    hasOptions ||
    reads.some((path) => (program === 'find' ? /[$`*?[]/ : /[$`]/).test(path) && !isFindPattern(path, args)) ||
    [...reads, ...inputs].some((path) => /^~[^/]/.test(path)) ||
    [...writes, ...outputs].some((path) => path.startsWith('~')) ||
    [...writes, ...inputs, ...outputs].some((path) => /[$`*?[{]/.test(path))
  );
}

const isFindPattern = (path: string, args: readonly string[]) =>
  /^-i?(?:path|wholename)$/.test(args[args.indexOf(path) - 1] ?? '') && !/[$`]/.test(path);
