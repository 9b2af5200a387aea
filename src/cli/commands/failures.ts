import type { Failures } from '../../insights/failures/failures.ts';
import { formatCount, formatDuration, UNKNOWN } from '../../insights/rows/in-words.ts';
import { questionCommand } from '../question-command.ts';
import { cut, printable, sections } from '../terminal.ts';

const KINDS = [
  ['environment', 'broken environment'],
  ['check', 'failed check'],
  ['other', 'other cause'],
  [null, 'cause not known'],
] as const;
const MOST_REMEDIES = 5;

export const failures = questionCommand<Failures>({
  name: 'failures',
  summary: 'Show why calls fail, by the time that it takes, and what would help',
  rows: 20,
  text({ rows }) {
    const tables = KINDS.map(([kind, title]) => ({
      titles: [title, 'program', '>calls', '>time', 'such as'],
      rows: rows
        .filter((row) => row.kind === kind)
        .map(({ failure_cause, program, calls, execution_ms, examples }) => [
          failure_cause ?? UNKNOWN,
          cut(program ?? UNKNOWN, 30),
          formatCount(calls),
          formatDuration(execution_ms.count > 0 ? execution_ms.total : null),
          cut(examples[0] ?? '', 50),
        ]),
    }));
    const remedies = rows.flatMap(({ remedy }) => (remedy ? `- ${printable(remedy)}` : [])).slice(0, MOST_REMEDIES);
    return [sections(...tables) || 'No call is known to have failed.', remedies.join('\n')].join('\n\n').trimEnd();
  },
});
