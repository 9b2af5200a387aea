import { counted, formatCount, formatDuration, formatRate } from '../../insights/rows/in-words.ts';
import { largest } from '../content/findings.ts';
import { trendOf } from '../content/rate-changes.ts';
import type { ClassRow, Compared, Report } from '../content/report.ts';
import { named, quoted } from '../quoted.ts';
import { RATE_SAMPLES } from '../samples.ts';
import { type Block, type Cell, cells, chart, table, text } from './blocks.ts';

const CLASS_ROWS = 10;
const ROWS = 5;

function rateCell(row: Compared, rate: Parameters<typeof trendOf>[1]): Cell {
  const before = row.previous?.[rate] ?? null;
  return {
    text: formatRate(row[rate]),
    note: before === null ? undefined : `was ${formatRate(before)}`,
    trend: trendOf(row, rate),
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
      rateCell(row, 'prompt_rate'),
    ],
  }));
  return [
    ...table(['Class', 'Calls', 'Share', 'Prompted'], rows),
    text(
      rest > 0 && `Smaller classes had ${counted(rest, 'more call')}.`,
      gone.length > 0 && `Used before, but not in this period: ${gone.slice(0, ROWS).join(', ')}.`,
    ),
  ];
}

export function wait(report: Report): Block[] {
  const { prompts, prompt_rate, prompt_wait_ms: spread } = report.total;
  if (prompts === 0)
    return [
      text(
        prompt_rate === null
          ? 'The telemetry does not say who was asked.'
          : 'No call is known to have prompted a person.',
      ),
    ];
  const rows = topClasses(report, (row) => row.prompt_wait_ms.total).map(({ row, ...head }) => {
    const before = row.previous?.prompt_wait_ms;
    const note = before?.count ? `was ${formatDuration(before.total)}` : undefined;
    return {
      ...head,
      cells: [
        { text: formatDuration(head.size), note },
        ...cells(formatCount(row.prompts), formatRate(row.approval_rate)),
      ],
    };
  });
  return [
    text(
      `${counted(prompts, 'call')} (${formatRate(prompt_rate)}) stopped to ask a person.`,
      spread.count === 0
        ? 'How long they waited is unknown.'
        : `Half of the waits were over in ${formatDuration(spread.p50)} and 95% in ${formatDuration(spread.p95)}; the longest took ${formatDuration(spread.max)}.`,
    ),
    ...chart(
      'Wait',
      report,
      (bucket) => bucket.prompt_wait_ms,
      (ms) => (ms === 0 ? '0' : formatDuration(ms)),
    ),
    ...table(['Class', 'Waited', 'Prompts', 'Approved'], rows),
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
    cells: [...cells(formatCount(row.blocked)), rateCell(row, 'blocked_rate')],
  }));
  return [
    text(
      total.blocked_rate === null
        ? 'The telemetry does not say what was blocked.'
        : `${formatCount(total.blocked)} of ${counted(RATE_SAMPLES.blocked_rate(total), 'call')} with a known decider were blocked before anyone was asked.`,
      total.prompts_rejected > 0 && `People refused ${formatCount(total.prompts_rejected)} at a prompt.`,
      report.bypass_calls > 0 && `${counted(report.bypass_calls, 'call')} ran in “bypassPermissions” mode.`,
    ),
    ...table(['Class', 'Blocked', 'Rate'], rows),
  ];
}

export function failures(report: Report): Block[] {
  const ran = RATE_SAMPLES.failure_rate(report.total);
  const rows = topClasses(report, ({ failed }) => failed).map(({ row, ...head }) => ({
    ...head,
    note: causesOf(report.errors, row, ({ error_class }) =>
      error_class === null ? 'of no known kind' : quoted(error_class),
    ),
    cells: [...cells(formatCount(row.failed)), rateCell(row, 'failure_rate')],
  }));
  const summary = `${formatCount(report.total.failed)} of the ${counted(ran, 'call')} that ran failed.`;
  return [text(ran === 0 ? 'No call is known to have run.' : summary), ...table(['Class', 'Failed', 'Rate'], rows)];
}

export function unclassed(report: Report): Block[] {
  const item = (name: 'other' | 'unparsed' | 'unknown', note: string) => {
    const share = report.classes.find((row) => row.bash_command_class === name)?.previous?.share;
    const isKnown = report.total.previous?.calls && (share !== undefined || report.classes_left_out === 0);
    const before = isKnown ? `, against ${formatRate(share ?? 0)} before` : '';
    return { text: `${quoted(name)} is ${formatRate(report[`${name}_share`])} of calls${before}.`, note };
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
