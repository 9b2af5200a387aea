import { BASH } from '../../shell/shell-tools.ts';
import { unwrap } from '../../shell/unwrap.ts';
import type { Reason } from '../reasons.ts';
import { isProtected, isTooDeep, pathNeed } from '../tools/files.ts';
import { below, isKnown, type Place, placeOf, resolvePath } from '../tools/place.ts';
import { isIncomplete, type Need, needOf, type Reading, type ToolCall } from '../tools/tool.ts';
import { climbs, isGuarded, readsFiles } from './paths.ts';
import { refusableIn } from './refusable.ts';
import { type Step, stepOf } from './step.ts';
import { hasTrickyText } from './uncheckable.ts';
import { QUOTED, walkLine } from './walk-line.ts';

export function readLine(whole: string, call: ToolCall = { tool: BASH, text: whole }): Reading {
  const place = placeOf(call);
  // The client drops a first `cd` to where it already is.
  const [start = '', folder] = /^cd (\/\S*?) *(?:&&|;) */.exec(whole) ?? [];
  const command = folder === place.cwd ? whole.slice(start.length) : whole;
  const line = command.trim();
  const walk = walkLine(command);
  const steps = walk.commands.flatMap((each) => (each.name ? [stepOf(each, each.name, command, walk.isPlain)] : []));
  const hasBareRedirection = walk.commands.some((each) => !each.name && each.redirects.length > 0);
  const paths = steps.flatMap((step) => [...step.reads, ...step.writes, ...step.inputs, ...step.outputs]);
  const moves = steps.filter(({ words }) => /^(?:cd|pushd|popd)$/.test(words[0] ?? ''));
  const { there, isMoved, isLost } = follow(moves, steps, line, place);
  // In a pipe it half forgets the move, and beside a redirection it looks from both folders.
  const isPiped = isMoved && line.replace(QUOTED, 'q').includes('|');
  const looksFromBoth = isPiped || (isMoved && line.includes('>'));

  let obstacle: Reason | undefined;
  if (typeof call.text !== 'string' || isIncomplete(line)) obstacle = 'incomplete';
  else if (walk.opaque === 'syntax' || line === '' || paths.some(isTooDeep)) obstacle = 'unparsed';
  else if (walk.opaque === 'structure') obstacle = 'structure';
  else if (hasBareRedirection) obstacle = 'writes_file';
  else if (steps.some((step) => changesProtected(step, place, there)) || plantsRepository(steps))
    obstacle = 'protected_path';
  else if (moves.length > 1 || (isMoved && steps.some(runsGit)) || ((isLost || isPiped) && steps.some(needsItsPlace)))
    obstacle = !isKnown(place.cwd) && folder ? 'absolute_path' : 'changes_directory';
  else if (steps.some(hasUnknownPaths) || paths.some(climbsBack)) obstacle = 'uncheckable';
  const isOpaque = walk.opaque === 'word' || hasTrickyText(command) || steps.some((step) => step.isUncheckable);

  const isFree = (step: Step) => walk.isPlain && step.isReadOnly;
  const files = steps.flatMap((step) => {
    const from = moves.includes(step) ? place : there;
    return [
      ...step.outputs.map((path) => pathNeed('Edit', path, from, 'acceptEdits', 'writes_file')),
      ...[...step.reads, ...step.inputs].map((path) => pathNeed('Read', path, from)),
      ...step.writes.map((path) => pathNeed('Edit', path, from)),
      ...(looksFromBoth ? [...step.reads, ...step.writes].filter(climbs) : []).map((path) =>
        pathNeed('Read', path, place),
      ),
    ].map((need) => ({ ...need, place }));
  });
  const isAtHand = ({ isFreeIn, text }: Need) => isFreeIn === 'default' && below(place.cwd, text) !== undefined;
  const readsUnseen = (step: Step) =>
    step.words[0] === 'xargs'
      ? readsFiles(unwrap(step.words.map((value) => ({ value })))[0]?.value ?? '')
      : (isLost || (isPiped && (step !== steps[1] || steps.length > 3))) &&
        !moves.includes(step) &&
        step.reads.some((path) => !path.startsWith('/'));
  let refusable: ReturnType<Reading['refusable']> | undefined;
  return {
    call,
    needs: [...steps.filter((step) => !isFree(step)), ...files.filter((file) => !isAtHand(file))],
    free: [...steps.filter(isFree), ...files.filter(isAtHand)],
    obstacle: isOpaque && (!obstacle || obstacle === 'absolute_path') ? 'uncheckable' : obstacle,
    line: obstacle || /[|<>]/.test(line) ? undefined : { ...needOf(BASH, line), isLine: true },
    hasBackgroundJob: walk.opaque === 'structure' && /(?<![&>|])&(?![&>])/.test(line.replace(QUOTED, 'q')),
    readsUnseen: steps.some(readsUnseen),
    refusable: () => (refusable ??= refusableIn(line, place)),
  };
}

