import { outcomesOf as casesOf } from './outcomes.mjs';

export { play } from './outcomes.mjs';

/** What the client does with each command under some permissions. */
export async function outcomesOf(permissions, commands) {
  const cases = await casesOf({
    permissions,
    cases: commands.map((command) => ({ tool: 'Bash', input: { command, description: 'run it' } })),
  });
  return Object.fromEntries(cases.map(({ input, outcome }) => [input.command, outcome]));
}
