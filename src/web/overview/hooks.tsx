import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Name } from '../components/name.tsx';
import { type Column, numberColumn } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { paramsOf, type Scope } from '../place/scope.ts';
import { formatCount, formatDuration } from '../words/formats.ts';

type Row = RowOf<'/hooks'>;

const COLUMNS: Column<Row>[] = [
  { label: 'Hook', kind: 'wide', cell: (row) => <Name value={row.hook_name} /> },
  numberColumn('Time', 'time', ({ duration_ms }) => (duration_ms.count > 0 ? duration_ms.total : null), formatDuration),
  numberColumn('Runs', 'runs', (row) => row.runs, formatCount),
  numberColumn('Median', 'median', (row) => row.duration_ms.p50, formatDuration),
  numberColumn('p95', 'p95', (row) => row.duration_ms.p95, formatDuration),
  numberColumn('Blocked', 'blocked', (row) => row.blocked, formatCount),
  numberColumn('Failed', 'failed', (row) => row.failed, formatCount),
];

export function Hooks({ scope }: { scope: Scope }) {
  const hooks = useAnswer('/hooks', paramsOf(scope));
  if (!hooks.refusal && !hooks.answer?.rows.length) return null;
  return (
    <TablePanel
      title="Time in hooks"
      note="Claude waits for each run. This is no part of time lost"
      asking={hooks}
      columns={COLUMNS}
      most={5}
      order={{ option: 'sort_hook', byDefault: '-time' }}
    />
  );
}
