import { type Program, splitCommand } from '../../shell/split-command.ts';
import { baseName, unwrap } from '../../shell/unwrap.ts';
import { wordsOf } from '../../shell/words-of.ts';
import { pathsOf } from './paths.ts';
import { isGuarded } from './read-line.ts';

/** Deny and ask rules look further than allow rules do: into every construct, and behind any variable or launcher. */
export interface Refusable {
  readonly spellings: readonly string[];
  readonly reads: readonly string[];
  readonly writes: readonly string[];
  readonly isGuarded: boolean;
}

const LAUNCHERS =
  wordsOf(`sudo doas env timeout time nice nohup stdbuf command builtin noglob exec xargs watch setsid ionice
  flock strace ltrace chrt taskset unshare nsenter`);
const MOST_LAUNCHERS = 8;

export function refusableIn(line: string): Refusable {
  const { programs, parsed } = splitCommand(line);
  const spellings = new Set(programs.flatMap(spellingsOf));
  if (!parsed) for (const part of line.split(/[;&|\n]/)) spellings.add(part.trim());
  const reads: string[] = [];
  const writes: string[] = [];
  let folder = '';
  let guarded = false;
  for (const program of programs) {
    const words = unwrap(program.words).map((word) => word.value);
    const paths = pathsOf(words);
    const files = (pattern: RegExp) =>
      program.redirections.filter((each) => pattern.test(each.operator)).map((each) => each.target);
    const written = [...paths.writes, ...files(/>(?!&)/)].map((path) => folder + path);
    reads.push(...[...paths.reads, ...paths.writes, ...files(/^<$/)].map((path) => folder + path));
    writes.push(...written);
    guarded ||= isGuarded(words[0], paths.writes) || isGuarded(undefined, written);
    if (words[0] === 'cd') folder = `${words[1]}/`;
  }
  return { spellings: [...spellings], reads, writes, isGuarded: guarded };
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
