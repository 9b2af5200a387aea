import { formatCount, formatRate } from '../../insights/rows/in-words.ts';
import type { Report } from '../content/report.ts';
import { type Block, cells, type Section, table, text } from './blocks.ts';
import { blocks, classes, failures, firstSeen, unclassed, wait } from './class-sections.ts';
import { mixupSection } from './mixup-section.ts';
import { rules } from './rule-section.ts';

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

const ofBash = (title: string, blocksOf: (report: Report) => Block[]) => (report: Report) =>
  report.total.calls > 0
    ? { title, blocks: blocksOf(report).filter((block) => !('text' in block) || block.text) }
    : undefined;

export const SECTIONS: readonly ((report: Report) => Section | undefined)[] = [
  ofBash('What ran', classes),
  ofBash('Where people waited', wait),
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
