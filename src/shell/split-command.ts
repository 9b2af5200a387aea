import * as bash from 'unbash';
import { ExitStatus, type HiddenBy, type Hiding, NOT_HIDDEN } from './exit-status.ts';

/** Claude Code does not parse a longer command either. */
const MAX_COMMAND_LENGTH = 10_000;
const MAX_NESTING = 64;

/** What stands for text that was dropped from a command. */
export const droppedMark = (length: number): string => `[${length} characters dropped]`;
export const WAS_DROPPED = /\[(\d+) characters dropped\]/g;

/** Whether the command, as the client had it, was too long to parse. */
export function isTooLong(command: string): boolean {
  let { length } = command;
  if (command.includes(' dropped]')) {
    for (const [mark, dropped] of command.matchAll(WAS_DROPPED)) length += Number(dropped) - mark.length;
  }
  return Math.max(length, command.length) > MAX_COMMAND_LENGTH;
}

export interface Word {
  /** As typed. */
  readonly text: string;
  /** Without quotes and escapes. Variables and substitutions stay as typed. */
  readonly value: string;
}

export interface Assignment {
  readonly name: string;
  readonly value: string;
}

export interface Redirection {
  /** `>`, `>>`, `<`, `>&`, `&>`, `<<`, `<<<` and so on, without the descriptor. */
  readonly operator: string;
  readonly descriptor?: number;
  /** The file, the other descriptor, or the text of a here-string or here-document. */
  readonly target: string;
}

/** One simple command. `words` is empty where it only assigns or redirects, and still has any wrapper: see `unwrap`. */
export interface Program {
  readonly words: readonly Word[];
  /** Those before the program's name, and the arguments of `export` and its kin. */
  readonly assignments: readonly Assignment[];
  /** Its own, then those of the groups and loops around it. */
  readonly redirections: readonly Redirection[];
  /** It runs inside `$(…)`, backticks or `<(…)`. */
  readonly substituted: boolean;
  /** The program in whose words it does so. */
  readonly within: Program | undefined;
  /** The program before it in a pipe. */
  readonly pipedFrom: Program | undefined;
  readonly hiddenBy: HiddenBy | null;
  /** The innermost `for` around it: its variable, and the words that it takes in turn. */
  readonly loop?: { readonly name: string; readonly values: readonly string[] } | undefined;
}

/** Where in a line a node stands. */
interface Place extends Pick<Program, 'substituted' | 'within' | 'pipedFrom' | 'loop'> {
  readonly around: readonly Redirection[];
  readonly hiding: Hiding;
  /** The program that the node is a word of. */
  readonly holder: Program | undefined;
}

const TOP: Place = {
  around: [],
  substituted: false,
  within: undefined,
  pipedFrom: undefined,
  loop: undefined,
  holder: undefined,
  hiding: NOT_HIDDEN,
};

/** One program with plain words, as most commands are. It needs no parser. */
const PLAIN =
  /^(?!(?:if|then|elif|else|fi|for|while|until|do|done|case|esac|in|select|function|time|coproc|export|declare|typeset|local|readonly|alias|let|eval)\b)[\w./][\w./-]*(?: [\w./:@%+,=-]+)*$/;

export interface SplitCommand {
  /** False for a syntax error, where `programs` is a best effort, and past a limit, where it is empty. */
  readonly parsed: boolean;
  /** In the order written; a program comes before the substitutions in its words. */
  readonly programs: readonly Program[];
}

/** Every program in a command line: through lists, pipes, groups, loops, substitutions and here-documents. Never throws. */
export function splitCommand(command: string, maxLength?: number): SplitCommand {
  const programs: Program[] = [];
  if ((maxLength ? command.length > maxLength : isTooLong(command)) || nestsTooDeeply(command))
    return { parsed: false, programs };
  if (PLAIN.test(command)) return { parsed: true, programs: [plainProgram(command.split(' '))] };
  let parsed = true;
  const status = new ExitStatus(command);

  const visit = (node: bash.SyntaxNode, place: Place): void => {
    if (node.type === 'Script' && node.errors?.length) parsed = false;
    // A word with none of these holds no program.
    if (node.type === 'Word' && !/[$`(]/.test(node.text)) return;
    let inner = place;
    if (node.type === 'Command') {
      const program = toProgram(node, place, status);
      programs.push(program);
      inner = { ...place, holder: program };
    } else if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') {
      // Only a bare assignment, as in `out=$(make)`, has the status of its substitution.
      const hiding = place.holder?.words.length === 0 ? place.hiding : { ...NOT_HIDDEN, by: 'later_command' as const };
      inner = { ...TOP, substituted: true, within: place.holder, hiding };
    } else if (node.type === 'For') {
      inner = { ...place, loop: { name: node.name.value, values: (node.wordlist ?? []).map(({ value }) => value) } };
    } else if (node.type === 'Redirected') {
      inner = { ...place, around: [...node.redirects.map(toRedirection), ...place.around] };
    }
    let { pipedFrom } = inner;
    bash.forEachChild(node, (child) => {
      const hiding = status.inside(node, child, inner.hiding);
      const count = programs.length;
      visit(child, hiding === inner.hiding && pipedFrom === inner.pipedFrom ? inner : { ...inner, hiding, pipedFrom });
      if (node.type === 'Pipeline') pipedFrom = programs[count];
    });
  };

  try {
    visit(bash.parse(command), TOP);
  } catch {
    parsed = false; // nested more deeply than the stack allows
  }
  return { parsed, programs };
}

/** The parser reads a substitution once for each one around it, so depth multiplies its work. */
export function nestsTooDeeply(command: string): boolean {
  let depth = 0;
  let previous = '';
  for (let at = 0; at < command.length && depth <= MAX_NESTING; at++) {
    const character = command.charAt(at);
    if (character === '(' || (character === '{' && previous === '$')) depth++;
    else if (depth > 0 && (character === ')' || character === '}')) depth--;
    previous = character;
  }
  return depth > MAX_NESTING;
}

function toProgram(node: bash.Command, place: Place, status: ExitStatus): Program {
  const { around, substituted, within, pipedFrom, loop } = place;
  const words = (node.name ? [node.name, ...node.args] : []).map(toWord);
  return {
    words,
    assignments: [...node.prefix, ...node.args].filter((each) => each.type === 'Assignment').map(toAssignment),
    redirections: node.redirects.length ? [...node.redirects.map(toRedirection), ...around] : around,
    substituted,
    within,
    pipedFrom,
    loop,
    hiddenBy: status.hiderOf(place.hiding, words),
  };
}

/** A program that stands alone, from the values of its words. */
export function plainProgram(values: readonly string[]): Program {
  const words = values.map((value) => ({ text: value, value }));
  return {
    words,
    assignments: [],
    redirections: [],
    substituted: false,
    within: undefined,
    pipedFrom: undefined,
    loop: undefined,
    hiddenBy: null,
  };
}

function toWord(node: bash.CommandArgument): Word {
  return { text: node.text, value: node.type === 'Word' ? node.value : `${node.name}=${toAssignment(node).value}` };
}

function toAssignment({ name, value }: bash.Assignment): Assignment {
  return {
    name,
    value: value.type === 'Word' ? value.value : `(${value.elements.map((each) => each.value).join(' ')})`,
  };
}

function toRedirection(node: bash.Redirection): Redirection {
  return {
    operator: node.operator,
    ...(node.descriptor?.type === 'FileDescriptor' && { descriptor: node.descriptor.value }),
    target: node.type === 'HereDoc' ? node.body.text : (node.target?.value ?? ''),
  };
}
