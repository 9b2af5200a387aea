import { Option } from 'commander';
import type { Static } from 'typebox';
import { formatCost, formatCount, UNKNOWN } from '../../insights/rows/in-words.ts';
import type { usage as route } from '../../insights/usage.ts';
import { questionCommand } from '../question-command.ts';
import { sections } from '../terminal.ts';

type Usage = Static<typeof route.answer>;

export const usage = questionCommand<Usage>({
  name: 'usage',
  summary: 'Show requests, tokens and cost',
  flags: [
    new Option('--group-by <dimensions>', 'Up to three, with commas').default('model'),
    new Option('--interval <interval>', 'hour, day, week or month'),
  ],
  text({ rows, total }) {
    if (rows.length === 0) return 'No requests match. `toolscope doctor` says why figures are missing.';
    const keys = Object.keys(rows[0] ?? {}).filter((key) => !(key in total));
    const cells = (row: Usage['total']) => [
      ...[row.requests, row.input_tokens, row.output_tokens, row.cache_read_tokens, row.cache_creation_tokens].map(
        formatCount,
      ),
      formatCost(row.cost_usd),
    ];
    return sections({
      titles: [...keys, '>requests', '>input', '>output', '>cache read', '>cache write', '>cost'],
      rows: [
        ...rows.map((row) => [...keys.map((key) => String(row[key] ?? UNKNOWN)), ...cells(row)]),
        [...keys.map((_, index) => (index === 0 ? 'total' : '')), ...cells(total)],
      ],
    });
  },
});
