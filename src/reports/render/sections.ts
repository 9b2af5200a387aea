import { formatCount, formatDuration, formatRate, printable } from '../../insights/rows/in-words.ts';
import type { Report } from '../content/report.ts';
import { type Block, cells, type Section, table, text } from './blocks.ts';
import { blocks, classes, failures, firstSeen, unclassed } from './class-sections.ts';
import { mixupSection } from './mixup-section.ts';
import { hooks, teams, timeAtPrompts, versions } from './time-sections.ts';

function rules({ rules, gaps }: Report): Block[] {
  if (rules === null) return [text('Rules are made from commands, which this token may not read.')];
  if (rules.length === 0) {
    const lacksText = gaps.some(({ code }) => code === 'no_command_text');
    return [
      text(
        lacksText ? 'Rules can be named only where clients send command text.' : 'The evidence supports no new rule.',
      ),
    ];
  }
  const shared = (rules[0]?.notes ?? []).filter(
    (note) => rules.length > 1 && rules.every(({ notes }) => notes.includes(note)),
  );
  const rows = rules.map(({ rule, prompts, lost_ms, approval_rate, notes }) => ({
    name: printable(rule),
    size: lost_ms,
    note: notes.filter((note) => !shared.includes(note)).join(' '),
    cells: cells(formatDuration(lost_ms), formatCount(prompts), formatRate(approval_rate)),
  }));
  return [
    text("The most that each allow rule would have saved on top of those above it, replayed on the period's calls."),
    ...table(['Rule', 'Saves', 'Prompts', 'Approved'], rows),
    text(shared.length > 0 && 'For each of them:', ...shared),
  ];
}

function subagents({ agents }: Report): Block[] {
  if (!agents.some(({ agent }) => agent === 'subagent'))
    return [text('No Bash call is known to come from a subagent.')];
  const rows = agents.map((row) => ({
    name: row.agent ?? 'unknown',
    size: row.calls,
    cells: cells(formatCount(row.calls), formatRate(row.prompt_rate), formatRate(row.failure_rate)),
  }));
  return table(['Agent', 'Calls', 'Prompted', 'Failed'], rows);
}

/** A section with nothing in it is left out. */
const section = (title: string, blocksOf: (report: Report) => Block[]) => (report: Report) => {
  const shown = blocksOf(report).filter((block) => !('text' in block) || block.text);
  return shown.length > 0 ? { title, blocks: shown } : undefined;
};
const ofBash = (title: string, blocksOf: (report: Report) => Block[]) =>
  section(title, (report) => (report.total.calls > 0 ? blocksOf(report) : []));

export const SECTIONS: readonly ((report: Report) => Section | undefined)[] = [
  section('Where time was lost', timeAtPrompts),
  section('Teams', teams),
  section('Hooks', hooks),
  section('Client versions', versions),
  ofBash('What ran', classes),
  ofBash('What was blocked', blocks),
  ofBash('What failed', failures),
  ofBash('Calls without a telling class', unclassed),
  ofBash('Classes seen for the first time', firstSeen),
  ofBash('Subagents', subagents),
  ofBash('Rules to add', rules),
  mixupSection,
  ({ gaps }) => ({
    title: 'Gaps in the data',
    blocks: [
      gaps.length > 0
        ? { kind: 'list', items: gaps.map(({ message, fix }) => ({ text: message, note: fix })) }
        : text('None found.'),
    ],
  }),
];
