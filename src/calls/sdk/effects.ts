import { maskSecrets } from '../../shell/secrets/mask-secrets.ts';

/** Where a Claude SDK call ran: in Anthropic's code-execution container, or in a tool of the application. */
export type Side = 'sandbox' | 'client';

export const PATH_VERBS = [
  'make',
  /** Makes a directory with unknown contents, as a clone or an unpacked archive does. */
  'fill',
  'read',
  /** Mentions a path in a way that does not prove that it exists. */
  'name',
  /** The path may be a glob. */
  'remove',
  /** To a path, back with `-`, or to an unknown place with `?`. */
  'cd',
  'execute',
  /** Runs a file in this shell, or installs what it lists. */
  'source',
] as const;

export const VERBS = [
  ...PATH_VERBS,
  /** Between these two, a change of directory does not last. */
  'enter',
  'leave',
  'restart',
  /** Of `ecosystem:name`. */
  'install',
  'uninstall',
  'import',
  'run',
  /** An environment variable, a shell's own variable, and a name in a Python session. */
  'export',
  'assign',
  'define',
  'unset',
  'use',
  /** Prints this variable and nothing else. */
  'show',
  'reach',
] as const;

export type Verb = (typeof VERBS)[number];
export type Effect = readonly [verb: Verb, subject: string];
/** A file that a call wrote, and what running it would do. */
export type Script = readonly [path: string, effects: readonly Effect[]];

/** What a call's input sets out to do, in order. */
export interface Intent {
  readonly effects: readonly Effect[];
  readonly scripts?: readonly Script[];
  /** It runs code that may use, and complain about, things that the input does not name. */
  readonly opaque?: boolean;
  /** It runs several programs, so its exit code may hide a failure. */
  readonly compound?: boolean;
  /** It sends errors to standard output. */
  readonly merged?: boolean;
  /** It starts a program without the shell's variables, as `sudo` does. */
  readonly scrubsVariables?: boolean;
}

/** A `module` is `ecosystem:name`; a `name` is one in a Python session. */
export const LACKS = ['path', 'program', 'module', 'variable', 'name', 'network'] as const;
export type Lack = (typeof LACKS)[number];

/** A line of output which says that something is missing. The subject is empty where the line names none. */
export interface Complaint {
  readonly lack: Lack;
  readonly subject: string;
  /** The wording counts only if the input names the subject; once settled, the subject is taken from the input. */
  readonly vague?: boolean;
  /** It may be data: a successful command's standard output, or a dated line of a log. */
  readonly printed?: boolean;
  /** The result keeps its streams apart, and this line was on standard error. */
  readonly onStderr?: boolean;
}

/** What a call's output says, read without its input: a truncated history may hold one and not the other. */
export interface Report {
  readonly exit?: number;
  /** The sandbox's own error code. */
  readonly error?: string;
  readonly complaints?: readonly Complaint[];
  /** Files and packages that the output says were made. */
  readonly announced?: readonly Effect[];
  /** It has an error message of any kind. */
  readonly troubled?: boolean;
  /** One of those has the form that a tool or a shell gives its own errors, which few files' lines have. */
  readonly refused?: boolean;
  readonly crashed?: boolean;
  /** It is one empty line, or a language's word for nothing. */
  readonly blank?: boolean;
}

/** What is kept with a joined call. */
export interface SdkDetails {
  /** The call before it in its conversation. */
  readonly after?: string | undefined;
  /** Its predecessor, if it has one, was cut from the history. */
  readonly cut?: boolean | undefined;
  /** What it did, as far as its result shows. */
  readonly effects: readonly Effect[];
  readonly scripts?: readonly Script[] | undefined;
  readonly opaque?: boolean | undefined;
  /** What it really found missing. */
  readonly missing: readonly Complaint[];
}

export const MAX_EFFECTS = 500;
export const MAX_COMPLAINTS = 50;
export const MAX_SUBJECT_LENGTH = 300;
/** Of a command, a program or a script. */
export const MAX_SOURCE_LENGTH = 200_000;

/** Stands for a removal that could have been of any file. */
export const REMOVE_ANYTHING: Effect = ['remove', '/*'];

/** Effects as they may be stored: masked, and within the limits. */
export function storable(effects: readonly Effect[]): Effect[] {
  const kept = effects
    .filter(([, subject]) => subject.length <= MAX_SUBJECT_LENGTH && !subject.includes('\n'))
    .map(([verb, subject]): Effect => [verb, maskSecrets(subject)]);
  return kept.length > MAX_EFFECTS ? [...kept.slice(0, MAX_EFFECTS - 1), REMOVE_ANYTHING] : kept;
}

export const isPathVerb = (verb: Verb): boolean => PATH_VERBS.some((pathVerb) => pathVerb === verb);

/** Whether an effect matters to later calls. The others only help to read this call's own result. */
export const lasts = ([verb]: Effect): boolean => !['run', 'use', 'show', 'import', 'reach'].includes(verb);

export function each(verb: Verb, subjects: readonly string[]): Effect[] {
  return subjects.map((subject) => [verb, subject]);
}

/** The effects of a child process: its directory and variables end with it. */
export function inChildProcess(effects: readonly Effect[]): Effect[] {
  const lasting = effects.filter(([verb]) => !['export', 'assign', 'define', 'unset'].includes(verb));
  return lasting.some(([verb]) => verb === 'cd') ? [['enter', ''], ...lasting, ['leave', '']] : lasting;
}

/** Where errors are silenced or tested for, a read that did not complain proves nothing. */
export function unproven(effects: readonly Effect[]): Effect[] {
  return effects.map(([verb, subject]) => [verb === 'read' ? 'name' : verb, subject]);
}
