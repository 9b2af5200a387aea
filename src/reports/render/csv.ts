import { csvLines } from '../../insights/rows/csv.ts';
import type { Report } from '../content/report.ts';

/** The field that names a row of each list. */
const NAMES = [
  'code',
  'bash_command_class',
  'agent',
  'rule',
  'service',
  'time',
  'team',
  'tool_name',
  'hook_name',
  'version',
  'risk',
  'failure_cause',
  'model',
];
/** The second name of a row that has two. */
const DETAILS = ['subject', 'decided_by', 'error_class', 'rate', 'program'];

function linesOf(section: string, value: unknown, names: unknown[] = [null, null], field = ''): unknown[][] {
  const inner = (key: string) => (field ? `${field}.${key}` : key);
  if (typeof value !== 'object' || value === null) return [[section, ...names, field, value]];
  if (!Array.isArray(value))
    return Object.entries(value).flatMap(([key, each]) => linesOf(section, each, names, inner(key)));
  return value.flatMap((row) => {
    if (typeof row !== 'object' || row === null) return linesOf(section, row, names, field);
    const keys = [NAMES, DETAILS].map((choices) => choices.find((key) => key in row) ?? '');
    const rest = Object.fromEntries(Object.entries(row).filter(([key]) => !keys.includes(key)));
    return linesOf(
      field ? `${section}.${field}` : section,
      rest,
      keys.map((key) => row[key]),
    );
  });
}

/** Every value of the JSON on a line of its own, ready for a pivot table. */
export function csvOf(report: Report): string {
  const lines = Object.entries(report).flatMap(([key, value]) =>
    typeof value === 'object' && value !== null ? linesOf(key, value) : linesOf('report', value, undefined, key),
  );
  return csvLines([['section', 'name', 'detail', 'field', 'value'], ...lines]);
}
