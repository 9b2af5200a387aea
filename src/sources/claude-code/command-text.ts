import { RECORD_LIMITS, TRUNCATED } from '../../calls/limits.ts';
import { remembered } from '../../calls/remembered.ts';
import { readLine } from '../../permissions/bash/read-line.ts';
import { dropHereDocuments, dropHereStrings } from '../../shell/here-documents.ts';
import { maskSecrets } from '../../shell/secrets/mask-secrets.ts';

/** A command with its secrets masked, cut to the limit. */
export const maskCommand = remembered((command) => {
  // The mark of a cut stays, even where the cut fell in what looks like a secret.
  const mark = command.endsWith(TRUNCATED) ? TRUNCATED : '';
  const masked = maskSecrets(command.slice(0, command.length - mark.length)) + mark;
  if (masked.length <= RECORD_LIMITS.command) return masked;
  return masked.slice(0, RECORD_LIMITS.command - TRUNCATED.length) + TRUNCATED;
});

/** What stands for a body of several lines, for text that the client does not trust, and for a body that was cut off. */
const SUFFIXES = ['\n', '\\ ', TRUNCATED];

let last = { sent: '', dropped: '' };

/** A command without the files that it holds. What a body has in it can make the client prompt: its mark then does too. */
export function withoutDocuments(command: string, isPowerShell = false): string {
  if (!command.includes('\n')) return command;
  if (isPowerShell) return dropHereStrings(command);
  if (command === last.sent) return last.dropped;
  let dropped = dropHereDocuments(command);
  if (dropped !== command) {
    const { obstacle } = readLine(command);
    const isAlike = (text: string) => readLine(text).obstacle === obstacle;
    if (!isAlike(dropped))
      dropped = SUFFIXES.map((suffix) => dropHereDocuments(command, suffix)).find(isAlike) ?? dropped;
  }
  last = { sent: command, dropped };
  return dropped;
}
