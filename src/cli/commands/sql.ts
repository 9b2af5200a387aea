import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Option } from 'commander';
import { readText } from '../../config/read-config-file.ts';
import { packageFile } from '../../runtime/package-files.ts';
import { invalid } from '../../runtime/problem.ts';
import { command, formatOption, STORE_OPTIONS } from '../command.ts';
import { type Column, table } from '../terminal.ts';

const MOST_ROWS = 1_000_000;

/** The questions that come with toolscope are found from any folder. */
function statementIn(file: string): string {
  const shipped = join(dirname(packageFile('#package')), 'queries', basename(file));
  return readText(existsSync(file) || !existsSync(shipped) ? file : shipped);
}

export const sql = command<{ format: 'table' | 'json' | 'csv'; limit: string; file?: string }>({
  name: 'sql',
  summary: 'Run one read-only SQL statement, such as over the view tool_calls',
  options: STORE_OPTIONS,
  argument: ['[statement]', 'Such as "SELECT bash_command_class, count(*) FROM tool_calls GROUP BY 1"'],
  flags: [
    new Option('--file <file>', 'Run the statement in a file, such as queries/waits-by-class.sql'),
    formatOption('table', 'json', 'csv'),
    new Option('--limit <rows>', 'Fail rather than print more rows').default('100000', '100000'),
  ],
  async run(config, flags, [typed]) {
    if (!typed === !flags.file) throw invalid('give either a statement or --file');
    const statement = flags.file ? statementIn(flags.file) : (typed as string);
    const limit = Number(flags.limit);
    if (!Number.isInteger(limit) || limit < 1 || limit > MOST_ROWS)
      throw invalid(`--limit must be from 1 to ${MOST_ROWS}`);
    const { withReader } = await import('../../service/open-configured.ts');
    const { columns, rows } = await withReader(config, (store) => store.sql(statement, limit + 1));
    if (rows.length > limit) throw invalid(`the result has over ${limit} rows: add a LIMIT, or raise --limit`);

    const cells = rows.map((row) =>
      row.map((value) => (value instanceof Uint8Array ? Buffer.from(value).toString('hex') : value)),
    );
    if (flags.format === 'json') {
      const objects = cells.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])));
      console.log(JSON.stringify({ rows: objects }));
    } else if (flags.format === 'csv') {
      const { csvLines } = await import('../../insights/rows/csv.ts');
      process.stdout.write(csvLines([columns, ...cells]));
    } else {
      const isNumber = (index: number) => cells.some((row) => typeof row[index] === 'number');
      const titles = columns.map((title, index): Column => (isNumber(index) ? { title, align: 'right' } : { title }));
      console.log(
        table(
          titles,
          cells.map((row) => row.map((value) => String(value ?? 'NULL'))),
        ),
      );
    }
  },
});
