import type { ComponentChildren } from 'preact';
import { changed, hrefOf, type Place, usePlace } from '../place/place.ts';
import type { Format } from '../words/formats.ts';
import { Fold } from './fold.tsx';
import { Empty } from './loaded.tsx';

export interface Column<Row> {
  readonly label: string;
  readonly meaning?: string;
  /** A number stands to the right. A `wide` cell takes the spare room, and is cut short where there is none. */
  readonly kind?: 'number' | 'wide';
  /** Its name in the address. With it, the header sorts. */
  readonly name?: string;
  /** What to sort by. Without it, the rows come sorted from the service. */
  sortKey?(row: Row): number | string | null;
  cell(row: Row): ComponentChildren;
}

/** A sortable column of figures that lead nowhere. */
export const numberColumn = <Row,>(
  label: string,
  name: string,
  of: (row: Row) => number | null,
  format: Format,
): Column<Row> => ({
  label,
  kind: 'number',
  name,
  sortKey: of,
  cell: (row) => format(of(row)),
});

export interface TableProps<Row> {
  readonly label: string;
  readonly columns: readonly Column<Row>[];
  readonly rows: readonly Row[];
  readonly empty?: ComponentChildren;
  /** Rows past these are folded away. */
  readonly most?: number;
  /** The option that holds the order, such as `-calls`, and the order without it. */
  readonly order?: { readonly option: string; readonly byDefault: string };
}

export function Table<Row>({
  label,
  columns,
  rows,
  empty = 'Nothing in this range.',
  most = rows.length,
  order,
}: TableProps<Row>) {
  const place = usePlace();
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  const { sortedBy, isFalling, rows: ordered } = inOrder(place, { columns, rows, order });

  function header(column: Column<Row>) {
    if (!order || !column.name) return column.label;
    const willFall = column === sortedBy ? !isFalling : column.kind === 'number';
    const options = { [order.option]: `${willFall ? '-' : ''}${column.name}` };
    return <a href={hrefOf(changed(place, { options }))}>{column.label}</a>;
  }

  const table = (shown: readonly Row[]) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a table that is wider than the screen must scroll by keyboard
    <section class="table" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th
                key={column.label}
                scope="col"
                class={column.kind}
                title={column.meaning}
                aria-sort={column === sortedBy ? (isFalling ? 'descending' : 'ascending') : undefined}
              >
                {header(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row, index) => (
            <tr key={index}>
              {columns.map((column) => (
                <td key={column.label} class={column.kind}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
  return (
    <Fold items={ordered} most={most}>
      {table}
    </Fold>
  );
}

/** The rows in the order that the address asks for. */
export function inOrder<Row>({ options }: Place, { columns, rows, order }: Omit<TableProps<Row>, 'label'>) {
  const sort = order ? (options?.[order.option] ?? order.byDefault) : '';
  const isFalling = sort.startsWith('-');
  const sortedBy = columns.find(({ name }) => name === sort.replace('-', ''));
  return { sortedBy, isFalling, rows: sorted(rows, sortedBy?.sortKey, isFalling) };
}

/** Unknown values come last in either direction. */
function sorted<Row>(rows: readonly Row[], keyOf: Column<Row>['sortKey'], isFalling: boolean): readonly Row[] {
  if (!keyOf) return rows;
  return rows.toSorted((a, b) => {
    const [left, right] = [keyOf(a), keyOf(b)];
    if (left === null || right === null) return Number(left === null) - Number(right === null);
    return (Number(left > right) - Number(left < right)) * (isFalling ? -1 : 1);
  });
}
