import { risksOf } from '../../shell/meaning/risks-of.ts';
import { stepsOf } from '../../shell/meaning/steps.ts';
import type { Family } from '../../shell/programs/entry.ts';
import { NPM_OPTIONS, SCRIPT_OPTIONS } from '../../shell/programs/family-rows.ts';
import { type Branch, entriesAlong, programTable } from '../../shell/programs/table.ts';
import { plainProgram } from '../../shell/split-command.ts';
import { baseName } from '../../shell/unwrap.ts';
import { wordsOf } from '../../shell/words-of.ts';

export interface Membership extends Family {
  /** How many of the command's words name its family: 2 for `git push`. */
  readonly length: number;
}

const WITH_SUBCOMMANDS = wordsOf('git gh go cargo docker podman kubectl terraform helm dotnet pip uv poetry');
const PACKAGE_MANAGERS = wordsOf('npm pnpm yarn bun');
const RUNNER = /^(?:npx|bunx|(?:uv|poetry|pipenv|pdm) run|(?:bundle|pnpm) exec|python -m)(?= |$)/;
const INTERPRETERS = wordsOf('python node tsx ts-node ruby perl php bash sh Rscript');
const CHECKING_SCRIPT = /^(?:test|lint|build|check|type-?check|format|fmt|compile|coverage|e2e|tsc)(?:[:_-][\w:-]+)?$/;
const PUBLISHING = /(?:^|[:_/-])(?:deploy|publish|release|push|upload|ship)(?:$|[:_.-])/;
const DELETING =
  /(?:^|[:_/-])(?:clean|cleanup|delete|destroy|downgrade|drop|flush|nuke|prune|purge|remove|reset|rm|rollback|teardown|terminate|truncate|uninstall|wipe)(?:$|[:_.-])/;

/** What is not known to be harmless gets no wildcard. */
export function familyOf(command: readonly string[]): Membership {
  const [path = '', ...args] = command;
  const program = baseName(path).replace(/^(python|pip)[\d.]+$/, '$1');
  const family = lookUp(program, args, path.includes('/') && !/^[/~]/.test(path));
  const steps = stepsOf([plainProgram(command)]);
  const isBarred = steps.some(({ entries }) => entries.some((entry) => entry.isBarred));
  if (isBarred || risksOf(steps).length > 0) {
    return { ...family, danger: family.danger === 'unknown' ? 'risk' : (family.danger ?? 'risk'), barsExact: true };
  }
  if (!family.danger)
    return holdsOwnRisk(command.slice(0, family.length), program) ? { ...family, danger: 'risk' } : family;
  const named = command.some((word) => PUBLISHING.test(word))
    ? 'publishing'
    : command.some((word) => DELETING.test(word)) && 'deletion';
  const takesInput = args.some((arg) => /^(?:-|\/dev\/stdin|-f-|--\w+=-)$/.test(arg));
  if (named && family.danger === 'unknown') return { ...family, danger: named, barsExact: true };
  return named || takesInput ? { ...family, barsExact: true } : family;
}

const listedFamily = (words: readonly string[]) =>
  entriesAlong(words)[words.length - 1]?.findLast(({ family }) => family)?.family;

/** Whether a wildcard after these words would admit a command that the config file bars, or gives a risk. */
function holdsOwnRisk([, ...rest]: readonly string[], program: string): boolean {
  const holds = ({ entries, next }: Branch): boolean =>
    entries.some(({ isOwn, isBarred, risks }) => isOwn && (isBarred || risks?.length)) ||
    [...next.values()].some(holds);
  const branch = [program, ...rest].reduce<Branch | undefined>((each, word) => each?.next.get(word), programTable());
  return branch !== undefined && holds(branch);
}

function lookUp(program: string, args: readonly string[], isInRepository: boolean): Membership {
  const words = [program, ...args];
  const runner = RUNNER.exec(words.slice(0, 3).join(' '))?.[0].split(' ').length;
  if (runner) {
    const inner = words.slice(runner, runner + 4);
    const tool = inner.length > 0 && !RUNNER.test(inner.join(' ')) ? familyOf(inner) : undefined;
    if (tool && !tool.danger) return { ...tool, runsRepositoryCode: true, length: runner + tool.length };
    const isKnown = tool?.runsRepositoryCode && !tool.barsExact;
    return {
      danger: 'execution',
      length: program === 'python' ? 1 : runner,
      ...(isKnown ? { runsRepositoryCode: true } : { barsExact: true }),
    };
  }
  if (INTERPRETERS.has(program) && /^\w[\w./-]*\.\w+$|^\.\/[\w./-]+$/.test(args[0] ?? '')) {
    return { danger: 'execution', runsRepositoryCode: true, length: 1 };
  }
  for (const length of [3, 2, 1]) {
    const family = words.length >= length && listedFamily(words.slice(0, length));
    if (family) return { ...family, length, ...(isInRepository && { runsRepositoryCode: true }) };
  }
  if (PACKAGE_MANAGERS.has(program)) {
    const length = args[0] === 'run' ? 3 : 2;
    const script = words[length - 1] ?? '';
    const isHarmless = CHECKING_SCRIPT.test(script) && !PUBLISHING.test(script) && !DELETING.test(script);
    const fenced = program === 'npm' ? `${NPM_OPTIONS} ${SCRIPT_OPTIONS}` : SCRIPT_OPTIONS;
    if (isHarmless && !(program === 'bun' && script === 'build')) return { runsRepositoryCode: true, fenced, length };
    return { danger: 'execution', runsRepositoryCode: true, length: script.startsWith('-') ? 1 : 2 };
  }
  const length = WITH_SUBCOMMANDS.has(program) && /^[a-z]/.test(args[0] ?? '') ? 2 : 1;
  const startsAnother = args.some((arg) => listedFamily([baseName(arg).replace(/[\d.]+$/, '')])?.barsExact);
  return {
    danger: 'unknown',
    length,
    ...(isInRepository && { runsRepositoryCode: true }),
    ...(startsAnother && { barsExact: true }),
  };
}
