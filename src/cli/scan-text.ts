import type { Static } from 'typebox';
import type { Advice } from '../insights/advice/advice.ts';
import type { Failures } from '../insights/failures/failures.ts';
import type { Risks } from '../insights/risks.ts';
import { toldRate } from '../insights/rows/as-told.ts';
import { counted, formatCost, formatCount, formatDuration, formatRate, UNKNOWN } from '../insights/rows/in-words.ts';
import type { Stats } from '../insights/stats.ts';
import type { usage } from '../insights/usage.ts';
import { BASH } from '../shell/shell-tools.ts';
import { isThin } from './advice/advice-text.ts';
import { bar, commandOf, cut, printable, sections } from './terminal.ts';

/** The answers of the routes, which is also what `scan --json` prints. */
export interface Scan extends Pick<Stats, 'total' | 'rows'> {
  readonly transcripts: number;
  readonly failures: Failures;
  readonly risks: Risks;
  /** Null under a filter that requests do not have. */
  readonly usage: Static<typeof usage.answer> | null;
  readonly advice: Advice;
}

const MOST = { classes: 8, failures: 3, rules: 5 };
const BAR_CELLS = 12;

/** The files of a scan and its range and filters, as words of a command. */
export interface Given {
  readonly paths: readonly string[];
  readonly selection: readonly string[];
  /** Those that only `scan` takes. */
  readonly flags: readonly string[];
}

/** One screen. Each part ends in the command that tells more of the same calls. */
export function scanText(scan: Scan, { paths, selection, flags }: Given): string {
  if (scan.total.calls === 0) return `No call in ${counted(scan.transcripts, 'transcript')} matches.`;
  const again = (flag: string) => commandOf('scan', ...paths, ...selection, ...flags, flag);
  const kept = (name: string) => `${commandOf('import', ...paths)} && ${commandOf(name, ...selection)}`;
  const paragraphs = [
    timeLost(scan),
    [classes(scan), next('Every call', again('--open'))],
    failed(scan, kept('failures')),
    rules(scan, again('--apply')),
    risks(scan, kept('risks')),
    cost(scan, kept('usage')),
  ];
  return paragraphs
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

const next = (what: string, command: string) => `→ ${what}: ${command}`;

function timeLost({ total, transcripts }: Scan): (string | false)[] {
  const { calls, prompts, prompt_unknown, prompt_wait_ms, lost_ms, away_prompts } = total;
  const untimed = prompts - prompt_wait_ms.count;
  const isPartial = untimed + prompt_unknown > 0;
  const base = `${counted(calls, 'call')} in ${counted(transcripts, 'transcript')}`;
  const lost = lost_ms ? `You lost ${isPartial ? 'at least ' : ''}${formatDuration(lost_ms)} at` : 'You answered';
  const unprompted = isPartial ? `${base}. The time lost is unknown.` : `No prompt held you up, in ${base}.`;
  return [
    prompts > 0 ? `${lost} ${counted(prompts, 'prompt')}, of ${base}.` : unprompted,
    !!away_prompts && `${counted(away_prompts, 'prompt')} stood open for long. Your time away is not counted.`,
    untimed > 0 && `The wait of ${counted(untimed, 'prompt')} is unknown.`,
    prompt_unknown > 0 && `Whether you were asked is unknown for ${counted(prompt_unknown, 'call')}.`,
    isPartial && next('Measure every wait from now on', 'toolscope setup'),
  ];
}

function classes({ rows }: Scan): string {
  const shown = rows
    .toSorted((a, b) => (b.lost_ms ?? 0) - (a.lost_ms ?? 0) || b.calls - a.calls)
    .slice(0, MOST.classes);
  return sections({
    titles: ['class or tool', '>calls', '>prompted', '>failed', '>time lost', ''],
    rows: shown.map((row) => [
      cut(nameOf(row), 32),
      formatCount(row.calls),
      formatRate(toldRate(row.prompt_rate, row)),
      formatRate(row.failure_rate),
      formatDuration(row.lost_ms),
      bar((row.lost_ms ?? 0) / (shown[0]?.lost_ms ?? 0), BAR_CELLS),
    ]),
  });
}

function nameOf({ tool_name, bash_command_class }: Scan['rows'][number]): string {
  if (tool_name === BASH) return String(bash_command_class);
  return [tool_name ?? UNKNOWN, bash_command_class].filter(Boolean).join(' ');
}

function failed({ failures: { rows, total } }: Scan, more: string): string[] {
  if (total.calls === 0) return [];
  const remedy = rows.slice(0, MOST.failures).find((row) => row.remedy)?.remedy;
  const table = sections({
    titles: ['what failed', 'why', '>calls', '>time'],
    rows: rows
      .slice(0, MOST.failures)
      .map(({ program, failure_cause, calls, execution_ms }) => [
        cut(program ?? UNKNOWN, 32),
        failure_cause ?? UNKNOWN,
        formatCount(calls),
        formatDuration(execution_ms.count > 0 ? execution_ms.total : null),
      ]),
  });
  return [table, printable(remedy ?? ''), next(`${counted(total.calls, 'failure')} in all`, more)];
}

function rules({ advice: { rows, removed, thresholds }, total }: Scan, apply: string): string[] {
  if (total.prompts === 0) return [];
  if (rows.length === 0)
    return [
      `No rule to add. One needs ${counted(thresholds.min_prompts, 'approval')} of a safe call that is not yet allowed, and no refusal.`,
    ];
  const table = sections({
    titles: ['rule that would help', '>prompts', '>time lost', 'evidence'],
    rows: rows
      .slice(0, MOST.rules)
      .map((row) => [
        cut(row.rule, 48),
        formatCount(row.prompts),
        formatDuration(row.lost_ms),
        `${isThin(row) ? 'thin: ' : ''}${counted(row.approvals, 'approval')}, ${row.rejections > 0 ? counted(row.rejections, 'refusal') : 'no refusal'}`,
      ]),
  });
  const saving =
    counted(removed.prompts, 'prompt') + (removed.lost_ms ? ` and ${formatDuration(removed.lost_ms)}` : '');
  return [table, next(`Review ${counted(rows.length, 'rule')}, for up to ${saving}`, apply)];
}

function risks({ risks: { rows, total } }: Scan, more: string): string[] {
  if (total.calls === 0) return [];
  const commonest = rows.slice(0, 2).map(({ risk }) => risk);
  const atLeast = total.prompt_unknown > 0 ? 'at least ' : '';
  const unasked = total.ran_unasked ? `, of which ${atLeast}${formatCount(total.ran_unasked)} ran unasked` : '';
  return [`${counted(total.calls, 'risky call')} (${commonest.join(', ')})${unasked}.`, next('By risk', more)];
}

function cost({ usage }: Scan, more: string): string[] {
  const total = usage?.total;
  if (!total?.requests) return [];
  const known = `${total.cost_unknown > 0 ? 'at least ' : ''}${formatCost(total.cost_usd)}`;
  const amount = total.cost_usd === null ? 'cost unknown' : known;
  return [`${counted(total.requests, 'request')}, ${amount}.`, next('By model', more)];
}
