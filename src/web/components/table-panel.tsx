import type { ComponentChildren } from 'preact';
import type { Asking } from '../api/use-answer.ts';
import { usePlace } from '../place/place.ts';
import { ExportButton } from './export-button.tsx';
import { Loaded } from './loaded.tsx';
import { Panel } from './panel.tsx';
import { inOrder, Table, type TableProps } from './table.tsx';

interface Props<Row> extends Omit<TableProps<Row>, 'label' | 'rows'> {
  readonly title: string;
  readonly note?: ComponentChildren;
  readonly asking: Asking<{ rows: Row[] }>;
  readonly showsWarnings?: boolean;
}

/** An answer's rows as a table, with a CSV of them in the same order. */
export function TablePanel<Row extends object>({
  title,
  note,
  asking,
  showsWarnings,
  most = 10,
  ...table
}: Props<Row>) {
  const { rows } = inOrder(usePlace(), { ...table, rows: asking.answer?.rows ?? [] });
  return (
    <Panel title={title} note={note} actions={rows.length > 0 && <ExportButton name={title.toLowerCase()} of={rows} />}>
      <Loaded asking={asking} isQuiet={!showsWarnings}>
        {() => <Table label={title} rows={rows} most={most} {...table} />}
      </Loaded>
    </Panel>
  );
}
