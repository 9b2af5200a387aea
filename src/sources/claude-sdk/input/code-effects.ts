import { type Effect, each, inChildProcess, REMOVE_ANYTHING, unproven, type Verb } from '../../../calls/sdk/effects.ts';
import { hostsIn, looksLikePath } from '../../../calls/sdk/subjects.ts';
import { argumentsAt, evaluate, literalsIn } from './expressions.ts';
import { sqlEffects } from './sql-effects.ts';

type ReadShell = (command: string) => readonly Effect[];

const STATEMENTS =
  /(?:^|;)[ \t]{0,40}(?:(?:const|let|var) )?(?<constant>\w+) ?(?:=|<-) ?(?=(?<value>[^=;\n][^;\n]{0,300}))|(?<![\w.])(?:(?<receiver>(?:pathlib\.)?Path\([^()\n]{1,300}\)|\([^()\n]{1,300}\))\.)?(?<callee>[\w.]{1,100})\(/gm;

const FUNCTIONS: readonly (readonly [RegExp, Verb])[] = [
  [
    /(?:^|\.)(?:unlink|rmtree|rmdir|removedirs|rm(?:_[rf]+)?)(?:Sync)?$|^(?:os|file|fs|File|Dir|FileUtils)\.(?:remove|delete)/,
    'remove',
  ],
  [/(?:^|\.)(?:chdir|setwd)$/, 'cd'],
  [/(?:^|\.)(?:mkdir|makedirs|touch)(?:Sync)?$/, 'make'],
  [
    /(?:^|\.)(?:to_|save|write[\w.]|file_put_contents|sink_|export|dump$|imwrite|imsave|ggsave|fwrite|append[F]|createWrite|output$)/,
    'make',
  ],
  [/(?:^(?:File|IO)\.write|ExcelWriter|SimpleDocTemplate|Canvas|xlsxwriter\.Workbook|urlretrieve|PdfPages)$/, 'make'],
  [/(?:^|\.)(?:read|load|scan_|imread|fread|from_?file|genfromtxt|listdir|createRead|getsize|stat(?:Sync)?$)/, 'read'],
  [/(?:ExcelFile|PdfReader|ParquetFile|Document|Presentation|\.parse)$/, 'read'],
  [/(?:^|\.)(?:exists|isfile|isdir|is_file|connect|Database)(?:Sync)?$/, 'name'],
];
const VARIABLE =
  /\b(?:environ(?:\[|\.get\()|getenv\(|ENV(?:\[|\.fetch\()|process\.env(?:\.|\[))['"]?(\w{1,100})['"]?\]?( ?=(?!=))?/g;
const PRINTS_VARIABLE =
  /^(?:import os[;\n] ?)?(?:print\(|console\.log\()?(?:os\.(?:getenv|environ\.get)\(['"]\w+['"]\)|process\.env\.\w+)\)?\s?$/;
const HOST =
  /(?:\bhost ?= ?|connect(?:ion)?\(\(?|gethostbyname\()['"]((?![\w.-]{0,250}\.(?:db|sqlite3?|duckdb)['"])[\w.-]{1,250})['"]/g;
const IMPORT = /(?:^|;)[ \t]{0,40}(?:import|from) ([\w.]+)|\b(?:require|library)\(['"]?([\w@./-]+)/gm;
const R_INSTALL = /install\.packages\((c\([^)]{1,300}\)|[^,)]{1,100})/g;

/**
 * What a program in Python, JavaScript, R or their like does, as far as its literal paths and simple constants show.
 * `readShell` reads the commands that it starts.
 */
export function codeEffects(source: string, readShell: ReadShell): Effect[] {
  const code = source.replace(/^[ \t]{0,40}(?:#|\/\/).*/gm, '');
  const all = (pattern: RegExp) => [...code.matchAll(pattern)];
  const effects = [
    ...all(/^[!%](.+)/gm).flatMap(([, command = '']) => inChildProcess(readShell(command))),
    ...all(IMPORT).map(([, python, other]): Effect => ['import', python ?? other ?? '']),
    ...all(VARIABLE).map(([, name = '', sets]): Effect => [sets ? 'export' : 'use', name]),
    ...(PRINTS_VARIABLE.test(code) ? all(VARIABLE).map(([, name = '']): Effect => ['show', name]) : []),
    ...each('reach', [...hostsIn(code), ...all(HOST).map(([, host = '']) => host)]),
    ...callEffects(code, readShell),
    ...sqlEffects(code),
    // Perl and Ruby need no brackets.
    ...all(/\b(?:unlink|File\.delete|FileUtils\.(?:rm|mv)\w{0,3}) ['"$@]/g).map(() => REMOVE_ANYTHING),
    ...all(/\bopen ?\(?(?:my )?\$\w+, ?['"]>>?['"], ?['"]([^'"$]{1,300})['"]/g).map(
      ([, path = '']): Effect => ['make', path],
    ),
    ...all(R_INSTALL).flatMap(([, names = '']) => literalsIn(names).map((name): Effect => ['install', `r:${name}`])),
    ...all(/^(?:(?:def|class) (\w+)|(\w+) ?=(?!=)|import [\w.]+ as (\w+))/gm).map(
      ([, ...names]): Effect => ['define', names.find(Boolean) ?? ''],
    ),
    ...all(/\bdel (\w+)/g).map(([, name = '']): Effect => ['unset', name]),
  ];
  return /\btry\b|exists|is_?file/.test(code) ? unproven(effects) : effects;
}

/** Whether a program prints a file's text, so that an error message in its output may be the file's. */
export function printsAFile(code: string): boolean {
  return /(?:print|log|write)\(.{0,200}(?:\.read\(\)|read_text\(|readFileSync\(|readlines\()|\.log['"]/.test(code);
}

function callEffects(code: string, readShell: ReadShell): Effect[] {
  const constants = new Map<string, string>();
  const effects: Effect[] = [];
  for (const match of code.matchAll(STATEMENTS)) {
    const { constant, value = '', receiver, callee = '' } = match.groups ?? {};
    if (constant) {
      const text = evaluate(value, constants);
      if (text === undefined) constants.delete(constant);
      else constants.set(constant, text);
      continue;
    }
    const args = argumentsAt(code, match.index + match[0].length);
    if (/^(?:subprocess\.\w+|os\.(?:system|popen)|(?:\w+\.)?execSync|system)$/.test(callee)) {
      const words = literalsIn((args[0] ?? '').replace('sys.executable', "'python'"));
      effects.push(...inChildProcess(readShell(words.join(' '))));
      continue;
    }
    const isMethodOfPath = /(?:^|\.)(?:(?:read|write)_(?:text|bytes)|unlink|rmdir|mkdir|touch|open|exists)$/.test(
      callee,
    );
    const owner = isMethodOfPath ? evaluate(receiver ?? callee.replace(/\.?\w+$/, ''), constants) : undefined;
    const values = args.map((arg) => evaluate(arg.replace(/^\w+ ?= ?/, ''), constants));
    if (owner !== undefined) effects.push(...effectsOfCall(callee, [owner, ...values]));
    else if (!/(?:read|write)_(?:text|bytes)$/.test(callee)) effects.push(...effectsOfCall(callee, values));
  }
  return effects;
}

function effectsOfCall(callee: string, values: readonly (string | undefined)[]): Effect[] {
  const [first, second] = values;
  if (/(?:^|\.)(?:open|openSync|ZipFile|File)$/.test(callee)) {
    return first && !first.includes('://') ? [[/^[wax]/.test(second ?? '') ? 'make' : 'read', first]] : [];
  }
  const moves = /^(?:os|shutil|fs|file|File|FileUtils)\.(?:rename|replace|move|mv)|^rename(?:Sync)?$/.test(callee);
  if (moves || /^(?:shutil|fs|file|FileUtils)\.(?:copy|cp)/.test(callee)) {
    const origin: Effect[] = first ? [[moves ? 'remove' : 'read', first]] : moves ? [REMOVE_ANYTHING] : [];
    return [...origin, ...each('make', second ? [second] : [])];
  }
  const verb = FUNCTIONS.find(([pattern]) => pattern.test(callee))?.[1];
  if (!verb) return [];
  if (verb === 'remove') return [first ? [verb, first] : REMOVE_ANYTHING];
  // The second argument of `writeFile` is the file's text.
  const candidates = /File(?:Sync)?$|_(?:text|bytes|contents)$|\.write$/.test(callee) ? [first] : [first, second];
  const path = verb === 'cd' || /mkdir|makedirs/.test(callee) ? first : candidates.find((v) => v && looksLikePath(v));
  return path ? [[verb, path]] : [];
}
