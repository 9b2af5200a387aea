import { classifyProgram } from '../classify.ts';
import type { Purpose } from '../programs/entry.ts';
import { TASK_RUNNERS, TASK_WORDS } from '../programs/purpose-rows.ts';
import { entriesAlong, programName } from '../programs/table.ts';
import { ownEntries, type Step, scriptOf } from './steps.ts';

/** Where a line does several things, the later stage of work is what it is for. */
export const RANKS: Record<Purpose, number> = {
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

/** What names say, where the table cannot know: `npm run test:unit`, `make lint`, `./deploy.sh`, `acme deploy`. */
export function purposeByName(step: Step): Purpose | undefined {
  const { name, path, operands, args, entries } = step;
  if (ownEntries(step).some(({ purpose }) => purpose)) return undefined;
  const script = scriptOf(step);
  const runner = script === undefined ? name : programName(script);
  const given = script === undefined ? operands : operands.slice(operands.indexOf(script) + 1);
  if (TASK_RUNNERS.has(runner)) return ofTasks(runner, given);
  const isListed = entries.some(({ purpose }) => purpose);
  if (script !== undefined) return script === path && isListed ? undefined : (ofScript(runner) ?? ofSubcommand(given));
  if (isListed || !/^(?:other|container_infra|package_manager)$/.test(classifyProgram(name).commandClass))
    return undefined;
  // What follows a short option is its value.
  return ofSubcommand(given.slice(0, 6).filter((operand) => !/^-\w$/.test(args[args.indexOf(operand) - 1] ?? '')));
}

/** The first word that says anything decides: `build:test` is a build. Only `run` gives way, as in `run-tests`. */
function ofName(name: string): Purpose | undefined {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();
  if (/(?:docker|image)s?.?push|push.?(?:docker|image)/.test(words)) return 'deploy';
  const found = words.split(/[^a-z\d]+/).flatMap((word) => TASK_WORDS.find(([, each]) => each.test(word))?.[0] ?? []);
  // In `release-notes` and `publishToMavenLocal` nothing leaves the machine.
  if (found[0] === 'deploy' && /local|notes|check|dry|plan/.test(words)) return 'run';
  return found.find((purpose) => purpose !== 'run') ?? found[0];
}

function ofTasks(runner: string, operands: readonly string[]): Purpose | undefined {
  const words = operands.filter((each) => !each.includes('=')).slice(operands[0] === 'workspace' ? 2 : 0);
  const first = words.findIndex((word) => !/^(?:run|run-script|run-many|affected|task|workspaces|foreach)$/.test(word));
  // A subcommand of its own, such as `npm install`, is no task.
  const ofSubcommands = entriesAlong([runner, ...words.slice(0, 2)]).slice(1);
  if (first < 0 || ofSubcommands.flat().some(({ purpose }) => purpose)) return undefined;
  const isBuildTool = TASK_RUNNERS.get(runner) === 'build';
  const tasks = words.slice(first, isBuildTool || runner === 'fastlane' ? undefined : first + 1);
  const purposes = tasks.flatMap((task) => {
    if (task === 'install' && runner.startsWith('mvn')) return 'build';
    return isBuildTool && task === 'check' ? 'test' : (ofName(task) ?? []);
  });
  return purposes.sort((a, b) => RANKS[b] - RANKS[a])[0];
}

/** A script named for a check or for what it generates is seldom a linter or a build, and `count_deploy_times` deploys nothing. */
const SAYS_LITTLE =
  /check|verify|generate|clean|types|dist|package|^(?!run|do|auto|build).+[_-](?:deploy|release|publish)[_-]/;

const ofScript = (file: string) => (SAYS_LITTLE.test(file) ? 'run' : ofName(file.replace(/\.\w+$/, '')));

/** A program that we do not know is taken at its word: `supabase functions deploy`, `idf.py build`. */
function ofSubcommand(operands: readonly string[]): Purpose | undefined {
  const at = operands.slice(0, 3).findIndex((operand) => /(?:^|:)(?:deploy|publish|push|release)$/.test(operand));
  if (at >= 0 && !/^(?:list|ls|status|logs?|show|view|get|info|history|notes)$/.test(operands[at + 1] ?? '')) {
    return operands[at - 1] === 'db' ? 'run' : 'deploy';
  }
  return (['test', 'build', 'lint', 'install', 'run'] as const).find((purpose) => purpose === operands[0]);
}
