import type { Outcome } from '../../insights/advice/outcome.ts';
import { counted, formatCount, formatDuration, UNKNOWN } from '../../insights/rows/in-words.ts';
import { cut, sections } from '../terminal.ts';

export function outcomeText({ adopted, before, predicted, after, still_prompted, rows }: Outcome): string {
  const rates = (
    name: string,
    { prompts_per_100_calls, lost_ms_per_100_calls }: Outcome['predicted'],
    calls?: number,
  ) => [
    name,
    prompts_per_100_calls?.toFixed(1) ?? UNKNOWN,
    formatDuration(lost_ms_per_100_calls),
    calls === undefined ? '' : formatCount(calls),
  ];
  const verdict =
    still_prompted.prompts > 0
      ? `${counted(still_prompted.prompts, 'prompt')} since then should not have come, and lost ${formatDuration(still_prompted.lost_ms)}. The settings have not arrived there, or an ask rule or a hook overrides them.`
      : after.calls > 0 && 'Nobody is known to have had a prompt since then that the settings should have ended.';
  return [
    `Settings adopted ${adopted.slice(0, 16).replace('T', ' ')}`,
    sections({
      titles: ['per 100 calls', '>prompts', '>lost', '>calls'],
      rows: [
        rates('before', before, before.calls),
        rates('predicted, at best', predicted),
        rates('after', after, after.calls),
      ],
    }),
    verdict,
    sections({
      titles: ['still prompted', 'team', '>prompts', '>lost', 'last (UTC)', 'such as'],
      rows: rows.map((row) => [
        row.user ?? UNKNOWN,
        row.team ?? UNKNOWN,
        formatCount(row.prompts),
        formatDuration(row.lost_ms),
        row.last.slice(0, 16).replace('T', ' '),
        cut(row.examples[0] ?? '', 40),
      ]),
    }),
  ]
    .filter(Boolean)
    .join('\n\n');
}
