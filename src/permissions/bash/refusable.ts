import { BASH } from '../../shell/shell-tools.ts';
import { type Program, splitCommand } from '../../shell/split-command.ts';
import { baseName, unwrap } from '../../shell/unwrap.ts';
import { wordsOf } from '../../shell/words-of.ts';
import { guessed, isProtected, pathNeed } from '../tools/files.ts';
import type { Place } from '../tools/place.ts';
import { type Need, needOf, type Reading } from '../tools/tool.ts';
import { isGuarded, pathsOf } from './paths.ts';

const LAUNCHERS =
  wordsOf(`sudo doas env timeout time nice nohup stdbuf command builtin noglob exec xargs watch setsid ionice
  flock strace ltrace chrt taskset unshare nsenter`);
const MOST_LAUNCHERS = 8;

/** Deny and ask rules look into every construct, and behind any variable or launcher. */
export function refusableIn(line: string, place: Place): ReturnType<Reading['refusable']> {
  const { programs, parsed } = splitCommand(line);
  const spellings = new Set(programs.flatMap(spellingsOf));
  if (!parsed) for (const part of line.split(/[;&|\n]/)) spellings.add(part.trim());
  const files: Need[] = [];
  let here = place;
  let guarded = false;
  for (const program of programs) {
    const words = unwrap(program.words).map((word) => word.value);
    const paths = pathsOf(words);
    const targets = (pattern: RegExp) =>
      program.redirections.filter((each) => pattern.test(each.operator)).map((each) => each.target);
    const needs = (tool: 'Read' | 'Edit', all: readonly string[]) =>
      [...new Set([here, place])].flatMap((from) =>
        all.map((path) => guessed({ ...pathNeed(tool, path, from), place })),
      );
    const written = needs('Edit', [...paths.writes, ...targets(/>(?!&)/)]);
    const copied = paths.writes.slice(
      0,
      /^(?:cp|mv)$/.test(words[0] ?? '') ? -1 : /^(?:sed|sort)$/.test(words[0] ?? '') ? undefined : 0,
    );
    files.push(...needs('Read', [...paths.reads, ...copied, ...targets(/^<$/)]), ...written);
    guarded ||= isGuarded(words[0], paths.writes, place) || written.some(({ text }) => isProtected(text));
    guarded ||= words[0] === 'cd' && /[*?[]/.test(words[1] ?? '');
    if (words[0] === 'cd') here = { ...place, cwd: pathNeed('Read', words[1] ?? '~', here).text };
  }
  const ask = [{ ...needOf(BASH, line), spellings: [...spellings] }];
  return { ask, deny: [{ ...needOf(BASH, line), isLine: true }, ...ask, ...files], isGuarded: guarded };
}

function spellingsOf({ words, assignments }: Program): string[] {
  const spellings = [
    [...assignments.map(({ name, value }) => `${name}=${value}`), ...words.map((word) => word.text)].join(' '),
  ];
  let rest = words;
  for (let depth = 0; rest[0] && depth < MOST_LAUNCHERS; depth++) {
    const [{ value: name }, ...args] = rest as [(typeof words)[number], ...typeof words];
    const values = args.map((word) => word.value);
    spellings.push(
      rest.map((word) => word.text).join(' '),
      [name, ...values].join(' '),
      [baseName(name), ...values].join(' '),
    );
    spellings.push([name, ...values.filter((value) => !/^(?:\$|$)/.test(value))].join(' '));
    if (!LAUNCHERS.has(baseName(name)) || (name === 'command' && /^-[vV]$/.test(values[0] ?? ''))) break;
    const isOwn = (at: number) =>
      /^(?:-|\d|\{\}|\w+=)/.test(values[at] ?? '') || /^-[ugsIEC]$/.test(values[at - 1] ?? '');
    const start = values.findIndex((_, at) => !isOwn(at));
    rest = start < 0 ? [] : args.slice(name === 'flock' ? start + 1 : start);
  }
  return spellings;
}
