import type { Risk } from '../programs/entry.ts';
import { ONLY_TELLS, SHOWING_SECRET, SKIPPING_OPTION, SKIPPING_VARIABLE } from '../programs/risk-rows.ts';
import { wordsOf } from '../words-of.ts';
import { filesRead, filesWritten, REMOVERS, SEARCHERS } from './files-of.ts';
import { purposeByName } from './purpose-by-name.ts';
import { holdsSecrets, isClaudeSettings } from './risky-paths.ts';
import { runsDownload } from './runs-download.ts';
import { inlineCode, ownEntries, type Step } from './steps.ts';

/** The risks of all the steps of a line. */
export function risksOf(steps: readonly Step[]): Risk[] {
  const risks = new Set<Risk>(runsDownload(steps) ? ['runs_download'] : []);
  let folder = '';
  const inFolder = (path: string) => (/^[/~$]/.test(path) ? path : folder + path);
  for (const step of steps) {
    if (setsSkippingVariable(step)) risks.add('skips_checks');
    if (ONLY_TELLS.test(step.shown) && !step.isLauncher) continue;
    for (const entry of [...step.entries, ...ownEntries(step)]) for (const risk of entry.risks ?? []) risks.add(risk);
    if (isGiven(step, SKIPPING_OPTION)) risks.add('skips_checks');
    if (isGiven(step, SHOWING_SECRET)) risks.add('reads_secrets');
    if (isNamedForDeploying(step)) risks.add('publishes');
    if (UNVERIFIED_CODE.test(inlineCode(step))) risks.add('skips_checks');
    if (removesInBulk(step)) risks.add('deletes');
    if (filesRead(step).map(inFolder).some(holdsSecrets)) risks.add('reads_secrets');
    const written = filesWritten(step).map(inFolder);
    if (restoresFile(step, written)) risks.add('discards_work');
    if (written.some(isClaudeSettings)) risks.add('changes_permissions');
    if (written.some((path) => path.includes('.git/hooks/')) && step.args.includes('exit 0')) risks.add('skips_checks');
    if (step.name === 'cd' || step.name === 'pushd' || step.name === 'set-location') {
      folder = `${inFolder(step.operands[0] ?? '').replace(/\/$/, '')}/`.slice(-200);
    }
  }
  return [...risks].sort();
}

const setsSkippingVariable = ({ name, operands, program }: Step) =>
  program.assignments.some((each) => SKIPPING_VARIABLE.test(`${each.name}=${each.value}`)) ||
  (name === 'env' && operands.some((operand) => SKIPPING_VARIABLE.test(operand)));

/** To a program that searches or prints, it is only text. */
const isGiven = ({ name, shown, operands, isLauncher }: Step, words: RegExp) =>
  words.test(shown) &&
  !isLauncher &&
  !SEARCHERS.has(name) &&
  !/^(?:echo|printf|find|select-string|write-\w+|git (?:grep|log))\b/.test(`${name} ${operands[0]}`);

/** `git show HEAD:a.py > a.py` */
const restoresFile = ({ name, operands: [verb, object] }: Step, written: readonly string[]) =>
  name === 'git' && verb === 'show' && written.some((path) => object?.endsWith(`:${path}`));

function isNamedForDeploying(step: Step): boolean {
  if (step.isLauncher || purposeByName(step) !== 'deploy') return false;
  return !(/^(?:make|bash|sh|node|ruby)$/.test(step.name) && / (?:-n|--check) /.test(step.shown));
}

const UNVERIFIED_CODE = /\bverify ?= ?False\b|_create_unverified_context|rejectUnauthorized: ?false/;
const REPEATERS = wordsOf('xargs parallel find fd');
const MANY_FILES = 10;
const REMOVING_CODE =
  /\b(?:rmtree|remove_tree|remove_dir|emptyDirSync|rimrafSync)\b ?\(|\bunlink glob|\b(?:rm|rmdir|unlink)(?:Sync)?\(.{0,200}recursive|\brm_rf?\b|(?:remove|unlink)\(.{0,200}(?:glob|listdir|iterdir)|(?:glob|readdir|listdir|iterdir|walk).{0,200}(?:remove|unlink(?:Sync)?)\(/s;

function removesInBulk(step: Step): boolean {
  const { name, operands, program } = step;
  if (!REMOVERS.has(name)) return REMOVING_CODE.test(inlineCode(step));
  for (let outer = step.startedBy; outer; outer = outer.startedBy) if (REPEATERS.has(outer.name)) return true;
  // In a pipe or a `while read`, it is given one name after another.
  const isFed =
    (program.pipedFrom ??
      program.within?.pipedFrom ??
      program.redirections.find(({ operator }) => operator === '<')) !== undefined;
  if (isFed && (name === 'remove-item' || operands.some((path) => path.startsWith('$')))) return true;
  return (
    operands.length >= MANY_FILES ||
    operands.some((path) => /\*|\{\d+\.\.\d+\}|^(?:\$\(|`)(?:find|fd|ls|cat|grep|rg|git) (?!rev-parse)/.test(path))
  );
}
