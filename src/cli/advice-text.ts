import type { Advice } from '../insights/advice/advice.ts';
import { counted, formatCount, formatDuration, formatRate, UNKNOWN } from '../insights/rows/in-words.ts';
import { cut, printable, type Section, sections } from './terminal.ts';

const MOST_ASIDE = 8;

/** Advice for a terminal: the rules first, then what was left out and why. */
export function adviceText(advice: Advice): string {
  const { rows, removed, total, command_text } = advice;
  if (total.calls === 0) return 'No Bash calls match. `toolscope doctor` says why figures are missing.';
  const headline =
    rows.length > 0
      ? `${counted(rows.length, 'rule')} would have ended ${formatCount(removed.prompts)} of ${counted(total.prompts, 'prompt')}, ` +
        `and ${formatDuration(removed.wait_ms)} of waiting (${formatRate(removed.wait_share)}).`
      : `No rule is proposed for ${counted(total.prompts, 'prompt')}, of which ${formatRate(command_text.prompt_share)} have command text.`;
  const paragraphs = [
    headline,
    sections(proposed(advice)),
    ...rows.map(details),
    rows.length > 0 &&
      'In auto mode, each of these rules skips the classifier. `--format settings` prints them as JSON, with the ask rules that they need.',
    sections(...setAside(advice), ...(rows.length > 0 ? [] : rankings(advice))),
    command_text.next_step && printable(command_text.next_step),
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function proposed({ rows }: Advice): Section {
  return {
    titles: ['allow', '>prompts', '>waited', '>people', '>repositories', '>rejected', 'belongs in', ''],
    rows: rows.map((row) => [
      row.rule,
      formatCount(row.prompts),
      formatDuration(row.wait_ms),
      formatCount(row.people || null),
      formatCount(row.repositories || null),
      formatCount(row.rejections),
      row.scope ?? UNKNOWN,
      [
        row.runs_repository_code && 'runs repository code',
        row.fences.length > 0 && `needs ${counted(row.fences.length, 'ask rule')}`,
      ]
        .filter(Boolean)
        .join('; '),
    ]),
  };
}

/** Nothing for an exact rule that was never refused: its row says all. */
function details({ rule, examples, refused_examples }: Advice['rows'][number]): string {
  const lines = [
    ...(rule.endsWith(' *)') ? examples.slice(0, 2).map((command) => `approved  ${cut(command)}`) : []),
    ...refused_examples.map(
      ({ command, refused_by, time }) => `refused   ${cut(command)}  (${refused_by}, ${time.slice(0, 10)})`,
    ),
  ];
  return lines.length > 0 ? [rule, ...lines.map((line) => `  ${line}`)].map(printable).join('\n') : '';
}

function setAside({ withheld, unproven, deny_candidates, out_of_reach }: Advice): Section[] {
  const unproposed = (title: string, rows: Advice['withheld']): Section => ({
    titles: [title, '>prompts', '>waited', '>rejected', 'why'],
    rows: rows
      .slice(0, MOST_ASIDE)
      .map((row) => [
        cut(row.rule),
        formatCount(row.prompts),
        formatDuration(row.wait_ms),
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
      titles: ['no allow rule would help', '>prompts', '>waited', 'such as'],
      rows: out_of_reach.map((row) => [
        row.explanation,
        formatCount(row.prompts),
        formatDuration(row.wait_ms),
        cut(row.examples[0] ?? '', 40),
      ]),
    },
  ];
}

function rankings({ classes, programs }: Advice): Section[] {
  type Row = Advice['total'] & { bash_command_class?: string | null; bash_argv0?: string | null };
  const nameOf = (row: Row) => row.bash_command_class ?? row.bash_argv0 ?? UNKNOWN;
  const byWait = (title: string, rows: Row[]): Section => ({
    titles: [title, '>prompts', '>waited', '>approved'],
    rows: rows.map((row) => [
      nameOf(row),
      formatCount(row.prompts),
      formatDuration(row.prompt_wait_ms.count ? row.prompt_wait_ms.total : null),
      formatRate(row.approval_rate),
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
