import { formatCount, formatDuration, formatRate, printable } from '../../insights/rows/in-words.ts';
import type { Report } from '../content/report.ts';
import { type Block, cells, table, text } from './blocks.ts';

export function rules({ rules, gaps }: Report): Block[] {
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
  const rows = rules.map(({ rule, prompts, wait_ms, approval_rate, notes }) => ({
    name: printable(rule),
    size: wait_ms,
    note: notes.filter((note) => !shared.includes(note)).join(' '),
    cells: cells(formatDuration(wait_ms), formatCount(prompts), formatRate(approval_rate)),
  }));
  return [
    text("What each allow rule would have saved on top of those above it, replayed on the period's commands."),
    ...table(['Rule', 'Wait', 'Prompts', 'Approved'], rows),
    text(shared.length > 0 && 'For each of them:', ...shared),
  ];
}
