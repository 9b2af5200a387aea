import type { Risk } from '../programs/entry.ts';
import { ONLY_TELLS, SKIPPING_VARIABLE } from '../programs/risk-rows.ts';
import { entriesAlong, programName } from '../programs/table.ts';
import type { Program } from '../split-command.ts';
import { wordsOf } from '../words-of.ts';
import { INTERPRETERS, purposeByName, scriptOf } from './purpose-of.ts';
import { holdsSecrets, isClaudeSettings } from './risky-paths.ts';
import type { Step } from './steps.ts';

const READERS =
  wordsOf(`cat bat head tail less more nl tac strings od hexdump xxd base64 cut sort uniq paste diff source . tar zip
  vi vim nano openssl get-content select-string import-csv`);
/** Their first operand is a pattern or a program. */
const SEARCHERS = wordsOf('grep egrep fgrep rg ag sed awk gawk jq yq');
/** Their last operand is where the others go. */
const COPIERS = wordsOf('cp scp rsync install ln mv copy-item move-item');
const WRITERS = wordsOf(
  'tee sponge rm mv truncate touch patch vi vim nano set-content add-content out-file new-item remove-item',
);
const REMOVERS = wordsOf('rm unlink shred remove-item');
const REPEATERS = wordsOf('xargs parallel find fd');
const DOWNLOADERS = wordsOf('curl wget http xh fetch invoke-webrequest invoke-restmethod');
const MANY_FILES = 10;
const FETCHES_AND_RUNS = /\b(?:exec|eval)\(.{0,100}(?:urlopen|requests\.get|fetch)\(/;

/** The risks of all the steps of a line. */
export function risksOf(steps: readonly Step[]): Risk[] {
  const risks = new Set<Risk>();
  let folder = '';
  for (const step of steps) {
    const { name, operands, program } = step;
    const inFolder = (path: string) => (/^[/~$]/.test(path) ? path : folder + path);
    const variables = [
      ...program.assignments.map((each) => `${each.name}=${each.value}`),
      ...(name === 'env' ? operands : []),
    ];
    if (variables.some((variable) => SKIPPING_VARIABLE.test(variable))) risks.add('skips_checks');
    if (ONLY_TELLS.test(step.shown) && !step.isLauncher) continue;

    const script = scriptOf(step);
    const ofScript = script ? (entriesAlong([programName(script)])[0] ?? []).filter(({ isOwn }) => isOwn) : [];
    for (const entry of [...step.entries, ...ofScript]) for (const risk of entry.risks ?? []) risks.add(risk);
    if (
      !step.isLauncher &&
      purposeByName(step) === 'deploy' &&
      !(/^(?:make|bash|sh|node|ruby)$/.test(name) && / (?:-n|--check) /.test(step.shown))
    )
      risks.add('publishes');
    if (removesInBulk(step)) risks.add('deletes');
    if (filesRead(step).some((path) => holdsSecrets(inFolder(path)))) risks.add('reads_secrets');
    if (filesWritten(step).some((path) => isClaudeSettings(inFolder(path)))) risks.add('changes_permissions');
    if (redirected(step, /^>$/).some((path) => path.includes('.git/hooks/')) && /exit 0/.test(step.args.join(' ')))
      risks.add('skips_checks');
    if (FETCHES_AND_RUNS.test(inlineCode(step))) risks.add('runs_download');
    if (fetchesPackage(step)) risks.add('runs_download');
    if (name === 'cd' || name === 'set-location')
      folder = `${inFolder(operands[0] ?? '').replace(/\/$/, '')}/`.slice(-200);
  }
  if (runsDownload(steps) || runsFetchedFolder(steps)) risks.add('runs_download');
  return [...risks].sort();
}

/** The code that an interpreter is given as an argument. */
function inlineCode({ name, args }: Step): string {
  const at =
    INTERPRETERS.has(name) && !name.endsWith('sh') ? args.findIndex((arg) => /^(?:-[cepr]|--eval)$/.test(arg)) : -1;
  return at < 0 ? '' : (args[at + 1] ?? '');
}

const filesInCode = (code: string) =>
  /open\(|read_?(?:file|text)|write_?(?:file|text)/i.test(code)
    ? [...code.matchAll(/['"]([^'"\s]{1,200})['"]/g)].map(([, path]) => path as string)
    : [];

function removesInBulk(step: Step): boolean {
  if (!REMOVERS.has(step.name))
    return /\brmtree\(|\brm(?:Sync)?\(.{0,200}recursive|\brm_rf\b|(?:remove|unlink)(?:Sync)?\(.{0,200}glob|glob.{0,200}(?:remove|unlink)(?:Sync)?\(/.test(
      inlineCode(step),
    );
  for (let outer = step.startedBy; outer; outer = outer.startedBy) if (REPEATERS.has(outer.name)) return true;
  const { operands, program } = step;
  const isPiped = step.name === 'remove-item' && (program.pipedFrom ?? program.within?.pipedFrom) !== undefined;
  const isReadFromPipe = program.pipedFrom !== undefined && operands.some((path) => path.startsWith('$'));
  return (
    isPiped ||
    isReadFromPipe ||
    operands.length >= MANY_FILES ||
    operands.some((path) => /\*|^\$\((?:find|ls|git ls-files) /.test(path))
  );
}

const redirected = ({ program }: Step, operators: RegExp) =>
  program.redirections.filter(({ operator }) => operators.test(operator)).map(({ target }) => target);

const editsInPlace = ({ name, entries }: Step) =>
  /^(?:sed|perl|yq|awk|gawk)$/.test(name) && entries.some(({ purpose }) => purpose === 'edit');

function filesRead(step: Step): readonly string[] {
  const { name, operands, args } = step;
  let files: readonly string[];
  if (name === 'openssl')
    files = /^(?:rsa|pkey|ec|pkcs12|pkcs8)$/.test(operands[0] ?? '') ? [args[args.indexOf('-in') + 1] ?? ''] : [];
  else if (READERS.has(name))
    files = operands.filter((path) => !/^(?:--exclude|-x)$/.test(args[args.indexOf(path) - 1] ?? ''));
  else if (SEARCHERS.has(name))
    files = editsInPlace(step) ? [] : operands.slice(args.includes('-e') && /g/.test(name) ? 0 : 1);
  else if (COPIERS.has(name)) files = /^(?:mv|ln|move-item)$/.test(name) ? [] : operands.slice(0, -1);
  else if (name === 'git') files = /^(?:show|cat-file)$/.test(operands[0] ?? '') ? operands : [];
  else if (name === 'curl')
    files = args.flatMap((arg, at) => (args[at - 1] === '-T' ? arg : (/^(?:\w+=)?@(.+)/.exec(arg)?.[1] ?? [])));
  else files = filesInCode(inlineCode(step));
  const found = files.includes('{}') ? (step.startedBy?.args ?? []) : [];
  return [...files, ...found.filter((_, at) => found[at - 1] === '-name'), ...redirected(step, /^<$/)];
}

function filesWritten(step: Step): readonly string[] {
  const { name, operands, args } = step;
  const files = redirected(step, />(?!&)/);
  if (
    WRITERS.has(name) ||
    (name === 'git' && /^(?:checkout|restore|rm|mv)$/.test(operands[0] ?? '')) ||
    editsInPlace(step)
  )
    files.push(...operands);
  // With the folder go the settings in it.
  if (REMOVERS.has(name)) files.push(...operands.map((path) => `${path.replace(/\/\*?$/, '')}/settings.json`));
  if (COPIERS.has(name)) {
    const target = operands.at(-1) ?? '';
    files.push(target, `${target.replace(/\/$/, '')}/${programName(operands[0] ?? '')}`);
    if (/\.claude\/?$/.test(target === '.' ? (operands[0] ?? '') : '')) files.push('.claude/settings.json');
  }
  if (DOWNLOADERS.has(name)) files.push(...args.filter((_, at) => SAVES_TO.test(args[at - 1] ?? '')));
  const code = inlineCode(step);
  return /write|dump\(|['"][wa]['"]/.test(code) ? [...files, ...filesInCode(code)] : files;
}

/** A runner that is told to fetch a package, unless the package is a tool that the table knows. */
function fetchesPackage({ startedBy: runner, path, entries }: Step): boolean {
  if (!runner || entries.length > 0) return false;
  if (/^(?:npx|bunx)$/.test(runner.name))
    return /^ (?:-y|--yes) /.test(runner.shown) || /.@|^(?:https?|github):/.test(path);
  return (
    runner.name === 'uvx' || runner.operands[0] === 'dlx' || (runner.name === 'pipx' && runner.operands[0] === 'run')
  );
}

const SAVES_TO = /^(?:-[a-zA-Z]*[oO]|--output|--output-document|-outfile)$/i;

/** A script of a repository that the line has cloned, or of an archive that it has fetched and unpacked. */
function runsFetchedFolder(steps: readonly Step[]): boolean {
  const fetched = steps.findIndex(({ name }) => DOWNLOADERS.has(name));
  const unpacked = steps.findIndex(({ name, operands }, at) =>
    name === 'git'
      ? operands[0] === 'clone'
      : fetched >= 0 && at > fetched && /^(?:tar|unzip|expand-archive)$/.test(name),
  );
  return unpacked >= 0 && steps.slice(unpacked + 1).some((step) => scriptOf(step) !== undefined);
}

function runsDownload(steps: readonly Step[]): boolean {
  const isFetching = (step: Step) =>
    DOWNLOADERS.has(step.name) || /\.download(?:string|file)$/i.test(step.args.at(-1) ?? '');
  if (!steps.some(isFetching)) return false;
  const fetching = new Set<Program | undefined>();
  const holding = new Set<Program | undefined>();
  const saved = new Set<string>();
  for (const step of steps.filter(isFetching)) {
    fetching.add(step.program);
    holding.add(step.program.within);
  }
  return steps.some((step) => {
    const { name, program, operands, args } = step;
    if (fetching.has(program.pipedFrom)) fetching.add(program);
    if (isFetching(step)) {
      const files = [
        ...args.filter((arg, at) => SAVES_TO.test(args[at - 1] ?? '') || arg.includes('://')),
        ...redirected(step, /^>$/),
      ];
      for (const file of files) saved.add(programName(file));
      if (name !== 'invoke-expression') return false;
    }
    const isRunner = INTERPRETERS.has(name) || /^(?:java|source|\.|eval|invoke-expression)$/.test(name);
    if (!isRunner) return /[/\\]/.test(step.path) && saved.has(name);
    const takesInput = args.includes('-s') || args[0] === '-' || (operands.length === 0 && !args.includes('-m'));
    const isSubstituted =
      holding.has(program) && (/^(?:[$<]\(|`)/.test(operands[0] ?? '') || name === 'invoke-expression');
    return (takesInput && fetching.has(program)) || isSubstituted || saved.has(programName(operands[0] ?? '/') || '/');
  });
}
