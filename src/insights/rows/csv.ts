import { stringify } from 'csv-stringify/sync';

const OTHER_SEPARATOR = /[;\t\r\n]/;
/** What may end even a quoted cell, for a spreadsheet that splits at semicolons or tabs. */
const ENDS_QUOTES = /^\s*[;\t]|["\r\n]/;
const INNER_FORMULA = /([;\t\r\n][ "]*)([=+@-])/g;

const holds = (cells: readonly unknown[], pattern: RegExp) =>
  cells.some((cell) => typeof cell === 'string' && pattern.test(cell));

/**
 * A spreadsheet of another locale honours quotes only if they open and close the line, so a line with its separator
 * is quoted throughout. Where not even that holds, what could start a formula in the middle of a text is disarmed too.
 */
function csvLine(given: readonly unknown[]): string {
  const cells = given.map((cell) => (typeof cell === 'object' && cell !== null ? JSON.stringify(cell) : cell));
  const quoted = holds(cells, OTHER_SEPARATOR);
  const disarm = (cell: unknown) => (typeof cell === 'string' ? cell.replace(INNER_FORMULA, "$1'$2") : cell);
  // An empty last cell reads as an escaped quote, and leaves the line open.
  const mayBeSplit = quoted && (holds(cells, ENDS_QUOTES) || (cells.at(-1) ?? '') === '');
  return stringify([mayBeSplit ? cells.map(disarm) : cells], {
    escape_formulas: true,
    record_delimiter: '\r\n',
    quoted,
    quoted_empty: quoted || undefined,
    cast: { boolean: String, number: (value) => ({ value: String(value), escape_formulas: false }) },
  });
}

/** Null is an empty cell, and a text that a spreadsheet would take for a formula gets a leading quote. */
export const csvLines = (lines: (readonly unknown[])[]): string => lines.map(csvLine).join('');

/** The values in a row, under dotted names. The total of no values is unknown. */
function cellsOf(row: object, prefix = ''): [string, unknown][] {
  return Object.entries(row).flatMap(([name, value]): [string, unknown][] =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? cellsOf(value, `${prefix}${name}.`)
      : [[prefix + name, name === 'total' && 'count' in row && row.count === 0 ? null : value]],
  );
}

/** A header, and a line for each row. */
export function csvOf(rows: readonly object[], columnsIfEmpty: readonly string[] = []): string {
  const records = rows.map((row) => new Map(cellsOf(row)));
  const columns = new Set(records.length > 0 ? [] : columnsIfEmpty);
  for (const record of records) for (const column of record.keys()) columns.add(column);
  const header = [...columns];
  return csvLines([header, ...records.map((record) => header.map((column) => record.get(column)))]);
}
