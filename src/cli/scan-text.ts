import type { Static } from 'typebox';
import type { Advice } from '../insights/advice/advice.ts';
import type { Failures } from '../insights/failures/failures.ts';
import type { Risks } from '../insights/risks.ts';
import { counted, formatCost, formatCount, formatDuration, formatRate, UNKNOWN } from '../insights/rows/in-words.ts';
import type { Stats } from '../insights/stats.ts';
import type { usage } from '../insights/usage.ts';
import { BASH } from '../shell/shell-tools.ts';
import { bar, cut, printable, sections } from './terminal.ts';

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

/** One screen. `again` is the command that gave it, with its range and filters. */
export function scanText(scan: Scan, again: string): string {
  if (scan.total.calls === 0) return `No call in ${counted(scan.transcripts, 'transcript')} matches.`;
  const paragraphs = [
    [timeLost(scan), classes(scan), next('Every call', `${again} --open`)],
    failed(scan),
    rules(scan, again),
    [risks(scan), cost(scan)],
  ];
  return paragraphs
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

const next = (what: string, command: string) => `→ ${what}: ${command}`;
const kept = (command: string) => `toolscope import && toolscope ${command}`;

function timeLost({ total, transcripts }: Scan): string {
  const { calls, prompts, prompt_unknown, prompt_wait_ms, lost_ms, away_prompts } = total;
  const untimed = prompts - prompt_wait_ms.count;
  const base = `${counted(calls, 'call')} in ${counted(transcripts, 'transcript')}`;
  const atLeast = untimed + prompt_unknown > 0 ? 'at least ' : '';
  const lost = lost_ms ? `You lost ${atLeast}${formatDuration(lost_ms)} at` : `You answered ${atLeast}`.trimEnd();
  const sentences = [
    prompts === 0 && prompt_unknown > 0 ? `${base}.` : `${lost} ${counted(prompts, 'prompt')}, of ${base}.`,
    away_prompts && `${counted(away_prompts, 'prompt')} stood open, and count only until you were away.`,
    untimed > 0 && `The wait of ${counted(untimed, 'prompt')} is not in the transcripts.`,
    prompt_unknown > 0 && `For ${counted(prompt_unknown, 'call')} they do not say whether you were asked.`,
    atLeast && '`toolscope setup` measures every wait from now on.',
  ].filter(Boolean);
  return `${[sentences[0], sentences.slice(1).join(' ')].filter(Boolean).join('\n')}\n`;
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
      formatRate(row.prompt_rate),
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

function failed({ failures: { rows, total } }: Scan): string[] {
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
  return [table, printable(remedy ?? ''), next(`All ${counted(total.calls, 'failure')}`, kept('failures'))];
}

function rules({ advice: { rows, removed, thresholds }, total }: Scan, again: string): string[] {
  if (total.prompts === 0) return [];
  if (rows.length === 0)
    return [
      `No rule yet: one needs ${counted(thresholds.min_prompts, 'approval')} of the same safe call, and no refusal.`,
    ];
  const table = sections({
    titles: ['rule that would help', '>prompts', '>time lost', 'evidence'],
    rows: rows
      .slice(0, MOST.rules)
      .map(({ rule, prompts, lost_ms, approvals }) => [
        cut(rule, 48),
        formatCount(prompts),
        formatDuration(lost_ms),
        `${counted(approvals, 'approval')}, no refusal`,
      ]),
  });
  const saving = `${counted(removed.prompts, 'prompt')} and ${formatDuration(removed.lost_ms)}`;
  return [table, next(`Review ${counted(rows.length, 'rule')}, for up to ${saving}`, `${again} --apply`)];
}

function risks({ risks: { rows, total } }: Scan): string {
  if (total.calls === 0) return '';
  const commonest = rows.slice(0, 2).map(({ risk }) => risk);
  const unasked = `${formatCount(total.ran_unasked)} known to have run unasked`;
  return `${counted(total.calls, 'risky call')} (${commonest.join(', ')}), ${unasked} → ${kept('risks')}`;
}

function cost({ usage }: Scan): string {
  const total = usage?.total;
  if (!total?.requests) return '';
  const known = `${total.cost_unknown > 0 ? 'at least ' : ''}${formatCost(total.cost_usd)}`;
  return `${counted(total.requests, 'request')}, ${total.cost_usd === null ? 'cost unknown' : known} → ${kept('usage')}`;
}
