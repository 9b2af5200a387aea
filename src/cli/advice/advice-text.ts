import type { Advice } from '../../insights/advice/advice.ts';
import { toldRate } from '../../insights/rows/as-told.ts';
import { counted, formatCount, formatDuration, formatRate, UNKNOWN } from '../../insights/rows/in-words.ts';
import { cut, printable, type Section, sections } from '../terminal.ts';

const MOST_ASIDE = 8;

export const isThin = ({ rejection_rate_bound }: Advice['rows'][number]): boolean => rejection_rate_bound > 0.1;

/** Such as "up to 3.2 h lost: 61% of the time lost at Bash prompts, and 48% of that at all prompts". */
export function savingText({
  lost_ms,
  lost_share,
  all_tools_lost_share: ofAll,
  is_upper_bound,
}: Advice['removed']): string {
  const base = ofAll === lost_share ? '' : ` at all prompts, and ${formatRate(lost_share)} at Bash prompts`;
  const share = ofAll === null ? '' : ` (${formatRate(ofAll)} of the time lost${base})`;
  return `${is_upper_bound ? 'up to ' : ''}${formatDuration(lost_ms)}${share}`;
}

/** Advice for a terminal: the rules first, then what was left out and why. */
export function adviceText(advice: Advice, isBrief = false): string {
  const { rows, removed, total, all_tools, command_text } = advice;
  if (all_tools.calls === 0) return 'No calls match. `toolscope doctor` says why figures are missing.';
  const upTo = removed.is_upper_bound ? 'up to ' : '';
  const headline =
    rows.length > 0
      ? `${counted(rows.length, 'rule')} would have ended ${upTo}${formatCount(removed.prompts)} of ${counted(all_tools.prompts, 'prompt')}, and saved ${savingText(removed)}.`
      : all_tools.prompts === 0
        ? 'Nobody was prompted, so there is no prompt to end.'
        : `No rule is proposed for ${counted(all_tools.prompts, 'prompt')}.${total.prompts > 0 ? ` Of those for Bash, ${formatRate(command_text.prompt_share)} have command text.` : ''}`;
  const mayBeOne = rows.length === 0 && all_tools.prompts > 0 && !advice.thresholds.personal;
  const rules = [
    mayBeOne ? `${headline}\nIf these are one person's calls, --personal asks for less evidence.` : headline,
    sections(proposed(advice)),
    ...rows.map(details),
    exposures(advice),
  ];
  if (isBrief) return rules.filter(Boolean).join('\n\n');
  const paragraphs = [
    ...rules,
    rows.length > 0 &&
      [
        'In auto mode, each of these rules skips the classifier.',
        removed.is_upper_bound &&
          'An ask rule or a hook may keep some of the prompts; --settings names the rules in force.',
        '`--apply` adds them to your settings with the ask rules that they need, and `--format settings` prints both.',
      ]
        .filter(Boolean)
        .join('\n'),
    unattendedText(advice),
    sections(...setAside(advice), ...(rows.length > 0 ? [] : rankings(advice))),
    command_text.next_step && printable(command_text.next_step),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function proposed({ rows, thresholds: { personal } }: Advice): Section {
  const hasScopes = rows.some(({ scope }) => scope);
  return {
    titles: [
      '>',
      'allow',
      '>prompts',
      '>lost',
      ...(personal ? ['>approved'] : ['>people', '>repositories', '>rejected']),
      ...(hasScopes ? ['belongs in'] : []),
      '',
    ],
    rows: rows.map((row, at) => [
      `${at + 1}`,
      row.rule,
      formatCount(row.prompts),
      formatDuration(row.lost_ms),
      ...(personal ? [row.approvals] : [row.people || null, row.repositories || null, row.rejections]).map(formatCount),
      ...(hasScopes ? [row.scope ?? UNKNOWN] : []),
      [
        personal && isThin(row) && `thin evidence: up to ${formatRate(row.rejection_rate_bound)} could be unwanted`,
        row.runs_repository_code && 'runs repository code',
        row.fences.length > 0 && `needs ${counted(row.fences.length, 'ask rule')}`,
      ]
        .filter(Boolean)
        .join('; '),
    ]),
  };
}

/** Nothing for an exact command that was never refused: its row says all. */
function details({ rule, examples, refused_examples, added_prompts }: Advice['rows'][number]): string {
  const lines = [
    ...(rule.endsWith(' *)') ? examples.slice(0, 1).map((command) => `approved  ${cut(command)}`) : []),
    ...refused_examples.map(
      ({ command, refused_by, time }) => `refused   ${cut(command)}  (${refused_by}, ${time.slice(0, 10)})`,
    ),
    ...(added_prompts > 0 ? [`adds      ${counted(added_prompts, 'prompt')}, through its ask rules`] : []),
  ];
  return lines.length > 0 ? [rule, ...lines.map((line) => `  ${line}`)].map(printable).join('\n') : '';
}

/** What the rules for other tools let Claude do, each sentence once. */
function exposures({ rows }: Advice): string {
  const others = rows.filter(({ rule }) => !rule.startsWith('Bash('));
  return [...new Set(others.map(({ exposes }) => exposes))]
    .map((sentence) => {
      const rules = others.filter(({ exposes }) => exposes === sentence).map(({ rule }) => rule);
      return `${printable(rules.join(', '))}\n  ${sentence}`;
    })
    .join('\n');
}

function unattendedText({ unattended: { blocked, unblocked, rows } }: Advice): string {
  if (blocked === 0) return '';
  const remedy =
    unblocked > 0 ? ` Rules that people's answers support would let up to ${formatCount(unblocked)} run.` : '';
  const table = sections({
    titles: ['unattended runs need', '>refused', '>approved by people', ''],
    rows: rows
      .slice(0, MOST_ASIDE)
      .map((row) => [
        cut(row.rule),
        formatCount(row.blocked),
        formatCount(row.approvals),
        row.explanation
          ? `not proposed: ${row.explanation}`
          : `proposed${row.fences.length > 0 ? `, with ${counted(row.fences.length, 'ask rule')}` : ''}`,
      ]),
  });
  const next = unblocked > 0 && '`--format unattended` prints all that are proposed, as settings.';
  return [`Runs with nobody to ask were refused ${counted(blocked, 'call')}.${remedy}`, table, next]
    .filter(Boolean)
    .join('\n');
}

function setAside({ withheld, unproven, deny_candidates, out_of_reach }: Advice): Section[] {
  const unproposed = (title: string, rows: Advice['withheld']): Section => ({
    titles: [title, '>prompts', '>lost', '>rejected', 'why'],
    rows: rows
      .slice(0, MOST_ASIDE)
      .map((row) => [
        cut(row.rule),
        formatCount(row.prompts),
        formatDuration(row.lost_ms),
        formatCount(row.rejections),
        row.explanation,
      ]),
  });
  return [
    unproposed('never proposed', withheld),
    unproposed('not proved', unproven),
    {
      titles: ['consider denying', '>refused', '>ran', '>people'],
      rows: deny_candidates
        .slice(0, MOST_ASIDE)
        .map((row) => [
          cut(row.rule),
          formatCount(row.refusals),
          formatCount(row.ran),
          formatCount(row.people || null),
        ]),
    },
    {
      titles: ['no allow rule would help', '>prompts', '>lost', 'such as'],
      rows: out_of_reach.map((row) => [
        row.explanation,
        formatCount(row.prompts),
        formatDuration(row.lost_ms),
        cut(row.examples[0] ?? '', 40),
      ]),
    },
  ];
}

function rankings({ classes, programs }: Advice): Section[] {
  type Row = Advice['total'] & { bash_command_class?: string | null; bash_argv0?: string | null };
  const nameOf = (row: Row) => row.bash_command_class ?? row.bash_argv0 ?? UNKNOWN;
  const byWait = (title: string, rows: Row[]): Section => ({
    titles: [title, '>prompts', '>lost', '>approved'],
    rows: rows.map((row) => [
      nameOf(row),
      formatCount(row.prompts),
      formatDuration(row.lost_ms),
      formatRate(toldRate(row.approval_rate, row)),
    ]),
  });
  const byBlocks = (title: string, rows: Row[]): Section => ({
    titles: [title, '>blocked', '>calls'],
    rows: rows.map((row) => [nameOf(row), formatCount(row.blocked), formatCount(row.calls)]),
  });
  return [
    byWait('class', classes.by_wait),
    byWait('program', programs.by_wait),
    byBlocks('class', classes.by_blocks),
    byBlocks('program', programs.by_blocks),
  ];
}
