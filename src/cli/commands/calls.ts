import { Option } from 'commander';
import type { Static } from 'typebox';
import type { calls as route } from '../../insights/calls.ts';
import { formatDuration, UNKNOWN } from '../../insights/rows/in-words.ts';
import { questionCommand } from '../question-command.ts';
import { cut, sections } from '../terminal.ts';

export const calls = questionCommand<Static<typeof route.answer>>({
  name: 'calls',
  summary: 'List the calls behind any figure, newest first',
  flags: [new Option('--search <text>', 'Text in the command')],
  rows: 30,
  text: ({ rows }) =>
    sections({
      titles: ['time (UTC)', 'user', 'decision', 'by', '>wait', 'outcome', 'call'],
      rows: rows.map((row) => [
        row.time.slice(0, 16).replace('T', ' '),
        cut(row.user ?? UNKNOWN, 28),
        row.decision ?? UNKNOWN,
        row.decided_by ?? UNKNOWN,
        formatDuration(row.wait_ms),
        row.failure_cause ?? row.outcome ?? UNKNOWN,
        cut(row.command ?? `${row.tool_name ?? UNKNOWN} ${row.subject ?? ''}`),
      ]),
    }) || 'No calls match.',
});
