import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { BarList } from '../charts/bar-list.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Name } from '../components/name.tsx';
import { Panel } from '../components/panel.tsx';
import { type Column, numberColumn } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { useService } from '../frame/service.ts';
import { changed, go, usePlace } from '../place/place.ts';
import { paramsOf } from '../place/scope.ts';
import { timeOf } from '../place/zone.ts';
import { counted, formatCompact, formatCount, formatDuration, formatTime, printable } from '../words/formats.ts';
import type { Settings } from './settings-file.tsx';

type Row = RowOf<'/advice/outcome'>;

const RATES = [
  { name: 'prompts_per_100_calls', title: 'Prompts per 100 calls', format: formatCompact },
  { name: 'lost_ms_per_100_calls', title: 'Time lost per 100 calls', format: formatDuration },
] as const;

export function AdoptedField() {
  const place = usePlace();
  return (
    <label>
      In force since{' '}
      <input
        type="date"
        defaultValue={place.options?.adopted}
        onChange={({ currentTarget }) => go(changed(place, { options: { adopted: currentTarget.value || undefined } }))}
      />
    </label>
  );
}

export function Outcome({ settings }: { settings: Settings }) {
  const { from, to, options: { adopted } = {} } = usePlace();
  if (!adopted) return <Empty>Give the day on which these settings took effect.</Empty>;
  const isOutside = timeOf(adopted) <= timeOf(from) || timeOf(adopted) >= timeOf(to);
  if (isOutside) return <Empty>Choose a range that has time both before and after that day.</Empty>;
  return <Compared settings={settings} adopted={adopted} />;
}

function Compared({ settings: { body }, adopted }: { settings: Settings; adopted: string }) {
  const { varies } = useService();
  const outcome = useAnswer('/advice/outcome', { ...paramsOf(usePlace()), adopted }, { body });
  const who = (['user', 'team'] as const).filter(varies);
  const columns: Column<Row>[] = [
    ...who.map((name) => ({
      label: name === 'user' ? 'User' : 'Team',
      cell: (row: Row) => <Name value={row[name]} />,
    })),
    { label: 'Rules', kind: 'wide', cell: (row) => <code>{printable(row.rules.join(', '))}</code> },
    numberColumn('Prompts', 'prompts', (row) => row.prompts, formatCount),
    numberColumn('Time lost', 'lost', (row) => row.lost_ms, formatDuration),
    { label: 'Last', kind: 'number', cell: (row) => formatTime(row.last) },
  ];
  return (
    <Loaded asking={outcome}>
      {({ before, predicted, after, still_prompted }) => (
        <>
          <div class="columns">
            {RATES.map(({ name, title, format }) => (
              <Panel key={name} title={title}>
                <BarList
                  format={format}
                  bars={[
                    { name: 'Before', value: before[name], colour: 'var(--rest)', note: counted(before.calls, 'call') },
                    { name: 'Predicted', value: predicted[name], colour: 'var(--rest)' },
                    { name: 'After', value: after[name], note: counted(after.calls, 'call') },
                  ]}
                />
              </Panel>
            ))}
          </div>
          {still_prompted.prompts > 0 && (
            <TablePanel
              title="Still asked"
              note={`${counted(still_prompted.prompts, 'prompt')} that these settings would have ended`}
              asking={outcome}
              columns={columns}
            />
          )}
        </>
      )}
    </Loaded>
  );
}
