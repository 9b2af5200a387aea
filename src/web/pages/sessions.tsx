import { isOfOrigin } from '../../calls/dimensions.ts';
import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { ExportButton } from '../components/export-button.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Name } from '../components/name.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { Pager } from '../components/pager.tsx';
import { Panel } from '../components/panel.tsx';
import { type Column, Table } from '../components/table.tsx';
import { useService } from '../frame/service.ts';
import { hrefOf, usePlace } from '../place/place.ts';
import { keeping, paramsOf } from '../place/scope.ts';
import { formatCost, formatCount, formatDuration, formatTime } from '../words/formats.ts';
import { MEASURES } from '../words/measures.ts';

type Row = RowOf<'/sessions'>;

export function Sessions() {
  const [place, { varies, has }] = [usePlace(), useService()];
  const sessions = useAnswer('/sessions', { ...paramsOf(place), cursor: place.options?.cursor });
  const link = (row: Row, text: string) => (
    <a href={hrefOf({ ...keeping(place, isOfOrigin), page: 'sessions', id: row.session_id ?? '' })}>{text}</a>
  );
  const figure = (label: string, textOf: (row: Row) => string): Column<Row> => ({
    label,
    kind: 'number',
    cell: (row) => link(row, textOf(row)),
  });
  const named = (label: string, name: 'user' | 'repository'): Column<Row> => ({
    label,
    cell: (row) => <Name value={row[name]} />,
  });
  const columns: Column<Row>[] = [
    { label: 'Started', cell: (row) => <b>{link(row, formatTime(row.start))}</b> },
    ...(varies('user') ? [named('User', 'user')] : []),
    ...(varies('repository') ? [named('Repository', 'repository')] : []),
    figure('Length', (row) => formatDuration(Date.parse(row.end) - Date.parse(row.start))),
    figure('Calls', (row) => formatCount(row.calls)),
    figure('Prompts', (row) => formatCount(MEASURES.prompts.of(row))),
    figure('Time lost', (row) => formatDuration(MEASURES.wait.of(row))),
    figure('Failed', (row) => formatCount(row.failure_rate === null && row.calls > 0 ? null : row.failed)),
    ...(has('usage') ? [figure('Cost', (row) => formatCost(row.cost_usd))] : []),
  ];
  return (
    <Panel
      title="Latest first"
      note="Sessions that were active in the range, each with its whole figures"
      actions={<ExportButton name="sessions" of={sessions.request} most={500} />}
    >
      <Loaded asking={sessions}>
        {({ rows, next_cursor }) => (
          <>
            {rows.length > 0 ? (
              <Table label="Sessions" columns={columns} rows={rows} />
            ) : (
              <NothingHere what="sessions" />
            )}
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
