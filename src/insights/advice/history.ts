import { LRUCache } from 'lru-cache';
import type { Selection, StoredCall, StoreReader } from '../../store/contract.ts';
import { where } from '../asking/selection.ts';

export type CommandCall = StoredCall & { readonly command: string };
export type Refuser = 'person' | 'classifier' | 'hook' | 'config';

/** Permission rules apply to Claude Code's own Bash tool. */
export const bashCalls = (selection: Selection): Selection =>
  where(where(selection, 'tool_name', 'Bash'), 'environment', 'local');

/** Visits the selected calls that have command text, a batch in memory at a time. */
export async function eachCommand(store: StoreReader, selection: Selection, visit: (call: CommandCall) => void) {
  for await (const calls of store.scanCalls({ ...selection, search: '' })) {
    for (const call of calls) visit(call as CommandCall);
  }
}

/** Most commands recur, so what is worked out for one is kept, in bounded memory. */
export function remembered<T extends object>(compute: (command: string) => T): (command: string) => T {
  const cache = new LRUCache<string, T>({
    maxSize: 8_000_000,
    sizeCalculation: (_, command) => 1000 + command.length * 8,
    memoMethod: compute,
  });
  return (command) => cache.memo(command);
}

export function refuserOf({ traits: { decision, decided_by } }: StoredCall): Refuser | undefined {
  return decision === 'reject' && decided_by !== 'unknown' ? decided_by : undefined;
}

/** In these modes, a command that no rule covers does not go to a person. */
export const isUnasking = ({ traits }: StoredCall) =>
  traits.permission_mode === 'auto' || traits.permission_mode === 'bypassPermissions';

const LONGEST_EXAMPLE = 300;
export const MOST_EXAMPLES = 3;

/** Keeps the first few distinct commands, cut short. */
export function addExample(examples: string[], command: string): void {
  if (examples.length >= MOST_EXAMPLES) return;
  const example = command.length > LONGEST_EXAMPLE ? `${[...command].slice(0, LONGEST_EXAMPLE).join('')}…` : command;
  if (!examples.includes(example)) examples.push(example);
}
