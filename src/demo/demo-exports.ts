import { generateExports } from './generate-exports.ts';
import { BAD_UPDATE, type Person } from './model/company.ts';
import { generateSessions } from './model/generate-sessions.ts';
import type { ClientExport } from './records/client-export.ts';
import { generateSdkExports } from './sdk/generate-sdk-exports.ts';

/** The dashboard opens on this many days, and compares them with as many before, which the data must cover. */
const DAYS = 30;
const CALLS_TO_A_CONVERSATION = 40;
const MOST_CONVERSATIONS = 500;
const BYPASSER = 4;

/**
 * Leaves no page to chance: one person skips prompts, one in eight has a bad update, and one team has no managed
 * settings and no command text.
 */
function recast(person: Person, index: number): Person {
  const { hasManagedSettings } = person.team;
  const isAudited = index === BYPASSER || !hasManagedSettings;
  return {
    ...person,
    team: { ...person.team, sendsCommandText: hasManagedSettings },
    // Only a current client reports its mode and its managed settings.
    version: isAudited ? '2.1.358' : index % 8 === 2 ? BAD_UPDATE : person.version,
    usualMode: index === BYPASSER ? 'bypassPermissions' : person.usualMode,
  };
}

/** `calls` of Claude Code in a small company, and the conversations of two applications that use the Claude SDK. */
export function* demoExports(calls: number, end: number): Generator<ClientExport> {
  yield* generateExports(generateSessions({ calls, end, days: 2 * DAYS + 7, users: 40, sessionCalls: 11, recast }));
  const conversations = Math.min(MOST_CONVERSATIONS, Math.floor(calls / CALLS_TO_A_CONVERSATION));
  yield* generateSdkExports({ conversations, end, days: DAYS });
}
