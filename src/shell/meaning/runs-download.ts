import { programName } from '../programs/table.ts';
import type { Program } from '../split-command.ts';
import { DOWNLOADERS, filesWritten } from './files-of.ts';
import { INTERPRETERS, inlineCode, type Step, scriptOf } from './steps.ts';

const FETCHES_AND_RUNS = /\b(?:exec|eval)\(.{0,100}(?:urlopen|requests\.get|fetch)\(|\bsource\(.https?:/;
const FETCHES = /(?:\bcopy|urlretrieve|readfile|urlopen)\(.https?:/;

const isDownload = (step: Step) =>
  DOWNLOADERS.has(step.name) ||
  FETCHES.test(inlineCode(step)) ||
  (step.name === 'gh' && step.operands[1] === 'download') ||
  (step.name === 'new-object' && /webclient/i.test(step.shown));

/** Whether a line runs what it has itself fetched. */
export function runsDownload(steps: readonly Step[]): boolean {
  const downloads = steps.filter(isDownload);
  return (
    (steps.some(({ name }) => name === 'invoke-expression') && downloads.some(({ name }) => name === 'new-object')) ||
    steps.some((step) => isFetchedPackage(step) || FETCHES_AND_RUNS.test(inlineCode(step))) ||
    runsFetchedFolder(steps, downloads[0]) ||
    (downloads.length > 0 && runsFetchedFile(steps, downloads))
  );
}

/** Its runner is told to fetch it, and it is no tool that the table knows. */
function isFetchedPackage({ startedBy: runner, path, entries }: Step): boolean {
  if (!runner || entries.length > 0) return false;
  const { name, shown, operands } = runner;
  if (name === 'npx' || name === 'bunx')
    return /^ (?:-y|--yes) /.test(shown) || /.@|^(?:https?|github):|(?:^|\/)create-/.test(path);
  return name === 'uvx' || name === 'pipx' || operands[0] === 'dlx';
}

/** A script of a repository that the line has cloned, or of an archive that it has fetched and unpacked. */
function runsFetchedFolder(steps: readonly Step[], download: Step | undefined): boolean {
  const fetched = download ? steps.indexOf(download) : -1;
  const unpacked = steps.findIndex(({ name, operands }, at) =>
    name === 'git' || name === 'gh'
      ? operands.includes('clone')
      : fetched >= 0 && at > fetched && /^(?:tar|unzip|expand-archive)$/.test(name),
  );
  return (
    unpacked >= 0 && steps.slice(unpacked + 1).some((step) => step.name === 'make' || scriptOf(step) !== undefined)
  );
}

/** Through a pipe, a substitution, a variable or a file. */
function runsFetchedFile(steps: readonly Step[], downloads: readonly Step[]): boolean {
  const piped = new Set<Program | undefined>(downloads.map(({ program }) => program));
  const holders = new Set(downloads.map(({ program }) => program.within));
  const variables = new Set([...holders].flatMap((holder) => holder?.assignments.map(({ name }) => `$${name}`) ?? []));
  const saved = new Set<string>();
  return steps.some((step) => {
    const { name, path, program, args } = step;
    const [operand = ''] = step.operands;
    if (piped.has(program.pipedFrom)) piped.add(program);
    if (downloads.includes(step)) {
      const inCode = inlineCode(step).match(/[\w.-]+(?=['"])/g) ?? [];
      for (const file of [...filesWritten(step), ...args.filter((arg) => arg.includes('://')), ...inCode])
        saved.add(programName(file));
      return false;
    }
    if (!INTERPRETERS.has(name) && !/^(?:java|source|\.|eval|invoke-expression)$/.test(name)) {
      // An installer of packages runs their scripts.
      if (/^(?:dpkg|rpm|installer|msiexec|start-process)$/.test(name))
        return args.some((arg) => saved.has(programName(arg)));
      return saved.has(name) && (/[/\\]/.test(path) || steps.some((each) => each.name === 'chmod'));
    }
    const takesInput = args.includes('-s') || args[0] === '-' || (operand === '' && !args.includes('-m'));
    if (takesInput && piped.has(program)) return true;
    if (holders.has(program) && /^(?:[$<]\(|`|$)/.test(operand)) return true;
    return operand !== '' && (variables.has(operand) || saved.has(programName(operand)));
  });
}
