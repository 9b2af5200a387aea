import type { Traits } from '../../calls/call.ts';
import { isOfOrigin } from '../../calls/dimensions.ts';
import { readCall } from '../../permissions/judge.ts';
import { homeOf } from '../../permissions/tools/place.ts';
import type { Reading, ToolCall } from '../../permissions/tools/tool.ts';
import { BASH, POWERSHELL } from '../../shell/shell-tools.ts';
import { type AlikeCalls, alikeOf } from '../../store/alike-calls.ts';
import type { Selection, StoredCall, StoreReader } from '../../store/contract.ts';
import { where } from '../asking/selection.ts';

export type Refuser = 'person' | 'classifier' | 'hook' | 'config';

/** Permission rules apply to Claude Code's own tools. */
export const localCalls = (selection: Selection): Selection => where(selection, 'environment', 'local');
export const bashCalls = (selection: Selection): Selection => where(localCalls(selection), 'tool_name', BASH);

/** Whom a selection is about. Their settings apply to all their calls, whatever else it filters by. */
export const samePeople = ({ from, to, filters }: Selection): Selection =>
  localCalls({
    from,
    to,
    filters: filters.filter(
      ({ dimension }) => isOfOrigin(dimension) && !/^(?:entrypoint|version|service)$/.test(dimension),
    ),
  });

/** Telemetry names no working directory. It is taken to be the folder in a file's path that is named as its repository. */
export function toolCallOf({ traits, command, subject, cwd, origins }: AlikeCalls): ToolCall {
  const tool = traits.tool_name ?? '';
  if (subject === null || command !== null) return { tool, text: command, cwd };
  const name = origins[0]?.repository?.split('/').at(-1);
  const home = homeOf(subject);
  const at = name ? subject.replaceAll('\\', '/').indexOf(`/${name}/`, home?.length) : -1;
  return { tool, text: subject, cwd: cwd ?? (name && at >= 0 ? subject.slice(0, at + name.length + 1) : null), home };
}

/** Stores give equal texts one after the other, so only the last reading is kept. More would cost more than it saves. */
export function callReader(): (calls: AlikeCalls) => Reading {
  let last: { call: ToolCall; reading: Reading } | undefined;
  return (calls) => {
    const call = toolCallOf(calls);
    if (last?.call.tool !== call.tool || last.call.text !== call.text || last.call.cwd !== call.cwd)
      last = { call, reading: readCall(call) };
    return last.reading;
  };
}

/** Visits the selected calls of every tool, those that are alike at once. What is not wanted is not read. */
export async function eachAlike(
  store: StoreReader,
  selection: Selection,
  visit: (calls: AlikeCalls, reading: Reading) => void,
  isWanted: (calls: AlikeCalls) => boolean = () => true,
) {
  const read = callReader();
  for await (const batch of store.scanAlike(selection)) {
    for (const calls of batch) if (isWanted(calls)) visit(calls, read(calls));
  }
}

/** Visits the selected calls one by one, oldest first. */
export async function eachCall(
  store: StoreReader,
  selection: Selection,
  visit: (call: StoredCall, reading: Reading) => void,
) {
  const read = callReader();
  for await (const calls of store.scanCalls(selection)) for (const call of calls) visit(call, read(alikeOf(call)));
}

/** Works something out once for as long as the reading stays, in the two modes that the judge tells apart. */
export function perReading<T extends object>(work: (reading: Reading, mode: string) => T) {
  let known: { reading: Reading; default?: T; acceptEdits?: T } | undefined;
  return (reading: Reading, permissionMode: string | null): T => {
    const mode = permissionMode === 'acceptEdits' ? permissionMode : 'default';
    if (known?.reading !== reading) known = { reading };
    known[mode] ??= work(reading, mode);
    return known[mode];
  };
}

export function refuserOf({ decision, decided_by }: Traits): Refuser | undefined {
  return decision === 'reject' && decided_by !== 'unknown' ? decided_by : undefined;
}

/** In these modes, a call that no rule covers does not go to a person. */
export const isUnasking = ({ permission_mode: mode }: Traits) => mode === 'auto' || mode === 'bypassPermissions';

/** A call as an example: a command, or the tool and what it acted on. */
export const describe = ({ tool, text }: ToolCall): string =>
  text && (tool === BASH || tool === POWERSHELL) ? text : `${tool} ${text ?? ''}`.trim();

const LONGEST_EXAMPLE = 300;
export const MOST_EXAMPLES = 3;

/** Keeps the first few distinct commands, cut short. */
export function addExample(examples: string[], command: string): void {
  if (examples.length >= MOST_EXAMPLES) return;
  const example = command.length > LONGEST_EXAMPLE ? `${[...command].slice(0, LONGEST_EXAMPLE).join('')}…` : command;
  if (!examples.includes(example)) examples.push(example);
}
