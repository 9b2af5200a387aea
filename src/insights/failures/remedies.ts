import type { FailureCause } from '../../shell/programs/entry.ts';
import { TASK_RUNNERS } from '../../shell/programs/purpose-rows.ts';
import type { StoredCall, StoreReader } from '../../store/contract.ts';
import { where } from '../asking/selection.ts';

/** For a broken environment. A check that fails has done its job, and needs none. */
const REMEDIES: Partial<Record<FailureCause, (program: string) => string>> = {
  command_not_found: (program) =>
    `A command is missing when ${program} runs: install it, or name the right one in CLAUDE.md.`,
  missing_dependency: (program) =>
    `A package is missing when ${program} runs: install dependencies in a SessionStart hook, or say in CLAUDE.md how to.`,
  file_not_found: (program) =>
    `A path given to ${program} does not exist: say in CLAUDE.md where things are, and where to run from.`,
  permission: (program) =>
    `Access is refused to ${program}: sign in or grant it, or say in CLAUDE.md that it is not to be used.`,
  network: (program) =>
    `A host is out of reach of ${program}: start the service, or allow the host in the sandbox or proxy.`,
  timeout: (program) =>
    `Time runs out for ${program}: name a quicker command in CLAUDE.md, or raise BASH_DEFAULT_TIMEOUT_MS.`,
};

export function kindOf(cause: string | null): 'check' | 'environment' | 'other' | null {
  if (cause === null) return null;
  if (cause === 'check_failed') return 'check';
  return Object.hasOwn(REMEDIES, cause) ? 'environment' : 'other';
}

export function remedyFor(cause: string | null, program: string | null): string | null {
  if (kindOf(cause) !== 'environment') return null;
  return REMEDIES[cause as FailureCause]?.(program ? `\`${program}\`` : 'the program') ?? null;
}

const NEXT_CALLS = 5;
const SOON_MS = 600_000;
const LONGEST_REPLACEMENT = 60;

/** Where the same command soon worked with something else in place of a missing program, says so. */
export async function replacementFor(store: StoreReader, program: string, failed: readonly StoredCall[]) {
  for (const { command, time, session_id, origin } of failed.toReversed()) {
    const at = command?.indexOf(program) ?? -1;
    if (!command || !session_id || at < 0) continue;
    const [before, after] = [command.slice(0, at), command.slice(at + program.length)];
    const soon = where({ from: time + 1, to: time + SOON_MS, filters: [], search: '' }, 'session_id', session_id);
    for (const next of await store.calls(soon, { sort: 'time', descending: false, limit: NEXT_CALLS })) {
      if (next.traits.outcome !== 'succeeded' || !next.command?.startsWith(before) || !next.command.endsWith(after))
        continue;
      const other = next.command.slice(before.length, next.command.length - after.length);
      // `node --version` does not stand in for `python --version`.
      const isRelated = other.includes(program) || / [^-\s]/.test(after);
      if (!isRelated || other === program || other.length > LONGEST_REPLACEMENT || !/^[\w ./-]+$/.test(other)) continue;
      if (/^(?:which|type|command|where|cat|ls|head|tail|man|echo|grep|wc)\b|\binstall\b/.test(other)) continue;
      // What a task runner misses is as often a script, or a program that the script starts.
      const missing = TASK_RUNNERS.has(program)
        ? `A command is missing when \`${program}\` runs`
        : `\`${program}\` is not found`;
      return `${missing} in ${origin.repository ?? 'this repository'}, and \`${other}\` then works: say so in CLAUDE.md.`;
    }
  }
  return undefined;
}
