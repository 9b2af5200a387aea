import type { Purpose } from '../programs/entry.ts';
import { TASK_RUNNERS } from '../programs/purpose-rows.ts';
import { wordsOf } from '../words-of.ts';
import { purposeByName, RANKS } from './purpose-by-name.ts';
import { ownEntries, type Step, scriptOf } from './steps.ts';

/** They set the scene for the program that a command is about. */
export const PRELUDES =
  wordsOf(`cd pushd popd export unset set source . echo printf sleep true false : test [ read exit wait mkdir tee pwd
  nvm set-location push-location pop-location write-host write-output start-sleep`);
/** Redirected, they are there to write the file. So is a redirection with no program. */
const PRINTERS = new Set(['', ...wordsOf('cat echo printf sed awk jq : write-output')]);
/** To these, `-v` alone asks for the version. */
const TOOLCHAINS = wordsOf('node npm pnpm yarn bun python pip ruby php perl go cargo rustc gcc tsc mvn gradle docker');
export const RUNNERS = wordsOf('npm npx pnpm yarn bun bunx uv uvx poetry pipenv bundle python docker');
export const CHECKS: ReadonlySet<Purpose | undefined> = new Set(['test', 'build', 'lint']);

export function purposeOf(step: Step): Purpose {
  const { name, shown, entries, program, startedBy } = step;
  const own = ownEntries(step).find(({ purpose }) => purpose)?.purpose;
  if (own) return own;
  if (/ --help | --version $|^ -?version $/.test(shown) || (TOOLCHAINS.has(name) && /^ -[vV] $/.test(shown)))
    return 'other';
  const writes = program.redirections.some(
    ({ operator, descriptor, target }) => /^>>?$/.test(operator) && descriptor !== 2 && !target.startsWith('/dev/'),
  );
  if (writes && PRINTERS.has(name)) return 'edit';
  const listed = entries.find(({ purpose }) => purpose)?.purpose;
  if (listed === 'test' || listed === 'lint') return listed;
  const isRun = scriptOf(step) !== undefined || RUNNERS.has(startedBy?.name ?? '');
  return purposeByName(step) ?? listed ?? TASK_RUNNERS.get(name) ?? (isRun ? 'run' : 'other');
}

/** The step that a line is about: `npm` in `cd web && rm -rf dist && npm run build | tail`. */
export function mainStep(purposes: ReadonlyMap<Step, Purpose>): Step | undefined {
  let main: Step | undefined;
  let highest = -1;
  for (const [step, purpose] of purposes) {
    const rank = rankOf(step, purpose, highest);
    if (rank > highest) [main, highest] = [step, rank];
  }
  return main;
}

function rankOf({ name, program, startedBy }: Step, purpose: Purpose, highest: number): number {
  const isWriting = purpose === 'edit' && PRINTERS.has(name);
  // A check whose output is kept in a variable is still what the line is about.
  if (program.within?.words.length === 0 && CHECKS.has(purpose)) return RANKS[purpose];
  if (program.substituted || ((name === '' || PRELUDES.has(name)) && !isWriting)) return purpose === 'other' ? 0 : 0.5;
  if (startedBy?.name === 'xargs' && startedBy.startedBy?.name !== 'ssh') return RANKS[purpose] + 0.5;
  // What follows real work in a pipe only filters its output, and what `ssh` starts runs elsewhere.
  const isFilter = program.pipedFrom !== undefined && highest > RANKS.read && purpose !== 'deploy';
  return isFilter || /^(?:ssh|gcloud)$/.test(startedBy?.name ?? '') ? 0 : RANKS[purpose];
}
