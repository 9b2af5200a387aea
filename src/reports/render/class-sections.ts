import { RATE_SAMPLES } from '../../insights/comparing/chance.ts';
import { toldRate } from '../../insights/rows/as-told.ts';
import { counted, formatCount, formatRate, named, quoted } from '../../insights/rows/in-words.ts';
import { largest } from '../content/findings.ts';
import type { ClassRow, Compared, Report } from '../content/report.ts';
import { type Block, type Cell, cells, table, text } from './blocks.ts';

const CLASS_ROWS = 10;
const ROWS = 5;

function rateCell({ changes }: Report, row: ClassRow, rate: Report['changes'][0]['rate']): Cell {
  const told = (of: Compared) => (rate === 'failure_rate' ? of[rate] : toldRate(of[rate], of));
  const before = row.previous ? told(row.previous) : null;
  return {
    text: formatRate(told(row)),
    note: before === null ? undefined : `was ${formatRate(before)}`,
    trend: changes.find((each) => each.bash_command_class === row.bash_command_class && each.rate === rate)?.trend,
  };
}

/** The classes with the most of something. */
const topClasses = ({ classes }: Report, sizeOf: (row: ClassRow) => number, most = ROWS) =>
  largest(classes, sizeOf)
    .slice(0, most)
    .map((row) => ({ row, name: named(row.bash_command_class), size: sizeOf(row) }));

/** Such as "12 hook, 3 config". */
function causesOf<Row extends Omit<Report['blocks'][0], 'decided_by'>>(
  rows: Row[],
  of: ClassRow,
  cause: (row: Row) => string,
) {
  const own = rows.filter((row) => row.bash_command_class === of.bash_command_class).slice(0, 3);
  return own.map((row) => `${formatCount(row.calls)} ${cause(row)}`).join(', ');
}

export function classes(report: Report): Block[] {
  const hasBefore = Boolean(report.total.previous?.calls);
  const shown = topClasses(report, ({ calls }) => calls, CLASS_ROWS);
  const rest = report.total.calls - shown.reduce((sum, { size }) => sum + size, 0);
  const gone = report.classes.filter(({ calls }) => calls === 0).map((row) => quoted(row.bash_command_class));
  const rows = shown.map(({ row, ...head }) => ({
    ...head,
    cells: [
      { text: formatCount(row.calls), note: hasBefore ? `was ${formatCount(row.previous?.calls ?? 0)}` : undefined },
      { text: formatRate(row.share), note: hasBefore ? `was ${formatRate(row.previous?.share ?? 0)}` : undefined },
      rateCell(report, row, 'prompt_rate'),
    ],
  }));
  return [
    ...table(['Class', 'Calls', 'Of Bash', 'Prompted'], rows),
    text(
      Boolean(report.other_share || report.unparsed_share) &&
        `Of Bash calls, ${formatRate(report.other_share)} are “other”, a program without a class, and ${formatRate(report.unparsed_share)} “unparsed”.`,
      Boolean(report.unknown_share) &&
        `${formatRate(report.unknown_share)} of Bash calls came with neither a class nor a command.`,
      rest > 0 && `Smaller classes had ${counted(rest, 'more call')}.`,
      gone.length > 0 && `Used before, but not in this period: ${gone.slice(0, ROWS).join(', ')}.`,
    ),
  ];
}

const BLOCKERS: Record<string, string> = {
  classifier: 'by the classifier',
  hook: 'by a hook',
  config: 'by a rule or the mode',
};

export function blocks(report: Report): Block[] {
  const { total } = report;
  const rows = topClasses(report, ({ blocked }) => blocked).map(({ row, ...head }) => ({
    ...head,
    note: causesOf(report.blocks, row, ({ decided_by }) => BLOCKERS[decided_by ?? ''] ?? ''),
    cells: [...cells(formatCount(row.blocked)), rateCell(report, row, 'blocked_rate')],
  }));
  return [
    text(
      total.blocked > 0 &&
        `${formatCount(total.blocked)} of ${counted(RATE_SAMPLES.blocked_rate(total), 'Bash call')} with a known decider were blocked before anyone was asked.`,
      total.prompts_rejected > 0 && `People refused ${formatCount(total.prompts_rejected)} at a prompt.`,
      Boolean(report.bypass_calls) &&
        `${report.mode_unknown_calls > 0 ? 'At least ' : ''}${counted(report.bypass_calls ?? 0, 'call')} ran in “bypassPermissions” mode.`,
    ),
    ...table(['Class', 'Blocked', 'Of its calls'], rows),
  ];
}

export function failuresByClass(report: Report): Block[] {
  if (report.total.failed === 0) return [];
  const ran = RATE_SAMPLES.failure_rate(report.total);
  const rows = topClasses(report, ({ failed }) => failed).map(({ row, ...head }) => ({
    ...head,
    note: causesOf(report.errors, row, ({ error_class }) =>
      error_class === null ? 'of no known kind' : quoted(error_class),
    ),
    cells: [...cells(formatCount(row.failed)), rateCell(report, row, 'failure_rate')],
  }));
  const hidden = report.total.outcome_hidden ?? 0;
  const summary = `${formatCount(report.total.failed)} of the ${counted(ran, 'Bash call')} that ran failed.`;
  return [
    text(
      summary,
      hidden > 0 && `That leaves out ${counted(hidden, 'call')} whose exit status was hidden, as by a pipe.`,
    ),
    ...table(['Class', 'Failed', 'Of its runs'], rows),
  ];
}

export function firstSeen({ new_classes }: Report): Block[] {
  const rows = (new_classes ?? []).slice(0, CLASS_ROWS).map(({ bash_command_class, calls }) => ({
    name: named(bash_command_class),
    size: calls,
    cells: cells(formatCount(calls)),
  }));
  return table(['Class', 'Calls'], rows);
}
