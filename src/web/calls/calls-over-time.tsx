import type { Dimension } from '../../calls/dimensions.ts';
import { useAnswer } from '../api/use-answer.ts';
import { ColumnChart } from '../charts/column-chart.tsx';
import { seriesBy } from '../charts/series.ts';
import { Choice } from '../components/choice.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Panel } from '../components/panel.tsx';
import { useTimescale } from '../frame/service.ts';
import { useChoice } from '../place/place.ts';
import { paramsOf, type Scope } from '../place/scope.ts';
import { MEASURES, type Measure } from '../words/measures.ts';
import { useBucketHref } from './use-calls-href.ts';

const { wait, prompts, calls } = MEASURES;

interface Props {
  readonly title: string;
  readonly scope: Scope;
  readonly by: Dimension;
  /** Without it, the chart opens on calls. */
  readonly hasTimeLost: boolean;
  hrefOf?(name: string): string;
}

export function CallsOverTime({ title, scope, by, hasTimeLost, hrefOf }: Props) {
  const choices = hasTimeLost ? { wait, prompts, calls } : { calls, prompts, wait };
  const measure: Measure = choices[useChoice('chart', choices)];
  const bucketHref = useBucketHref(measure);
  const { interval, bucketsOf } = useTimescale(scope);
  const stats = useAnswer('/stats', { ...paramsOf(scope), group_by: by, interval });
  return (
    <Panel title={title} note={`By ${interval}`} actions={<Choice label="Measure" option="chart" choices={choices} />}>
      <Loaded asking={stats} isQuiet>
        {({ rows }) => (
          <ColumnChart
            buckets={bucketsOf(rows)}
            interval={interval}
            series={seriesBy(rows, by, measure.of, hrefOf)}
            format={measure.format}
            hrefOf={bucketHref}
          />
        )}
      </Loaded>
    </Panel>
  );
}
