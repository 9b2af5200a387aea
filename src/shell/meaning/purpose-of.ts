import { classifyProgram } from '../classify.ts';
import type { Purpose } from '../programs/entry.ts';
import { TASK_RUNNERS, TASK_WORDS } from '../programs/purpose-rows.ts';
import { entriesAlong, programName } from '../programs/table.ts';
import { SHELLS, wordsOf } from '../words-of.ts';
import type { Step } from './steps.ts';

/** They set the scene for the program that a command is about. */
const PRELUDES =
  wordsOf(`cd pushd popd export unset set source . echo printf sleep true false : test [ read exit wait mkdir tee pwd
  nvm set-location push-location pop-location write-host write-output start-sleep`);
export const INTERPRETERS = new Set([
  ...SHELLS,
  ...wordsOf('python py node deno bun tsx ts-node ruby perl php pwsh powershell Rscript'),
]);

const TASK_PREFIX = /^(?:run|run-script|run-many|affected|task|workspaces|foreach)$/;
const wordsInName = (name: string) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/);

/** The first word that says anything decides: `build:test` is a build. Only `run` gives way, as in `run-tests`. */
function purposeInName(name: string): Purpose | undefined {
  const found = wordsInName(name).flatMap((word) => TASK_WORDS.find(([, words]) => words.test(word))?.[0] ?? []);
  // In `assembleRelease` and `publishToMavenLocal` nothing leaves the machine.
  if (found[0] === 'deploy' && /local|notes|check|dry|plan/i.test(name)) return 'run';
  return found.find((purpose) => purpose !== 'run') ?? found[0];
}

/** The file of a script that a step runs. */
export function scriptOf({ name, path, operands, shown }: Step): string | undefined {
  if (INTERPRETERS.has(name)) {
    const script = / -[cep] | --eval /.test(shown.slice(0, 12)) ? undefined : operands.find((each) => each !== 'run');
    return script !== undefined && /[./]|^artisan$/.test(script) ? script : undefined;
  }
  return /[/\\]|\.(?:sh|py|[jt]s|rb|ps1)$/.test(path) ? path : undefined;
}

/** What the name of a task or script says: `npm run test:unit`, `make lint`, `./deploy.sh`. */
export function purposeByName(step: Step): Purpose | undefined {
  if (step.entries.some(({ isOwn, purpose }) => isOwn && purpose)) return undefined;
  const script = scriptOf(step);
  const runner = script === undefined ? step.name : programName(script);
  if (TASK_RUNNERS.has(runner)) {
    let tasks = step.operands
      .slice(script === undefined ? 0 : step.operands.indexOf(script) + 1)
      .filter((each) => !each.includes('='));
    if (tasks[0] === 'workspace') tasks = tasks.slice(2);
    const first = tasks.findIndex((task) => !TASK_PREFIX.test(task));
    // A subcommand of its own, such as `npm install`, is no task.
    if (first < 0 || entriesAlong([runner, tasks[0] as string])[1]?.some(({ purpose }) => purpose)) return undefined;
    const isBuildTool = TASK_RUNNERS.get(runner) === 'build';
    const purposes = tasks
      .slice(first, isBuildTool || runner === 'fastlane' ? undefined : first + 1)
      .flatMap((task) => {
        if (isBuildTool && task === 'install' && runner.startsWith('mvn')) return 'build';
        return isBuildTool && task === 'check' ? 'test' : (purposeInName(task) ?? []);
      });
    return purposes.sort((a, b) => RANKS[b] - RANKS[a])[0];
  }
  const isKnown = step.entries.some(({ purpose }) => purpose);
  if (script === undefined)
    return isKnown || !TAKES_TASKS.test(classifyProgram(step.name).commandClass)
      ? undefined
      : purposeInOperands(
          step.operands.filter((operand) => !/^-\w$/.test(step.args[step.args.indexOf(operand) - 1] ?? '')).slice(0, 4),
        );
  if (script === step.path && isKnown) return undefined;
  // A script named for a check, or for what it generates, is seldom a linter or a build.
  const purpose = /check|verify|generate|clean|types|dist|package/.test(runner)
    ? 'run'
    : purposeInName(runner.replace(/\.\w+$/, ''));
  return purpose ?? purposeInOperands(step.operands.slice(step.operands.indexOf(script) + 1));
}

