import { posix } from 'node:path';
import { type Effect, each, lasts, REMOVE_ANYTHING } from '../../../calls/sdk/effects.ts';
import { looksLikePath } from '../../../calls/sdk/subjects.ts';
import { wordsOf } from '../../../shell/words-of.ts';
import { operandsOf, type Rule, valuesOf } from './arguments.ts';
import { curl, wget } from './download-effects.ts';
import { sqlEffects } from './sql-effects.ts';

const reads =
  (withValue = ''): Rule =>
  (args) =>
    each('read', operandsOf(args, withValue));

/** As `grep` and `sed`: the first operand is no file, unless an option has taken its place. */
const readsAfterProgram =
  (withValue: string): Rule =>
  (args) => {
    const rest = args.filter((_, at) => !/^--(?:arg|argjson)$/.test(args[at - 2] ?? ''));
    const hasProgram = args.includes('-f') || (withValue.includes('-e') && args.includes('-e'));
    const files = operandsOf(rest, `${withValue} -f`).slice(hasProgram ? 0 : 1);
    return each('read', [...valuesOf(args, /^-f$/), ...files.filter((file) => !file.includes('='))]);
  };

const copies =
  (isMove: boolean): Rule =>
  (args) => {
    const operands = [...operandsOf(args, '-t -m -e -i -P --exclude'), ...valuesOf(args, /^-t$/)];
    const target = operands.pop();
    if (!target) return [];
    const isLocal = (path: string) => !/^[\w.@-]+:/.test(path);
    const sources = operands.filter(isLocal);
    const inside = operands.map((source) => posix.join(target, posix.basename(source.replace(/^[\w.@-]+:/, ''))));
    const isRecursive = args.some((arg) => /^(?:-[a-zA-Z]*[rRa][a-zA-Z]*|--recursive)$/.test(arg));
    const isDirectory = operands.length > 1 || /(?:\/|^\.\.?|^\/tmp)$/.test(target);
    const made = isDirectory ? inside : posix.extname(target) ? [target] : [target, ...inside];
    return [
      ...each('read', sources),
      ...each('remove', isMove || args.includes('--remove-source-files') ? sources : []),
      ...each('remove', args.includes('--delete') && isLocal(target) ? [`${target}/*`] : []),
      ...each(isRecursive ? 'fill' : 'make', isLocal(target) ? made : []),
      ...each(
        'reach',
        [...operands, target].flatMap((path) => /^(?:[\w.-]+@)?([\w.-]+):(?!\/\/)/.exec(path)?.[1] ?? []),
      ),
    ];
  };

const compresses =
  (suffix: string, expands = false): Rule =>
  (args) =>
    operandsOf(args).flatMap((file): Effect[] => {
      const has = (letter: string) => args.some((arg) => /^-[a-z\d]+$/.test(arg) && arg.includes(letter));
      if (has('c') || has('t') || has('l')) return [['read', file]];
      const made = expands || has('d') ? file.slice(0, -suffix.length) : file + suffix;
      return [['read', file], ['make', made], ...each('remove', has('k') || args.includes('--keep') ? [] : [file])];
    });

const tar: Rule = (args) => {
  const [mode = '', ...rest] = args;
  const [archive] = /^[a-zA-Z]+$/.test(mode) ? rest : valuesOf(args, /^(?:-[a-zA-Z]*f|--file)$/);
  if (!archive) return [];
  if (!/^(?:-?[a-zA-Z]*c[a-zA-Z]*|--create)$/.test(mode)) {
    return [['read', archive], ...each('fill', valuesOf(args, /^(?:-C|--directory)$/))];
  }
  const members = args.includes('-C') ? [] : operandsOf(rest, '--exclude').filter((path) => path !== archive);
  return [...each(args.includes('--remove-files') ? 'remove' : 'read', members), ['make', archive]];
};

const find: Rule = (args) => {
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = firstTest < 0 ? args : args.slice(0, firstTest);
  const removes = args.some((arg) => ['-delete', 'rm', 'mv'].includes(arg));
  const contents = (roots.length ? roots : ['.']).map((root) => `${root}/*`);
  return [...each('read', roots), ...each('remove', removes ? contents : [])];
};

const removes: Rule = (args) => {
  const paths = operandsOf(args);
  return paths.length ? each('remove', paths) : [REMOVE_ANYTHING];
};

