import {
  type Effect,
  each,
  type Intent,
  inChildProcess,
  isPathVerb,
  MAX_EFFECTS,
  MAX_SOURCE_LENGTH,
  MAX_SUBJECT_LENGTH,
  REMOVE_ANYTHING,
  type Script,
  unproven,
} from '../../../calls/sdk/effects.ts';
import { type Program, splitCommand } from '../../../shell/split-command.ts';
import { baseName, unwrap } from '../../../shell/unwrap.ts';
import { wordsOf } from '../../../shell/words-of.ts';
import { operandsOf } from './arguments.ts';
import { codeEffects, printsAFile } from './code-effects.ts';
import { fileEffects } from './file-effects.ts';
import { guessedEffects } from './guessed-effects.ts';
import { hostsOf } from './hosts-of.ts';
import { packageEffects, packageName } from './package-effects.ts';
import { variableEffects } from './variable-effects.ts';

const SHELLS = wordsOf('sh bash zsh dash');
const INTERPRETERS = wordsOf('python node Rscript R ruby perl php tsx deno julia');
/** These touch no file of this computer, and whatever error they show is somebody else's. */
const BYSTANDERS = wordsOf(`
  echo printf true false : set pwd date sleep which type command whoami id uname hostname env printenv tr seq exit ps df
  basename dirname popd wait kill history ssh journalctl dmesg gh heroku ping nc dig nslookup host
`);
const GUARDED = /(?:2|&)> ?\/dev\/null|\/dev\/null 2>&1|\|\||(?:^|[\s;])(?:if|test|\[\[?) /;
const UNKNOWN = /[$`{]/;
const MAX_DEPTH = 3;

/** What a command line sets out to do. */
export function shellIntent(command: string, depth = 0): Intent {
  if (depth > MAX_DEPTH) return { effects: [], opaque: true };
  const { programs } = splitCommand(command, MAX_SOURCE_LENGTH);
  const variables = new Map<string, string>();
  const expand = (text: string) =>
    text
      .replace(/\$(?:\{(\w+)\}|(\w+))/g, (whole, braced, bare) => variables.get(braced ?? bare) ?? whole)
      .replace(/^\$(?:HOME\b|\{HOME\})/, '~')
      .replace(/^\$(?:PWD\b|\{PWD\}|\(pwd\))/, '.');

  const intents = programs.slice(0, MAX_EFFECTS).map((program) => {
    const intent = programIntent(program, expand, depth);
    for (const { name, value } of program.assignments) variables.set(name, expand(value).slice(0, MAX_SUBJECT_LENGTH));
    return intent;
  });
  const used = new Set([...command.matchAll(/\$\{?([A-Za-z_]\w*)/g)].map(([, name = '']) => name));
  const shown = /^(?:echo "?\$\{?(\w+)\}?"?|printenv (\w+))$/.exec(command.trim());
  const asTyped = intents.flatMap((intent) => intent.effects);
  const readsUnknownPath = asTyped.some(([verb, path]) => (verb === 'read' || verb === 'cd') && UNKNOWN.test(path));
  let effects = [
    ...each(
      'use',
      [...used].filter((name) => !variables.has(name)),
    ),
    ...each('show', shown ? [shown[1] ?? shown[2] ?? ''] : []),
    ...asTyped.flatMap(withKnownPath),
  ];
  if (/\btrap .{0,200}\brm /.test(command)) effects.push(REMOVE_ANYTHING);
  if (GUARDED.test(command)) effects = unproven(effects);
  if (/(?:^|[;&|\s])\( ?(?:cd|export) /.test(command)) effects = inChildProcess(effects);
  return {
    effects,
    scripts: intents.flatMap((intent) => intent.scripts ?? []),
    opaque: readsUnknownPath || intents.some((intent) => intent.opaque),
    compound: programs.length > 1 || intents.some((intent) => intent.compound),
    merged: command.includes('2>&1'),
    scrubsVariables: /\b(?:sudo (?!-E)|su |env -[iu])/.test(command),
  };
}

/** What running a program given as text sets out to do. */
export function codeIntent(code: string, depth = 0): Intent {
  const source = code.slice(0, MAX_SOURCE_LENGTH);
  const effects = codeEffects(source, (command) => shellIntent(command, depth + 1).effects);
  return { effects, opaque: !printsAFile(source) };
}

/** A file being written, if it is one that can be run, sourced or installed from. */
export function scriptOf(path: string, text: string, depth = 0): Script[] {
  if (/\.(?:py|[cm]?js|ts|[rR]|rb)$/.test(path)) return [[path, inChildProcess(codeIntent(text, depth).effects)]];
  if (/\.(?:sh|bash|env|bashrc|profile)$/.test(path)) return [[path, shellIntent(text, depth + 1).effects]];
  if (!/requirements[\w-]{0,40}\.txt$/.test(path)) return [];
  const names = text.split(/\n|\\n/, MAX_EFFECTS).flatMap((line) => packageName('python', line.trim()) ?? []);
  return [[path, names.map((name) => ['install', `python:${name}`])]];
}

/** A path that still holds a variable is unknown, and a device is no file. */
function withKnownPath(effect: Effect): Effect[] {
  const [verb, path] = effect;
  if (!isPathVerb(verb)) return [effect];
  if (UNKNOWN.test(path)) return verb === 'remove' ? [REMOVE_ANYTHING] : verb === 'cd' ? [['cd', '?']] : [];
  return !path || path.startsWith('/dev/') ? [] : [effect];
}

function programIntent(program: Program, expand: (text: string) => string, depth: number): Intent {
  const words = unwrap(program.words).map((word) => expand(word.value));
  const targets = (operator: RegExp) =>
    program.redirections.filter((redirection) => operator.test(redirection.operator)).map(({ target }) => target);
  const [input] = targets(/^<</);
  const written = targets(/^&?>[>|]?$/).map(expand);
  const intent = words.length ? wordsIntent(words, input, depth) : { effects: [] };

  const [name = '', ...args] = words;
  const text = name === 'echo' || name === 'printf' ? operandsOf(args).join(' ') : /^(?:cat|tee)$/.test(name) && input;
  const files = name === 'tee' ? operandsOf(args) : written;
  const effects = [
    ...each('read', targets(/^<$/).map(expand)),
    ...variableEffects(program, name, args),
    ...intent.effects,
    ...each('make', written),
  ];
  return {
    ...intent,
    effects: program.substituted ? inChildProcess(effects) : effects,
    scripts: [...(intent.scripts ?? []), ...(text ? files.slice(0, 1).flatMap((f) => scriptOf(f, text, depth)) : [])],
  };
}

function wordsIntent(words: readonly string[], input: string | undefined, depth: number): Intent {
  const [typed = '', ...args] = words;
  const name = baseName(typed).replace(/^(python|pip)[\d.]+$/, '$1');
  if (/^(?:export|unset|declare|local|readonly)$/.test(name)) return { effects: [] };
  if (name === 'cd' || name === 'pushd')
    return { effects: [['cd', args.includes('-') ? '-' : (operandsOf(args)[0] ?? '~')]] };
  if (name === 'popd') return { effects: [['cd', '-']] };
  if (name === 'source' || name === '.') return { effects: each('source', args.slice(0, 1)), opaque: true };

  const isRunner = /^(?:uv|poetry|pipenv)$/.test(name) && args[0] === 'run';
  const module = name === 'python' && args.indexOf('-m') >= 0 && args.indexOf('-m') < 2 ? args.indexOf('-m') : -1;
  const inner = isRunner ? args.slice(1) : module >= 0 ? args.slice(module + 1) : [];
  const start: Effect[] = [
    typed.includes('/') ? ['execute', typed] : ['run', typed],
    ...each('import', module >= 0 ? inner.slice(0, 1) : []),
    ...each('reach', hostsOf(name, args)),
  ];
  const intent =
    inner.length && depth < MAX_DEPTH ? wordsIntent(inner, input, depth + 1) : runIntent(name, args, input, depth);
  return { ...intent, effects: [...start, ...intent.effects] };
}

function runIntent(name: string, args: readonly string[], input: string | undefined, depth: number): Intent {
  if (BYSTANDERS.has(name)) return { effects: [] };
  if (name === 'venv' || name === 'virtualenv') return { effects: each('fill', operandsOf(args).slice(-1)) };
  const known = fileEffects(name, args);
  if (known) return { effects: known };
  if (!SHELLS.has(name) && !INTERPRETERS.has(name)) {
    const showsLogs = args.includes('logs') || args.includes('status');
    return { effects: packageEffects(name, args) ?? guessedEffects(name, args), opaque: !showsLogs };
  }

  const [script, ...rest] = operandsOf(args);
  const inlineAt = args.findIndex((arg) =>
    (SHELLS.has(name) ? /^-[a-z]*c$/ : name === 'php' ? /^-r$/ : /^(?:-[cep]|--eval)$/).test(arg),
  );
  const isInline = inlineAt >= 0 && args.slice(0, inlineAt).every((arg) => arg.startsWith('-'));
  const code = isInline ? args[inlineAt + 1] : script && args[0] !== '-' ? undefined : input;
  if (code === undefined) {
    const effects = script ? guessedEffects(baseName(script), args.slice(args.indexOf(script) + 1)) : [];
    return { effects: [...each('execute', script ? [script] : []), ...effects], opaque: true };
  }
  const intent = SHELLS.has(name) ? shellIntent(code, depth + 1) : codeIntent(code, depth);
  return { ...intent, effects: [...inChildProcess(intent.effects), ...guessedEffects('', isInline ? rest : [])] };
}
