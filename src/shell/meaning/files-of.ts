import { programName } from '../programs/table.ts';
import { wordsOf } from '../words-of.ts';
import { inlineCode, type Step } from './steps.ts';

// The files that a step's words name. What it finds for itself, as `grep -r` does, is not seen.

const READERS =
  wordsOf(`cat bat head tail less more nl tac strings od hexdump xxd base64 cut sort uniq paste diff source . tar zip
  vi vim nano get-content select-string import-csv`);
/** Their first operand is a pattern or a program. */
const SEARCHERS = wordsOf('grep egrep fgrep rg ag sed awk gawk');
/** Their last operand is where the others go. */
const COPIERS = wordsOf('cp scp rsync install copy-item');
const MOVERS = wordsOf('mv ln move-item');
const WRITERS = wordsOf('tee sponge mv truncate touch patch vi vim nano set-content add-content out-file new-item');
export const REMOVERS = wordsOf('rm unlink shred remove-item');
export const DOWNLOADERS = wordsOf('curl wget http xh fetch invoke-webrequest invoke-restmethod');

const valuesOf = (args: readonly string[], option: RegExp) => args.filter((_, at) => option.test(args[at - 1] ?? ''));

const redirected = ({ program }: Step, operators: RegExp) =>
  program.redirections.filter(({ operator }) => operators.test(operator)).map(({ target }) => target);

const editsInPlace = ({ name, entries }: Step) =>
  /^(?:sed|perl|yq|awk|gawk)$/.test(name) && entries.some(({ purpose }) => purpose === 'edit');

function filesInCode(code: string): string[] {
  if (!/open\(|(?:read|write)_?(?:file|text)/i.test(code)) return [];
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
      return /^(?:show|cat-file)$/.test(operands[0] ?? '') ? operands : [];
    case 'curl':
      return [...valuesOf(args, /^-T$/), ...args.flatMap((arg) => /^(?:\w+=)?@(.+)/.exec(arg)?.[1] ?? [])];
    default:
      return filesInCode(inlineCode(step));
  }
}

export function filesRead(step: Step): readonly string[] {
  const named = namedToRead(step);
  const found = named.includes('{}') ? valuesOf(step.startedBy?.args ?? [], /^-name$/) : [];
  return [...named, ...found, ...redirected(step, /^<$/)];
}

/** A folder that is removed, or copied whole, stands for the `settings.json` in it. */
export function filesWritten(step: Step): readonly string[] {
  const { name, operands, args } = step;
  const files = redirected(step, />(?!&)/);
  const inside = (folder: string, file: string) => `${folder.replace(/\/\*?$/, '')}/${file}`;
  const isByGit = name === 'git' && /^(?:checkout|restore|rm|mv)$/.test(operands[0] ?? '');
  if (WRITERS.has(name) || REMOVERS.has(name) || isByGit || editsInPlace(step)) {
    files.push(...operands.map((path) => path.replace(/\{,[^{]*\}$/, '')));
  }
  if (REMOVERS.has(name)) files.push(...operands.map((path) => inside(path, 'settings.json')));
  if (COPIERS.has(name) || MOVERS.has(name)) {
    const target = operands.at(-1) ?? '';
    const copy = inside(target, programName(operands[0] ?? ''));
    files.push(target, copy, ...(target === '.' ? [inside(copy, 'settings.json')] : []));
  }
  if (DOWNLOADERS.has(name)) files.push(...valuesOf(args, /^(?:-[a-z]*o|--output|--output-document|-outfile)$/i));
  const code = inlineCode(step);
  return /write|dump\(|['"][wa]['"]/.test(code) ? [...files, ...filesInCode(code)] : files;
}
