import { PROGRAM_CLASSES } from './program-classes.ts';
import { type SplitCommand, splitCommand } from './split-command.ts';
import { baseName, unwrap } from './unwrap.ts';

export interface Classification {
  /** As the client's `bash_command_class`. */
  readonly commandClass: string;
  /** As the client's `bash_argv0`: a program that it knows, else `other` or `unparsed`. */
  readonly program: string;
}

/** The client's parser takes these for syntax, not for programs. */
const PASSED_OVER = new Set(['export', '[']);
const ALIASES = new Map([
  ['nodejs', 'node'],
  ['.', 'source'],
]);
export const OTHER: Classification = { commandClass: 'other', program: 'other' };
export const UNPARSED: Classification = { commandClass: 'unparsed', program: 'unparsed' };

/** The class and program that Claude Code gives a command line: those of its first program. Never throws. */
export const classify = (command: string): Classification => classifySplit(splitCommand(command));

export function classifySplit({ parsed, programs }: SplitCommand): Classification {
  if (!parsed) return UNPARSED;
  const name = unwrap(programs.find(({ words: [first] }) => first && !PASSED_OVER.has(first.text))?.words ?? [])[0];
  return name ? classifyProgram(name.text) : OTHER;
}

/** The class of one program, given by its name or path. */
export function classifyProgram(name: string): Classification {
  const program = ALIASES.get(baseName(name)) ?? baseName(name).replace(/^(python|pip)[\d.]+$/, '$1');
  const commandClass = PROGRAM_CLASSES.get(program);
  return commandClass ? { commandClass, program } : OTHER;
}
