import { BASH } from '../../shell/shell-tools.ts';
import { wordsOf } from '../../shell/words-of.ts';
import { readLine } from '../bash/read-line.ts';
import { powerShell } from '../powershell/read-powershell.ts';
import type { Reason } from '../reasons.ts';
import { commandPattern, wordsInCommand } from './command-pattern.ts';
import { FILE_TOOLS } from './files.ts';
import { ANYTHING, needOf, type Pattern, type Reading, type Tool, type ToolCall } from './tool.ts';
import { webFetch } from './web.ts';

/** A call that only its tool's name and its subject decide. Without a `reason` it needs no rule. */
function readNamed(call: ToolCall, reason?: Reason, subject = ''): Reading {
  const needs = [needOf(call.tool, subject, reason)];
  const refusable = () => ({ deny: needs, ask: needs });
  return reason ? { call, needs, refusable } : { call, needs: [], free: needs, refusable };
}

function namePattern(tool: string, name: string, isPrefix: boolean): Pattern {
  return {
    words: isPrefix ? [] : [name],
    matches: (text) => (isPrefix ? text.startsWith(name) : text === name),
    examples: () => [needOf(tool, isPrefix ? name + ANYTHING : name)],
  };
}

const notAsked = (tool: string) => ({
  problem: `An ask rule for one ${tool} is not consulted.`,
  fix: `Deny it, or ask for every ${tool}.`,
});

const agent: Tool = {
  input: 'subagent_type',
  read(call) {
    const type = call.text ?? (call.input && 'general-purpose');
    return { ...readNamed({ ...call, tool: 'Agent' }, undefined, type), obstacle: type ? undefined : 'incomplete' };
  },
  pattern: (content, list) => (list === 'ask' ? notAsked('Agent') : namePattern('Agent', content, false)),
};

/** A skill prompts only if it asks for something, such as tools, which no call shows. */
const skill: Tool = {
  input: 'skill',
  read: (call) => readNamed(call, 'unfamiliar_tool', call.text?.replace(/^\//, '')),
  pattern: (content, list) =>
    list === 'ask'
      ? notAsked('Skill')
      : namePattern('Skill', content.replace(/^\/|[: ]\*$/g, ''), /[: ]\*$/.test(content)),
};

const asking: Tool = { read: (call) => readNamed(call, 'no_rule') };
const unasking: Tool = { read: (call) => readNamed(call) };
const unfamiliar: Tool = { read: (call) => readNamed(call, 'unfamiliar_tool') };
const question: Tool = {
  read: (call) => ({
    call,
    needs: [],
    obstacle: 'question',
    refusable: () => ({ deny: [], ask: [], isGuarded: true }),
  }),
};
const each = (names: string, tool: Tool) => [...wordsOf(names)].map((name) => [name, tool] as const);

export const TOOLS: ReadonlyMap<string, Tool> = new Map([
  ...Object.entries({
    Bash: {
      input: 'command',
      read: (call) => readLine(call.text ?? '', call),
      pattern: (content, list) => commandPattern(BASH, content, list),
      wordsOf: wordsInCommand,
    },
    PowerShell: powerShell,
    ...FILE_TOOLS,
    WebFetch: webFetch,
    WebSearch: asking,
    Skill: skill,
  } satisfies Record<string, Tool>),
  ...each('Agent Task', agent),
  ...each('AskUserQuestion ExitPlanMode', question),
  ...each('TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop ToolSearch', unasking),
]);

export const toolOf = (name: string): Tool => TOOLS.get(name) ?? (name.startsWith('mcp__') ? asking : unfamiliar);
