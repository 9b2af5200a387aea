import type { TSchema } from 'typebox';
import type { Question } from '../insights/asking/question.ts';
import { columnsOf } from '../insights/asking/row-order.ts';
import { listed } from '../insights/asking/selection.ts';
import { csvOf } from '../insights/rows/csv.ts';

interface Table {
  readonly rows?: readonly object[];
  /** What a simulation of given commands has in place of rows. */
  readonly results?: readonly object[];
  readonly warnings?: readonly string[];
  readonly next_cursor?: string | null;
}

/** The schema of a question's rows, if its answer is a table. */
export const rowSchemaOf = ({ answer }: Question): TSchema | undefined =>
  (answer as { properties?: { rows?: { items: TSchema } } }).properties?.rows?.items;

/** What is not a row goes in headers. */
export function toCsv(question: Question, query: Readonly<Record<string, unknown>>, answer: unknown) {
  const { results = [], rows = results, warnings = [], next_cursor } = answer as Table;
  const grouped = [...(query.interval ? ['time'] : []), ...listed(query.group_by as string[] | undefined)];
  const headers = {
    'content-type': 'text/csv; charset=utf-8',
    ...(next_cursor && { 'toolscope-next-cursor': next_cursor }),
    ...(warnings.length > 0 && { 'toolscope-warnings': warnings.join(' ').replace(/[^ -~]/g, '?') }),
  };
  return {
    headers,
    text: csvOf(rows, [...grouped, ...(question.columns?.(query) ?? columnsOf(rowSchemaOf(question) ?? {}))]),
  };
}
