import type { Dimension } from '../../calls/dimensions.ts';
import { type Answer, type RowOf, textAt } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { useBucketHref, useCallsHref } from '../calls/use-calls-href.ts';
import { ColumnChart } from '../charts/column-chart.tsx';
import { seriesBy } from '../charts/series.ts';
import { Choice } from '../components/choice.tsx';
import { ExportButton } from '../components/export-button.tsx';
import { Figure } from '../components/figure.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Name } from '../components/name.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { Panel } from '../components/panel.tsx';
import type { Column } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { useService, useTimescale } from '../frame/service.ts';
import { changed, hrefOf, useChoice, usePlace } from '../place/place.ts';
import { narrow, paramsOf } from '../place/scope.ts';
import { formatCompact, formatCost, formatCount } from '../words/formats.ts';
import { labelOf } from '../words/labels.ts';

const AMOUNTS = {
  cost_usd: { label: 'Cost', format: formatCost },
  requests: { label: 'Requests', format: formatCount },
  input_tokens: { label: 'Input tokens', format: formatCompact },
  output_tokens: { label: 'Output tokens', format: formatCompact },
  cache_read_tokens: { label: 'Cache reads', format: formatCompact },
  cache_creation_tokens: { label: 'Cache writes', format: formatCompact },
};
const NAMES = Object.keys(AMOUNTS) as (keyof typeof AMOUNTS)[];
const GROUPS = { model: 'Models', team: 'Teams', repository: 'Repositories' };

function useGroups() {
  const { varies } = useService();
  return (Object.keys(GROUPS) as (keyof typeof GROUPS)[]).filter((by) => by === 'model' || varies(by));
}

export function Usage() {
  const groups = useGroups();
  const usage = useAnswer('/usage', paramsOf(usePlace()));
  return (
    <Loaded asking={usage}>
      {({ total }) =>
        total.requests === 0 ? (
          <NothingHere what="model requests" />
        ) : (
          <>
            <Totals total={total} />
            <OverTime />
            {groups.map((by) => (
              <UsageTable key={by} title={GROUPS[by]} by={by} />
            ))}
          </>
        )
      }
    </Loaded>
  );
}

/** Each figure chooses what the chart shows. */
function Totals({ total }: Pick<Answer<'/usage'>, 'total'>) {
  const [place, chosen] = [usePlace(), useChoice('amount', AMOUNTS)];
  return (
    <div class="figures">
      {NAMES.map((amount) => (
        <Figure
          key={amount}
          {...AMOUNTS[amount]}
          value={total[amount]}
          href={hrefOf(changed(place, { options: { amount } }))}
          isCurrent={amount === chosen}
        />
      ))}
    </div>
  );
}

function OverTime() {
  const [place, bucketHref] = [usePlace(), useBucketHref()];
  const choices = Object.fromEntries(useGroups().map((by) => [by, { label: labelOf(by) }]));
  const [amount, by] = [useChoice('amount', AMOUNTS), useChoice('by', choices)];
  const { interval, bucketsOf } = useTimescale(place);
  const usage = useAnswer('/usage', { ...paramsOf(place), group_by: by, interval });
  const actions = (
    <>
      {Object.keys(choices).length > 1 && <Choice label="Stack by" option="by" choices={choices} />}
      <ExportButton name={`usage-by-${interval}`} of={usage.request} />
    </>
  );
  return (
    <Panel title={`${AMOUNTS[amount].label} by ${interval}`} note="As the clients report it" actions={actions}>
      <Loaded key={by} asking={usage} isQuiet>
        {({ rows }) => (
          <ColumnChart
            buckets={bucketsOf(rows)}
            interval={interval}
            series={seriesBy(rows, by, (row) => row[amount])}
            format={AMOUNTS[amount].format}
            hrefOf={bucketHref}
          />
        )}
      </Loaded>
    </Panel>
  );
}

function UsageTable({ title, by }: { title: string; by: Dimension }) {
  type Row = RowOf<'/usage'>;
  const [place, callsHref] = [usePlace(), useCallsHref()];
  const usage = useAnswer('/usage', { ...paramsOf(place), group_by: by });
  const scopeOf = (row: Row) => narrow(place, { [by]: textAt(row, by) });

  const columns: Column<Row>[] = [
    {
      label: labelOf(by),
      kind: 'wide',
      name: 'name',
      sortKey: (row) => textAt(row, by),
      cell: (row) => (
        <a href={hrefOf(changed(place, scopeOf(row)))}>
          <Name value={textAt(row, by)} />
        </a>
      ),
    },
    ...NAMES.map((name): Column<Row> => {
      const { label, format } = AMOUNTS[name];
      const cell = (row: Row) => <a href={callsHref(scopeOf(row))}>{format(row[name])}</a>;
      return { label, kind: 'number', name, sortKey: (row) => row[name], cell };
    }),
  ];
  return (
    <TablePanel
      title={title}
      asking={usage}
      columns={columns}
      order={{ option: `sort_${by}`, byDefault: '-cost_usd' }}
    />
  );
}
