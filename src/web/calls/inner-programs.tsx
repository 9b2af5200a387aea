import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { ColouredName, Name } from '../components/name.tsx';
import type { Column } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { paramsOf, type Scope } from '../place/scope.ts';
import { formatRate } from '../words/formats.ts';
import type { Measure } from '../words/measures.ts';
import { measureColumns } from './measure-columns.tsx';
import { useCallsHref } from './use-calls-href.ts';

type Row = RowOf<'/bash/programs'>;

/** The classes whose first program says little about what ran. */
export const VAGUE_CLASSES = ['other', 'unparsed', 'shell_builtin'];

export function InnerPrograms({ scope }: { scope: Scope }) {
  const callsHref = useCallsHref();
  const programs = useAnswer('/bash/programs', paramsOf(scope));
  const hrefOf = ({ program }: Row, measure?: Measure) => callsHref(scope, measure, { program: program ?? '' });
  const name = (row: Row) => (
    <a href={hrefOf(row)}>
      <Name value={row.program} />
    </a>
  );
  const columns: Column<Row>[] = [
    { label: 'Program', kind: 'wide', name: 'name', sortKey: (row) => row.program, cell: name },
    { label: 'Its own class', cell: (row) => <ColouredName value={row.program_class} /> },
    ...measureColumns<Row>(['wait', 'calls', 'prompt_rate', 'approval_rate', 'failure_rate'], hrefOf),
  ];
  const share = programs.answer?.command_text_share;
  return (
    <TablePanel
      title="What runs inside"
      note={`The main program of each command${share && share < 1 ? `, for the ${formatRate(share)} of calls that have their text` : ''}`}
      asking={programs}
      showsWarnings
      columns={columns}
      empty="None of these calls has command text. Clients send it with OTEL_LOG_TOOL_DETAILS=1."
      order={{ option: 'sort_program', byDefault: '-wait' }}
    />
  );
}
