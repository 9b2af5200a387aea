import { programName } from '../programs/table.ts';
import { wordsOf } from '../words-of.ts';
import { inlineCode, type Step } from './steps.ts';

// The files that a step's words name. What it finds for itself, as `grep -r` does, is not seen.

const READERS =
  wordsOf(`cat bat head tail less more nl tac strings od hexdump xxd base64 cut sort uniq paste diff source . tar zip
  vi vim nano view comm rev fold column zcat xmllint plutil gpg age 7z type findstr get-content select-string import-csv import-clixml`);
/** Their first operand is a pattern or a program. */
export const SEARCHERS = wordsOf('grep egrep fgrep zgrep rg ag ack sed awk gawk');
/** Their last operand is where the others go. */
const COPIERS = wordsOf('cp scp rsync install copy-item');
const MOVERS = wordsOf('mv ln move-item');
const WRITERS = wordsOf(
  'tee sponge mv truncate touch patch vi vim nano set-content add-content clear-content out-file new-item tee-object rename-item',
);
export const REMOVERS = wordsOf('rm unlink shred remove-item');
export const DOWNLOADERS = wordsOf('curl wget http https xh fetch aria2c invoke-webrequest invoke-restmethod');

const valuesOf = (args: readonly string[], option: RegExp) => args.filter((_, at) => option.test(args[at - 1] ?? ''));

const redirected = ({ program }: Step, operators: RegExp) =>
  program.redirections.filter(({ operator }) => operators.test(operator)).map(({ target }) => target);

const editsInPlace = ({ name, entries }: Step) =>
  /^(?:sed|perl|yq|awk|gawk)$/.test(name) && entries.some(({ purpose }) => purpose === 'edit');

function filesInCode(code: string): string[] {
  if (
    !/open\(|(?:read|write)_?(?:file|text|bytes)|File\.(?:read|write)|_contents\(|dotenv_values|require\(/i.test(code)
  )
    return [];
  return [...code.matchAll(/['"]([^'"\s]{1,200})['"]/g)].map(([, path]) => path as string);
}

function namedToRead(step: Step): readonly string[] {
  const { name, operands, args } = step;
  if (editsInPlace(step)) return [];
  if (READERS.has(name)) return operands;
  if (SEARCHERS.has(name)) return operands.slice(args.includes('-e') && name !== 'sed' ? 0 : 1);
  if (COPIERS.has(name)) return operands.slice(0, -1);
  switch (name) {
    case 'jq':
    case 'yq':
      return operands.slice(1).filter((operand) => !/^\.\w+$/.test(operand));
    case 'openssl':
      return /^(?:rsa|pkey|ec|pkcs12|pkcs8)$/.test(operands[0] ?? '') ? valuesOf(args, /^-in$/) : [];
    case 'git':
      return /^(?:show|cat-file|diff|blame)$/.test(operands[0] ?? '') || args.includes('-p') ? operands : [];
    case 'docker':
    case 'kubectl':
    case 'gsutil':
    case 'aws':
      return operands.includes('cp') || operands.includes('cat')
        ? [operands.at(operands.includes('cp') ? -2 : -1) ?? '']
        : [];
    case 'gh':
      return operands[0] === 'gist' ? operands : valuesOf(args, /^(?:-f|--env-file)$/);
    case 'perl':
      return operands.slice(1);
    case 'dd':
      return operands.filter((operand) => operand.startsWith('if=')).map((operand) => operand.slice(3));
    case 'curl':
      return [
        ...valuesOf(args, /^(?:-T|--upload-file)$/),
        ...args.flatMap((arg) => /^(?:\w+=)?@(.+)/.exec(arg)?.[1] ?? []),
      ];
    default:
      return filesInCode(inlineCode(step));
  }
}

export function filesRead(step: Step): readonly string[] {
  const named = namedToRead(step);
  // `find -name .env -exec cat {}`, and `find -name .env | xargs cat`.
  const isFed = step.startedBy?.name === 'xargs' && (READERS.has(step.name) || SEARCHERS.has(step.name));
  const finder = isFed
    ? step.program.pipedFrom?.words.map(({ value }) => value)
    : named.includes('{}') && step.startedBy?.args;
  const found = finder
    ? valuesOf(finder, /^-i?name$/).filter((name) => !/^(?:!|-not)$/.test(finder[finder.indexOf(name) - 2] ?? ''))
    : [];
  return [...named, ...found, ...redirected(step, /^<$/)];
}

/** A folder that is removed, or copied whole, stands for the `settings.json` in it. */
export function filesWritten(step: Step): readonly string[] {
  const { name, operands, args } = step;
  const files = redirected(step, />(?!&)/);
  const inside = (folder: string, file: string) => `${folder.replace(/\/\*?$/, '')}/${file}`;
  const isByGit =
    name === 'git' &&
    /^(?:checkout|restore|rm|mv)$/.test(operands[0] ?? '') &&
    !args.includes('--cached') &&
    !args.includes('--staged');
  if (WRITERS.has(name) || REMOVERS.has(name) || isByGit || editsInPlace(step)) {
    files.push(...operands.map((path) => path.replace(/\{,[^{]*\}$/, '')));
  }
  if (REMOVERS.has(name)) files.push(...operands.map((path) => inside(path, 'settings.json')));
  if (COPIERS.has(name) || MOVERS.has(name)) {
    const target = operands.at(-1) ?? '';
    const copy = inside(target, programName(operands[0] ?? ''));
    const folder = target === '.' ? copy : /\/[.*]?$/.test(operands[0] ?? '') && target;
    files.push(target, copy, ...(folder ? [inside(folder, 'settings.json')] : []));
  }
  if (DOWNLOADERS.has(name)) files.push(...valuesOf(args, /^(?:-[a-z]*o|--output|--output-document|-outfile)$/i));
  const code = inlineCode(step);
  return /write|dump\(|['"][wa]['"]/.test(code) ? [...files, ...filesInCode(code)] : files;
}
