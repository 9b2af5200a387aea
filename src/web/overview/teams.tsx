import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { useGroupColumns } from '../calls/measure-columns.tsx';
import { Change } from '../components/figure.tsx';
import { Name } from '../components/name.tsx';
import { type Column, numberColumn } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { changed, hrefOf, usePlace } from '../place/place.ts';
import { comparedParamsOf, LOCAL, narrow } from '../place/scope.ts';
import { formatCount, formatDuration, UNKNOWN } from '../words/formats.ts';

type Row = RowOf<'/teams'>;

const CHANGE: Column<Row> = {
  label: 'Change in time lost',
  kind: 'number',
  cell: ({ is_comparable, lost_ms, previous }) =>
    is_comparable && previous && lost_ms !== null && previous.lost_ms !== null ? (
      <Change value={lost_ms} before={previous.lost_ms} format={formatDuration} />
    ) : (
      <span class="muted">{UNKNOWN}</span>
    ),
};
const PEOPLE = [
  numberColumn<Row>('People', 'people', (row) => row.people, formatCount),
  numberColumn<Row>('Lost per person', 'each', (row) => row.lost_ms_per_person, formatDuration),
];

export function Teams() {
  const place = usePlace();
  const teams = useAnswer('/teams', comparedParamsOf(place));
  const rows = teams.answer?.rows ?? [];
  const nameOf = (team: string | null) => (
    <a href={hrefOf(changed(place, narrow(place, { team })))}>
      <Name value={team} />
    </a>
  );
  const measures = ['wait', 'calls', 'prompt_rate', 'blocked_rate', 'failure_rate'] as const;
  const columns = [
    ...useGroupColumns<Row>(narrow(place, LOCAL), 'team', measures, nameOf),
    ...(rows.some(({ people }) => people) ? PEOPLE : []),
    ...(rows.some(({ is_comparable }) => is_comparable) ? [CHANGE] : []),
  ];
  const order = { option: 'sort_team', byDefault: '-wait' };
  return <TablePanel title="Teams" note="Calls of every tool" asking={teams} columns={columns} order={order} />;
}
