import { Option } from 'commander';
import type { Risks } from '../../insights/risks.ts';
import { toldCount } from '../../insights/rows/as-told.ts';
import { formatCount, formatDuration } from '../../insights/rows/in-words.ts';
import { RISKS } from '../../shell/programs/entry.ts';
import { questionCommand } from '../question-command.ts';
import { commandOf, sections } from '../terminal.ts';

export const risks = questionCommand<Risks>({
  name: 'risks',
  summary: 'Show the risky calls that ran unasked, were approved in haste, or were refused',
  flags: [new Option('--quick-ms <ms>', 'An approval within this was too quick to have been read (default: 2000)')],
  text({ rows, total, quick_ms }, same) {
    const [first] = rows;
    if (!first) return 'No call is known to have a risk.';
    const cells = (row: Risks['total']) =>
      [
        row.calls,
        ...[row.ran_unasked, row.prompts_accepted, row.quick_approvals].map((count) => toldCount(count, row)),
        row.rejected,
      ].map(formatCount);
    const table = sections({
      titles: ['risk', '>calls', '>ran unasked', '>approved', `>within ${formatDuration(quick_ms)}`, '>refused', ''],
      rows: [...rows.map((row) => [row.risk, ...cells(row), RISKS[row.risk]]), ['any', ...cells(total)]],
    });
    return `${table}\n\nList the calls: ${commandOf('calls', ...same, '--filter', `risk=${first.risk}`)}`;
  },
});
