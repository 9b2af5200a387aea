import { Option } from 'commander';
import { toldRate } from '../../insights/rows/as-told.ts';
import { formatCount, formatDuration, formatRate, UNKNOWN } from '../../insights/rows/in-words.ts';
import type { Stats } from '../../insights/stats.ts';
import { ask, askJson, type SelectionFlags, selectionFlags, selectionQuery } from '../ask.ts';
import { command, formatOption, READ_OPTIONS } from '../command.ts';
import { bar, type Column, printable, table } from '../terminal.ts';

type Flags = SelectionFlags &
  Partial<Record<'groupBy' | 'interval' | 'sort' | 'limit' | 'compare' | 'cancelled' | 'shells', string>> & {
    format: string;
  };
type Row = Stats['total'];

const BAR_CELLS = 12;

export const stats = command<Flags>({
  name: 'stats',
  summary: 'Show Bash calls by class, or calls of any tool by other dimensions',
  options: READ_OPTIONS,
  flags: [
    new Option('--group-by <dimensions>', 'Up to three, with commas; covers every tool'),
    new Option('--interval <interval>', 'hour, day, week or month'),
    ...selectionFlags(),
    new Option('--sort <columns>', 'Such as -lost_ms'),
    new Option('--limit <rows>', 'The most rows to show'),
    new Option('--compare <previous>', 'Set the period beside the one before; needs --from'),
    new Option('--cancelled <include>', 'Count cancelled prompts in the approval rate'),
    new Option('--shells <all>', 'Add PowerShell calls to the classes'),
    formatOption('table', 'json', 'csv'),
  ],
  async run(config, { groupBy, interval, sort, limit, compare, cancelled, shells, format, ...selection }) {
    const path = groupBy ? '/stats' : '/bash/classes';
    const query = {
      ...selectionQuery(selection),
      group_by: groupBy,
      interval,
      sort,
      limit,
      compare,
      cancelled,
      shells,
    };
    if (format !== 'table') return console.log((await ask(config, path, { ...query, format })).trimEnd());
    const answer = await askJson<Stats>(config, path, query);
    console.log(
      answer.rows.length > 0 ? statsTable(answer) : 'No calls match. `toolscope doctor` says why figures are missing.',
    );
    for (const warning of answer.warnings) console.error(printable(warning));
  },
});

function statsTable({ rows, total, is_comparable }: Stats): string {
  const keys = Object.keys(rows[0] ?? {}).filter((key) => !(key in total || /^(others|is_comparable)$/.test(key)));
  const longest = rows.reduce((most, row) => Math.max(most, row.lost_ms ?? 0), 0);
  const lost = (row: Row) => formatDuration(row.lost_ms);
  const figures: [string, (row: Row) => string][] = [
    ['calls', (row) => formatCount(row.calls)],
    ['prompted', (row) => formatRate(toldRate(row.prompt_rate, row))],
    ['approved', (row) => formatRate(toldRate(row.approval_rate, row))],
    ['blocked', (row) => formatRate(toldRate(row.blocked_rate, row))],
    ['failed', (row) => formatRate(row.failure_rate)],
    ['p50 prompt', (row) => formatDuration(row.prompt_wait_ms.p50)],
    ['p95 prompt', (row) => formatDuration(row.prompt_wait_ms.p95)],
    ['time lost', lost],
  ];
  if (is_comparable) {
    const before = (row: Row & Pick<Stats, 'is_comparable'>, cell: (row: Row) => string) =>
      row.previous && row.is_comparable !== false ? cell(row.previous) : UNKNOWN;
    figures.splice(1, 0, ['before', (row) => before(row, ({ calls }) => formatCount(calls))]);
    figures.push(['before', (row) => before(row, lost)]);
  }
  if (total.away_prompts) figures.push(['left open', (row) => formatCount(row.away_prompts)]);
  const columns: Column[] = [
    ...keys.map((key) => ({ title: key === 'bash_command_class' ? 'class' : key })),
    ...figures.map(([title]): Column => ({ title, align: 'right' })),
    { title: '' },
  ];
  const cells = (row: Row) => figures.map(([, cell]) => cell(row));
  return table(columns, [
    ...rows.map((row) => [
      ...keys.map((key) => String(row[key] ?? UNKNOWN)),
      ...cells(row),
      bar((row.lost_ms ?? 0) / longest, BAR_CELLS),
    ]),
    [...keys.map((_, index) => (index === 0 ? 'total' : '')), ...cells(total)],
  ]);
}
