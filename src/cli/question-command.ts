import { Option } from 'commander';
import { ask, askJson, type SelectionFlags, selectionFlags, selectionQuery, wordsFor } from './ask.ts';
import { command, formatOption, READ_OPTIONS } from './command.ts';
import { printable } from './terminal.ts';

interface QuestionCommand<Answer> {
  /** Also the route's. */
  readonly name: string;
  readonly summary: string;
  /** Each is a parameter of the route. */
  readonly flags?: readonly Option[];
  /** How many rows a table has, unless `--limit` says. */
  readonly rows?: number;
  /** `same` are the words by which another command asks about the same calls. */
  text(answer: Answer, same: readonly string[]): string;
}

/** A command that shows one route's answer: as text, or as JSON or CSV. */
export function questionCommand<Answer extends { rows: unknown[]; warnings: string[] }>({
  name,
  summary,
  flags = [],
  rows,
  text,
}: QuestionCommand<Answer>) {
  const own = [
    ...flags,
    new Option('--sort <columns>', 'A leading - puts the largest first'),
    new Option('--limit <rows>', 'The most rows to show'),
  ];
  return command<SelectionFlags & { format: string }>({
    name,
    summary,
    options: READ_OPTIONS,
    flags: [...selectionFlags(), ...own, formatOption('table', 'json', 'csv')],
    async run(config, { format, ...given }) {
      const parameters = own.map((flag) => [flag.name().replaceAll('-', '_'), given[flag.attributeName() as never]]);
      const query = { ...selectionQuery(given), ...Object.fromEntries(parameters) };
      if (format !== 'table') return console.log((await ask(config, `/${name}`, { ...query, format })).trimEnd());
      const answer = await askJson<Answer>(config, `/${name}`, { ...query, limit: query.limit ?? rows?.toString() });
      console.log(text(answer, wordsFor(given, ['url', 'db', 'config'])));
      if (!query.limit && answer.rows.length === rows)
        console.error(`These are the first ${rows} rows; --limit shows more.`);
      for (const warning of answer.warnings) console.error(printable(warning));
    },
  });
}
