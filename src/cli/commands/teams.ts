import { Option } from 'commander';
import { toldCount } from '../../insights/rows/as-told.ts';
import { formatChange, formatCount, formatDuration, UNKNOWN } from '../../insights/rows/in-words.ts';
import type { Teams } from '../../insights/teams.ts';
import { ask, askJson, type SelectionFlags, selectionFlags, selectionQuery } from '../ask.ts';
import { command, formatOption, READ_OPTIONS } from '../command.ts';
import { printable, sections } from '../terminal.ts';

type Flags = SelectionFlags & Partial<Record<'interval' | 'sort' | 'limit', string>> & { format: string };
type Row = Teams['total'] & { is_comparable?: boolean | undefined };

export const teams = command<Flags>({
  name: 'teams',
  summary: 'Show the time that each team lost at prompts; with --from, against the period before',
  options: READ_OPTIONS,
  flags: [
    ...selectionFlags(),
    new Option('--interval <interval>', 'hour, day, week or month, in place of the period before'),
    new Option('--sort <columns>', 'Such as -lost_ms_per_person'),
    new Option('--limit <rows>', 'The most rows to show'),
    formatOption('table', 'json', 'csv'),
  ],
  async run(config, { interval, sort, limit, format, ...selection }) {
    const compare = selection.from && !interval ? 'previous' : undefined;
    const query = { ...selectionQuery(selection), interval, sort, limit, compare };
    if (format !== 'table') return console.log((await ask(config, '/teams', { ...query, format })).trimEnd());
    const answer = await askJson<Teams>(config, '/teams', query);
    console.log(teamsTable(answer) || 'No calls match. `toolscope doctor` says why figures are missing.');
    for (const warning of answer.warnings) console.error(printable(warning));
    if (answer.rows.length > 0 && answer.rows.every(({ team }) => team === null)) {
      console.error('No call has a team. Give `serve` a --roster, or set team.id in OTEL_RESOURCE_ATTRIBUTES.');
    }
  },
});

function teamsTable({ rows, total, is_comparable }: Teams): string {
  if (rows.length === 0) return '';
  const before = (row: Row) => (row.is_comparable === false ? null : (row.previous?.lost_ms_per_person ?? null));
  const figures: [string, (row: Row) => string][] = [
    ['people', (row) => formatCount(row.people)],
    ['calls', (row) => formatCount(row.calls)],
    ['prompts', (row) => formatCount(toldCount(row.prompts, row))],
    ['time lost', (row) => formatDuration(row.lost_ms)],
    ['per person', (row) => formatDuration(row.lost_ms_per_person)],
  ];
  if (is_comparable) {
    figures.push(['before', (row) => formatDuration(before(row))]);
    figures.push(['change', (row) => formatChange(row.lost_ms_per_person, before(row))]);
  }
  if (total.away_prompts) figures.push(['left open', (row) => formatCount(row.away_prompts)]);
  const keys = rows[0]?.time ? ['time', 'team'] : ['team'];
  const cells = (row: Row) => figures.map(([, cell]) => cell(row));
  return sections({
    titles: [...keys, ...figures.map(([title]) => `>${title}`)],
    rows: [
      ...rows.map((row) => [...keys.map((key) => String(row[key] ?? UNKNOWN)), ...cells(row)]),
      [...keys.map((_, index) => (index === 0 ? 'total' : '')), ...cells(total)],
    ],
  });
}
