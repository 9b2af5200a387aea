import { toldRate } from '../../insights/rows/as-told.ts';
import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { useGroupColumns } from '../calls/measure-columns.tsx';
import type { Column } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { paramsOf, type Scope } from '../place/scope.ts';
import { formatRate } from '../words/formats.ts';

type Row = RowOf<'/stats'>;

const RATES = ['prompt_rate', 'failure_rate', 'unparsed_share', 'other_share'] as const;

export function Versions({ scope }: { scope: Scope }) {
  const stats = useAnswer('/stats', { ...paramsOf(scope), group_by: 'version', compare: 'others' });
  function ofOthers({ others, prompt_unknown }: Row, rate: (typeof RATES)[number]) {
    if (!others || rate !== 'prompt_rate') return others?.[rate] ?? null;
    const untold = (stats.answer?.total.prompt_unknown ?? 0) - prompt_unknown;
    return toldRate(others[rate], { calls: others.calls, prompt_unknown: untold });
  }
  const columns = useGroupColumns<Row>(scope, 'version', ['calls', ...RATES]).map((column): Column<Row> => {
    const rate = RATES.find((name) => name === column.name);
    if (!rate) return column;
    const cell = (row: Row) => (
      <>
        {column.cell(row)} <span class="muted">({formatRate(ofOthers(row, rate))})</span>
      </>
    );
    return { ...column, cell };
  });
  return (
    <TablePanel
      title="Client versions"
      note="Bash calls. In brackets, all other versions together"
      asking={stats}
      columns={columns}
      most={5}
      order={{ option: 'sort_version', byDefault: '-calls' }}
    />
  );
}