const TAKES_TASKS = /^(?:other|container_infra|package_manager)$/;

/** A program that we do not know is taken at its word: `supabase functions deploy`, `idf.py build`. */
function purposeInOperands(operands: readonly string[]): Purpose | undefined {
  const at = operands.findIndex((operand) => /(?:^|:)(?:deploy|publish|push)$|(?:^|:)release$/.test(operand));
  if (
    at >= 0 &&
    at < 3 &&
    !/^(?:list|ls|status|logs?|show|view|get|info|history|notes)$/.test(operands[at + 1] ?? '')
  ) {
    return operands[at - 1] === 'db' ? 'run' : 'deploy';
  }
  return (['test', 'build', 'lint', 'install', 'run'] as const).find((purpose) => purpose === operands[0]);
}

const SAYS_VERSION = /^(?:node|npm|pnpm|yarn|bun|python|pip|ruby|php|perl|go|cargo|rustc|gcc|tsc|mvn|gradle|docker)$/;

export function purposeOf(step: Step): Purpose {
  const own = step.entries.find(({ isOwn, purpose }) => isOwn && purpose)?.purpose;
  const script = scriptOf(step);
  const ofScript = script && entriesAlong([programName(script)])[0]?.find(({ isOwn }) => isOwn)?.purpose;
  if (own || ofScript) return own || (ofScript as Purpose);
  if (
    / --help | --version $|^ -?version $/.test(step.shown) ||
    (/^ -[vV] $/.test(step.shown) && SAYS_VERSION.test(step.name))
  )
    return 'other';
  const listed = step.entries.find(({ purpose }) => purpose)?.purpose;
  const named = listed === 'test' || listed === 'lint' ? undefined : purposeByName(step);
  const purpose = named ?? listed ?? TASK_RUNNERS.get(step.name);
  const writes = step.program.redirections.some(
    ({ operator, descriptor, target }) => /^>>?$/.test(operator) && descriptor !== 2 && !target.startsWith('/dev/'),
  );
  if (writes && (/^(?:cat|echo|printf|sed|jq|:|write-output)$/.test(step.name) || step.name === '')) return 'edit';
  const isStarted =
    step.startedBy !== undefined &&
    /^(?:npx|bunx|uvx?|python|poetry|bundle|pnpm|yarn|docker)$/.test(step.startedBy.name);
  return purpose ?? (script !== undefined || isStarted ? 'run' : 'other');
}

/** Where a line does several things, the later stage of work is what it is for. */
const RANKS: Record<Purpose, number> = {
  deploy: 7,
  test: 6,
  build: 5,
  lint: 5,
  install: 4,
  run: 3,
  vcs: 2,
  network: 2,
  edit: 2,
  read: 1,
  other: 1,
};

/** The step that a line is about: `npm` in `cd web && rm -rf dist && npm run build | tail`. */
export function mainStep(steps: readonly Step[], purposes: ReadonlyMap<Step, Purpose>): Step | undefined {
  let main: Step | undefined;
  let highest = -1;
  for (const step of steps) {
    const purpose = purposes.get(step);
    if (!purpose) continue;
    const { pipedFrom, substituted } = step.program;
    let rank = RANKS[purpose];
    const isWriting = purpose === 'edit' && step.name !== 'mkdir' && step.name !== 'tee';
    if (substituted || step.name === '' || (PRELUDES.has(step.name) && !isWriting))
      rank = purpose === 'other' ? 0 : 0.5;
    // What follows real work in a pipe only filters its output, and what `ssh` starts runs elsewhere.
    else if (
      (pipedFrom && highest > 1 && purpose !== 'deploy' && step.startedBy?.name !== 'xargs') ||
      step.startedBy?.name === 'ssh'
    )
      rank = 0;
    else if (step.startedBy?.name === 'xargs') rank += 0.5;
    if (rank > highest) [main, highest] = [step, rank];
  }
  return main;
}
