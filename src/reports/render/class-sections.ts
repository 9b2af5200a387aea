import { RATE_SAMPLES } from '../../insights/comparing/chance.ts';
import { counted, formatCount, formatRate, named, quoted } from '../../insights/rows/in-words.ts';
import { largest } from '../content/findings.ts';
import type { ClassRow, Report } from '../content/report.ts';
import { type Block, type Cell, cells, table, text } from './blocks.ts';

const CLASS_ROWS = 10;
const ROWS = 5;

function rateCell({ changes }: Report, row: ClassRow, rate: Report['changes'][0]['rate']): Cell {
  const before = row.previous?.[rate] ?? null;
  return {
    text: formatRate(row[rate]),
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
      total.blocked_rate === null
        ? 'The telemetry does not say what was blocked.'
        : `${formatCount(total.blocked)} of ${counted(RATE_SAMPLES.blocked_rate(total), 'Bash call')} with a known decider were blocked before anyone was asked.`,
      total.prompts_rejected > 0 && `People refused ${formatCount(total.prompts_rejected)} at a prompt.`,
      Boolean(report.bypass_calls) && `${counted(report.bypass_calls ?? 0, 'call')} ran in “bypassPermissions” mode.`,
      report.mode_unknown_calls > 0 &&
        `Whether ${counted(report.mode_unknown_calls, report.bypass_calls ? 'more call' : 'call')} ran in “bypassPermissions” mode is unknown.`,
    ),
    ...table(['Class', 'Blocked', 'Of its calls'], rows),
  ];
}

export function failures(report: Report): Block[] {
  const ran = RATE_SAMPLES.failure_rate(report.total);
  const rows = topClasses(report, ({ failed }) => failed).map(({ row, ...head }) => ({
    ...head,
    note: causesOf(report.errors, row, ({ error_class }) =>
      error_class === null ? 'of no known kind' : quoted(error_class),
    ),
    cells: [...cells(formatCount(row.failed)), rateCell(report, row, 'failure_rate')],
  }));
  const summary = `${formatCount(report.total.failed)} of the ${counted(ran, 'Bash call')} that ran failed.`;
  return [
    text(ran === 0 ? 'No call is known to have run.' : summary),
    ...table(['Class', 'Failed', 'Of its runs'], rows),
  ];
}

export function unclassed(report: Report): Block[] {
  const item = (name: 'other' | 'unparsed' | 'unknown', note: string) => {
    const share = report.classes.find((row) => row.bash_command_class === name)?.previous?.share;
    const isKnown = report.total.previous?.calls && (share !== undefined || report.classes_left_out === 0);
    const before = isKnown ? `, against ${formatRate(share ?? 0)} before` : '';
    return { text: `${quoted(name)} is ${formatRate(report[`${name}_share`])} of Bash calls${before}.`, note };
  };
  const items = [
    item('other', 'The client has no class for the program.'),
    item('unparsed', 'The client could not tell which program runs.'),
    ...(report.unknown_share ? [item('unknown', 'The telemetry had neither a class nor the command.')] : []),
  ];
  return [{ kind: 'list', items }];
}

export function firstSeen({ new_classes }: Report): Block[] {
  if (new_classes === null) return [text('Too little data comes before this period to tell.')];
  const rows = new_classes.slice(0, CLASS_ROWS).map(({ bash_command_class, calls }) => ({
    name: named(bash_command_class),
    size: calls,
    cells: cells(formatCount(calls)),
  }));
  return rows.length > 0 ? table(['Class', 'Calls'], rows) : [text('None.')];
}
