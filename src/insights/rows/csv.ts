import { stringify } from 'csv-stringify/sync';

/** Null is an empty cell, and a text that a spreadsheet would take for a formula gets a leading quote. */
export const csvLines = (lines: (readonly unknown[])[]): string =>
  stringify(lines, {
    escape_formulas: true,
    record_delimiter: '\r\n',
    quoted_match: /[\r\n]/,
    cast: { boolean: String, number: (value) => ({ value: String(value), escape_formulas: false }) },
  });

/** The values in a row, under dotted names. */
function cellsOf(row: object, prefix = ''): [string, unknown][] {
  return Object.entries(row).flatMap(([name, value]): [string, unknown][] =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? cellsOf(value, `${prefix}${name}.`)
      : [[prefix + name, value]],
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