/** The client follows one `cd` that starts a line of `&&`, unless it leaves the working directory or CDPATH could redirect it. Otherwise it stays put. */
function follow([move]: readonly Step[], steps: readonly Step[], line: string, place: Place) {
  const [program, folder = ''] = move?.words ?? [];
  const cwd = resolvePath(folder, place);
  const isMoved = move !== undefined && !(/^(?:\/|\.\/?$)/.test(folder) && cwd === place.cwd);
  const isChain = () => !/;|\|\||\n|^\S+ \S+ *\|/.test(line.replace(QUOTED, 'q').replace(/<<.*/s, ''));
  const isNear = !isKnown(place.cwd) || below(place.cwd, cwd) !== undefined;
  const isFollowed = isNear && program === 'cd' && move === steps[0] && /^(?:\/|\.(?:\/|$))/.test(folder) && isChain();
  return { there: isFollowed ? { ...place, cwd } : place, isMoved, isLost: isMoved && !isFollowed };
}

const needsItsPlace = ({ words, writes, inputs, outputs, isReadOnly }: Step) =>
  writes.length + inputs.length + outputs.length > 0 ||
  (/^(?:sed|touch|mkdir|rm|rmdir|cp|mv)$/.test(words[0] ?? '') && !isReadOnly);

function changesProtected({ words, writes, outputs }: Step, place: Place, there: Place): boolean {
  const placed = (path: string) => (there === place ? path : resolvePath(path, there));
  return isGuarded(words[0], writes.map(placed), place) || outputs.map(placed).some(isProtected);
}

/** After a folder's name, `..` may follow a symbolic link. */
const climbsBack = (path: string) => climbs(path.replace(/^(?:\.\.?(?:\/|$))*/, ''));

const runsGit = ({ words }: Step) => words[0] === 'git' || (words[0] === 'xargs' && words.includes('git'));

/** Git would take a folder with these for a repository, and run its hooks. */
function plantsRepository(steps: readonly Step[]): boolean {
  const plants = (path: string) => /^(?:\.\/)?(?:HEAD|objects|refs|hooks)(?:\/|$)/i.test(path);
  return steps.some(runsGit) && steps.some((step) => step.writes.some(plants));
}

function hasUnknownPaths({ words: [program, ...args], reads, writes, inputs, outputs }: Step): boolean {
  const hasOptions = (program === 'cp' || program === 'mv') && args.some((arg) => arg.startsWith('-'));
  return (
    hasOptions ||
    reads.some((path) => (program === 'find' ? /[$`*?[]/ : /[$`]/).test(path) && !isFindPattern(path, args)) ||
    [...reads, ...inputs, ...writes].some((path) => /^~[^/]|^=|\/\//.test(path)) ||
    outputs.some((path) => path.startsWith('~')) ||
    [...writes, ...inputs, ...outputs].some((path) => /[$`*?[{]/.test(path))
  );
}

const isFindPattern = (path: string, args: readonly string[]) =>
  /^-i?(?:path|wholename)$/.test(args[args.indexOf(path) - 1] ?? '') && !/[$`]/.test(path);
