import {
  type Effect,
  type Intent,
  lasts,
  MAX_EFFECTS,
  MAX_SUBJECT_LENGTH,
  storable,
} from '../../../calls/sdk/effects.ts';
import { maskSecrets } from '../../../shell/secrets/mask-secrets.ts';
import { isObject } from '../read-messages.ts';
import { codeIntent, scriptOf, shellIntent } from './shell-intent.ts';

export interface Input {
  /** The command line, where the tool is a shell. */
  readonly command?: string;
  readonly intent: Intent;
}

type Arguments = Readonly<Record<string, unknown>>;

const SHELL_TOOL = /bash|shell|terminal|exec|command|cmd|console|(?<![a-z])(?:run|sh|cli|local|host)(?![a-z])/i;
const OTHER_LANGUAGE = /sql|query|redis|mongo/i;
const CODE_TOOL = /python|code|node|script|repl|jupyter/i;
const FILE_ACTIONS: readonly (readonly [RegExp, 'make' | 'remove' | 'read'])[] = [
  [/delete|remove/i, 'remove'],
  [/create|write|save|append|export|download/i, 'make'],
  [/view|read|replace|insert|edit|open|list|cat|get|load/i, 'read'],
];

/** Reads a call's input by its shape, since an application may give its tools any name. */
export function readInput(tool: string, input: unknown): Input {
  const args = isObject(input) ? input : {};
  if (args.restart === true) return { intent: { effects: [['restart', '']] } };
  const command = commandOf(tool, args);
  const code = CODE_TOOL.test(tool) ? textOf(args, 'code', 'script', 'source') : undefined;
  if (command === undefined) return { intent: compact(code ? codeIntent(code) : fileIntent(tool, args)) };

  const intent = shellIntent(command);
  const directory = textOf(args, 'cwd', 'workdir', 'working_directory');
  const effects: readonly Effect[] = directory
    ? [['enter', ''], ['cd', directory], ...intent.effects, ['leave', '']]
    : intent.effects;
  return { command, intent: compact({ ...intent, effects }) };
}

function commandOf(tool: string, args: Arguments): string | undefined {
  if (typeof args.path === 'string' && /^\w+$/.test(textOf(args, 'command') ?? '')) return undefined;
  if (OTHER_LANGUAGE.test(tool)) return undefined;
  const words = [args.command, args.cmd, args.argv].find(Array.isArray)?.filter((word) => typeof word === 'string');
  if (words) return words.map((word) => (/^[\w./=-]+$/.test(word) ? word : quoted(word))).join(' ');
  const isShell = /bash|shell|terminal/i.test(tool);
  const command = textOf(args, 'command', 'cmd', 'command_line', ...(isShell ? ['script', 'code', 'input'] : []));
  return SHELL_TOOL.test(tool) || command?.includes(' ') ? command : undefined;
}

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

function fileIntent(tool: string, args: Arguments): Intent {
  const path = textOf(args, 'path', 'file_path', 'filepath', 'filename', 'file');
  const action = textOf(args, 'command', 'action', 'operation') ?? tool;
  const verb = FILE_ACTIONS.find(([pattern]) => pattern.test(action))?.[1];
  // The memory tool has the editor's commands, and a store of its own.
  if (!path || !verb || tool === 'memory') return { effects: [] };
  const text = verb === 'make' ? textOf(args, 'file_text', 'content', 'contents', 'text') : undefined;
  return { effects: [[verb, path]], scripts: text ? scriptOf(path, text) : [] };
}

function textOf(args: Arguments, ...keys: string[]): string | undefined {
  return keys.map((key) => args[key]).find((value) => typeof value === 'string');
}

function compact({ effects, scripts = [], opaque, compound, merged, scrubsVariables }: Intent): Intent {
  const kept = scripts
    .slice(0, MAX_EFFECTS)
    .map(([path, scriptEffects]) => [maskSecrets(path), storable(scriptEffects.filter(lasts))] as const)
    .filter(([path, scriptEffects]) => path.length <= MAX_SUBJECT_LENGTH && scriptEffects.length > 0);
  return {
    effects: storable(effects),
    ...(kept.length > 0 && { scripts: kept }),
    ...(opaque && { opaque }),
    ...(compound && { compound }),
    ...(merged && { merged }),
    ...(scrubsVariables && { scrubsVariables }),
  };
}