const git: Rule = (args) => {
  const [verb = '', ...rest] = operandsOf(args, '-C -c -b --branch --depth -m');
  const reach: Effect = ['reach', 'git remote'];
  if (verb === 'clone') return [reach, ['fill', rest[1] ?? posix.basename(rest[0] ?? '', '.git')]];
  if (/^(?:fetch|pull|push|ls-remote|submodule)$/.test(verb)) return [reach];
  if (verb === 'rm' || verb === 'mv') return verb === 'rm' ? removes(rest) : copies(true)(rest);
  const startsBranch = args.includes(verb === 'switch' ? '-c' : '-b');
  if (/^(?:clean|checkout|switch|stash|reset|rebase)$/.test(verb) && !startsBranch) return [REMOVE_ANYTHING];
  return each('read', [...valuesOf(args, /^-C$/), ...(/^(?:add|apply|am)$/.test(verb) ? rest : [])]);
};

/** A database's client makes its file, and may copy others in and out. */
const database: Rule = (args) => {
  const [file = '', ...statements] = operandsOf(args, '-separator -cmd');
  const writes = /\b(?:create|insert)\s|\.import\s/i.test(statements.join(' '));
  return [...each(writes ? 'make' : 'name', looksLikePath(file) ? [file] : []), ...sqlEffects(args.join('\n'))];
};

const firstThenRest =
  (first: 'make' | 'read', withValue: string): Rule =>
  (args) =>
    operandsOf(args, withValue).map((path, at) => [at === 0 ? first : 'name', path]);

const RULES: Readonly<Record<string, Rule>> = {
  'cat tac nl less more bat wc diff cmp comm rev strings zcat md5sum sha1sum sha256sum xxd od hexdump': reads(),
  'ls stat file du tree readlink realpath': reads('-c -L -d --format'),
  'head tail cut paste join uniq column fold base64': reads('-n -c -d -f -s -w'),
  sort: (args) => [...reads('-k -t -o')(args), ...each('make', valuesOf(args, /^-o$/))],
  'grep egrep fgrep zgrep rg ag': readsAfterProgram('-e -A -B -C -m -g -t --include --exclude'),
  sed: readsAfterProgram('-e'),
  'awk gawk mawk': readsAfterProgram('-F -v'),
  'jq yq': readsAfterProgram('--arg --argjson --indent'),
  'chmod chown chgrp': (args) => each('read', operandsOf(args).slice(1)),
  'touch mkdir tee truncate mkfifo': (args) => each('make', operandsOf(args, '-m -s -d -t -r')),
  'docker podman kubectl': (args) =>
    args[0] === 'cp'
      ? copies(false)(args.slice(1)).filter(lasts)
      : each('read', valuesOf(args, /^(?:-f|--file|--env-file)$/).filter(looksLikePath)),
  'rm rmdir unlink shred trash': removes,
  'cp ln install scp rsync': copies(false),
  mv: copies(true),
  dd: (args) => [...each('read', valuesOf(args, /^if$/)), ...each('make', valuesOf(args, /^of$/))],
  gzip: compresses('.gz'),
  gunzip: compresses('.gz', true),
  bzip2: compresses('.bz2'),
  bunzip2: compresses('.bz2', true),
  xz: compresses('.xz'),
  unxz: compresses('.xz', true),
  zip: (args) => [...firstThenRest('make', '-x')(args), ...(args.includes('-m') ? [REMOVE_ANYTHING] : [])],
  unzip: (args) => [...firstThenRest('read', '-d')(args), ...each('fill', valuesOf(args, /^-d$/))],
  'test [ [[': (args) => each('name', args.filter(looksLikePath)),
  'sqlite3 duckdb': database,
  'psql mysql': (args) => [
    ...each('read', valuesOf(args, /^(?:-f|--file)$/)),
    ...each('make', valuesOf(args, /^(?:-o|--output)$/)),
    ...sqlEffects(args.join('\n')),
  ],
  tar,
  find,
  curl,
  wget,
  git,
};

const BY_PROGRAM = new Map(
  Object.entries(RULES).flatMap(([programs, rule]) => [...wordsOf(programs)].map((name) => [name, rule] as const)),
);

/** What a well-known tool does to files; nothing for any other program. */
export function fileEffects(program: string, args: readonly string[]): Effect[] | undefined {
  return BY_PROGRAM.get(program)?.(args);
}
