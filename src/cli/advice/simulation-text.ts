import type { Replay } from '../../insights/advice/replay.ts';
import type { Simulation } from '../../insights/advice/simulate.ts';
import { counted, formatCount, formatDuration, UNKNOWN } from '../../insights/rows/in-words.ts';
import { cut, type Section, sections } from '../terminal.ts';
import { savingText } from './advice-text.ts';

const MOST_CAUSES = 10;

export function simulationText(simulation: Simulation, isMerged: boolean): string {
  if (simulation.results) {
    const rows = simulation.results.map(({ outcome, command, explanation, rules }) => [
      outcome,
      cut(command),
      [explanation, rules.join(', ')].filter(Boolean).join(': '),
    ]);
    return sections({ titles: ['outcome', 'command', 'why'], rows });
  }
  const { all_tools: total, removed, added, newly_blocked, unjudged, refused_would_run, rows } = simulation as Replay;
  const causes = (title: string, { causes }: Pick<Replay['added'], 'causes'>): Section => ({
    titles: [title, '>calls', 'such as'],
    rows: causes
      .slice(0, MOST_CAUSES)
      .map((cause) => [
        cut(cause.rule ?? cause.explanation, 90),
        formatCount(cause.calls),
        cut(cause.examples[0] ?? '', 50),
      ]),
  });
  const summary = [
    `Of ${counted(total.calls, 'call')} and ${counted(total.prompts, 'prompt')}, with these settings ${isMerged ? 'added to' : 'in place of'} those in force:`,
    `  ${removed.is_upper_bound ? 'up to ' : ''}${counted(removed.prompts, 'prompt')} removed, saving ${savingText(removed)}`,
    `  ${counted(added.prompts, 'prompt')} added${added.prompts > 0 && added.estimated_lost_ms !== null ? `, losing about ${formatDuration(added.estimated_lost_ms)}` : ''}`,
    `  ${counted(newly_blocked.calls, 'call')} newly blocked`,
    `  ${counted(refused_would_run.calls, 'refused call')} would now run${refused_would_run.perhaps > 0 ? `, and perhaps ${formatCount(refused_would_run.perhaps)} more` : ''}`,
    ...(refused_would_run.unseen > 0
      ? [`  ${counted(refused_would_run.unseen, 'refused call')} came with no text, and might run`]
      : []),
    ...(refused_would_run.elsewhere > 0
      ? [`  ${formatCount(refused_would_run.elsewhere)} more might run for the people whom the filters leave out`]
      : []),
    `  ${counted(unjudged.calls, 'call')} could not be judged`,
  ];
  const refused: Section = {
    titles: ['would now run', 'refused by', 'when (UTC)', 'user', 'under'],
    rows: rows.map((row) => [
      cut(row.command ?? `${row.tool_name} ${row.subject ?? ''}`.trim()) + (row.certain ? '' : ' (perhaps)'),
      row.refused_by,
      row.time.slice(0, 16).replace('T', ' '),
      row.user ?? UNKNOWN,
      row.rules.join(', ') || 'the read-only set',
    ]),
  };
  const tables = sections(
    causes('prompts removed by', removed),
    causes('prompts added by', added),
    causes('newly blocked by', newly_blocked),
    causes('not judged', unjudged),
    refused,
  );
  const isPartial = added.causes.some(({ reason }) => reason === 'no_rule');
  const hint = isPartial && 'Other rules allowed some of these calls. If those rules stay, add --merge.';
  return [summary.join('\n'), tables, hint].filter(Boolean).join('\n\n');
}
