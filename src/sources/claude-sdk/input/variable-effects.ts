import { type Effect, each } from '../../../calls/sdk/effects.ts';
import type { Program } from '../../../shell/split-command.ts';
import { operandsOf } from './arguments.ts';

/** What a program does to the variables of the shell that runs it. */
export function variableEffects({ assignments }: Program, name: string, args: readonly string[]): Effect[] {
  const names = operandsOf(args).flatMap((arg) => /^[A-Za-z_]\w*/.exec(arg) ?? []);
  const emptied = assignments.filter(({ value }) => !value).map((assignment) => assignment.name);
  if (name === 'unset' || (name === 'export' && args.includes('-n'))) return each('unset', names);
  if (name === 'export' || (name === 'declare' && args.includes('-x'))) {
    return [...each('export', names), ...each('unset', emptied)];
  }
  return name ? [] : assignments.map((assignment) => [assignment.value ? 'assign' : 'unset', assignment.name]);
}
