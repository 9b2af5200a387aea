import type { Random } from '../random.ts';
import { type CommandRow, commonCommands, type Risk, stackCommands } from './command-catalogue.ts';
import type { Stack } from './company.ts';

export interface Command {
  readonly text: string;
  readonly commandClass: string;
  readonly argv0: string;
}

/** What the model asks for, before anyone has decided whether it may run. */
export interface Action {
  readonly tool: string;
  readonly command?: Command;
  readonly risk: Risk;
  readonly medianMs: number;
  readonly failureRate: number;
}

const otherTools: readonly (Action & { weight: number })[] = [
  { weight: 44, tool: 'Read', risk: 'read_only', medianMs: 9, failureRate: 0.02 },
  { weight: 26, tool: 'Edit', risk: 'routine', medianMs: 22, failureRate: 0.04 },
  { weight: 12, tool: 'Grep', risk: 'read_only', medianMs: 70, failureRate: 0.005 },
  { weight: 7, tool: 'Write', risk: 'routine', medianMs: 18, failureRate: 0.01 },
  { weight: 6, tool: 'Glob', risk: 'read_only', medianMs: 55, failureRate: 0.002 },
  { weight: 3, tool: 'WebFetch', risk: 'risky', medianMs: 2600, failureRate: 0.11 },
  { weight: 2, tool: 'Skill', risk: 'read_only', medianMs: 12, failureRate: 0.01 },
];
const bashShare = 0.6;

const weighted = (rows: readonly CommandRow[]) => [...commonCommands, ...rows].map((row) => ({ weight: row[0], row }));
const commands = {
  node: weighted(stackCommands.node),
  python: weighted(stackCommands.python),
  go: weighted(stackCommands.go),
};

export function pickAction(stack: Stack, random: Random): Action {
  if (!random.chance(bashShare)) return random.weighted(otherTools);
  const [, template, commandClass, risk, medianMs, failureRate] = random.weighted(commands[stack]).row;
  const text = template.replace(/\{(\w+)\}/g, (_, name: Placeholder) => placeholders[name](random, stack));
  const command = { text, commandClass, argv0: programOf(template, commandClass) };
  return { tool: 'Bash', command, risk, medianMs, failureRate };
}

/** The same action, on a client that has the bad update. */
export function afterBadUpdate(action: Action, random: Random): Action {
  const { command, failureRate } = action;
  if (!command) return action;
  const unparsed = random.chance(0.12) && { commandClass: 'unparsed', argv0: 'unparsed' };
  return { ...action, command: { ...command, ...unparsed }, failureRate: 0.25 + failureRate };
}

/** The client names only the programs that it can class, and looks past `sudo` and assignments. */
function programOf(template: string, commandClass: string): string {
  if (commandClass === 'other' || commandClass === 'unparsed') return commandClass;
  const program = template.split(' ').find((word) => word !== 'sudo' && !word.includes('=')) as string;
  return program === 'python3' ? 'python' : program;
}

const words = `order user cart invoice session token refund price account report queue cache ledger email search
  profile webhook upload export retry config schema metric coupon address shipment review audit policy tenant`.split(
  /\s+/,
);
const folders = ['src', 'lib', 'test', 'internal', 'app'];
const verbs = ['Fix', 'Add', 'Test', 'Simplify', 'Rename', 'Remove'];
const extensions = { node: 'ts', python: 'py', go: 'go' };

const dir = (random: Random) => `${random.favour(folders)}/${random.favour(words)}`;
const placeholders = {
  dir,
  word: (random: Random) => random.favour(words),
  n: (random: Random) => String(random.favour([20, 5, 10, 50, 30, 3, 40, 100, 15, 80])),
  number: (random: Random) => String(random.between(1024, 9999)),
  sha: (random: Random) => random.hex(8),
  file: (random: Random, stack: Stack) =>
    `${dir(random)}/${random.favour(words)}_${random.pick(words)}.${extensions[stack]}`,
  message: (random: Random) => `${random.favour(verbs)} ${random.pick(words)} ${random.pick(words)} handling`,
  rows: (random: Random) => `insert into ${random.pick(words)} (id, name) values (default, 'example');\n`.repeat(200),
};
type Placeholder = keyof typeof placeholders;

const hosts = ['docs', 'api', 'wiki', 'issues', 'blog', 'forum', 'status', 'packages'].map(
  (name) => `${name}.example.org`,
);
const otherFiles = [
  'README.md',
  'Makefile',
  'docs/guide.md',
  '.github/workflows/ci.yml',
  'config/settings.yaml',
  '.env',
];

/** What a tool other than Bash acts on, as its input names it. */
export function pickInput(
  tool: string,
  folder: string,
  stack: Stack,
  random: Random,
): Record<string, string> | undefined {
  if (tool === 'WebFetch') return { url: `https://${random.favour(hosts)}/${random.pick(words)}` };
  if (tool === 'Skill') return { skill: random.favour(['review', 'commit', 'debug']) };
  if (tool === 'Agent') return { subagent_type: random.favour(['general-purpose', 'Explore']) };
  if (tool === 'Grep' || tool === 'Glob') return { path: `${folder}/${dir(random)}` };
  if (tool === 'Bash') return undefined;
  return {
    file_path: `${folder}/${random.chance(0.85) ? placeholders.file(random, stack) : random.favour(otherFiles)}`,
  };
}
