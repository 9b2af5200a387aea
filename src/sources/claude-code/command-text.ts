import { RECORD_LIMITS, TRUNCATED } from '../../calls/limits.ts';
import { remembered } from '../../calls/remembered.ts';
import { readLine } from '../../permissions/bash/read-line.ts';
import { dropHereDocuments, dropHereStrings, mayHoldFile } from '../../shell/here-documents.ts';
import { maskSecrets } from '../../shell/secrets/mask-secrets.ts';

/** A command with its secrets masked, cut to the limit. */
export const maskCommand = remembered((command) => {
  // The mark of a cut stays, even where the cut fell in what looks like a secret.
  const mark = command.endsWith(TRUNCATED) ? TRUNCATED : '';
  const masked = maskSecrets(command.slice(0, command.length - mark.length)) + mark;
  if (masked.length <= RECORD_LIMITS.command) return masked;
  return masked.slice(0, RECORD_LIMITS.command - TRUNCATED.length) + TRUNCATED;
});

/** What stands for a body of several lines, for text that the client does not trust or find plain, and for a cut. */
const SUFFIXES = ['\n', '\\ ', ' \\\n', TRUNCATED];

function gistOf(command: string): string | number {
  const { obstacle, needs } = readLine(command);
  return obstacle ?? needs.length;
}

let last = { sent: '', dropped: '' };

/** A command without the files that it holds. What a body has in it can make the client prompt: its mark then does too. */
export function withoutDocuments(command: string, isPowerShell = false): string {
  if (isPowerShell) return dropHereStrings(command);
  if (!mayHoldFile(command)) return command;
  if (command === last.sent) return last.dropped;
  let dropped = dropHereDocuments(command);
  if (dropped !== command) {
    const sent = gistOf(command);
    const isAlike = (text: string) => gistOf(text) === sent;
    if (!isAlike(dropped))
      dropped = SUFFIXES.map((suffix) => dropHereDocuments(command, suffix)).find(isAlike) ?? dropped;
  }
  last = { sent: command, dropped };
  return dropped;
}
