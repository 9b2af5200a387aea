import type { Measures } from '../../insights/rows/call-measures.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Breakdown } from '../calls/breakdown.tsx';
import { CallFigures } from '../calls/call-figures.tsx';
import { CallList } from '../calls/call-list.tsx';
import { CallsOverTime } from '../calls/calls-over-time.tsx';
import { InnerPrograms, VAGUE_CLASSES } from '../calls/inner-programs.tsx';
import { useCallsHref } from '../calls/use-calls-href.ts';
import { WhoDecided } from '../calls/who-decided.tsx';
import { colourOf } from '../charts/colours.ts';
import { SpreadChart } from '../charts/spread-chart.tsx';
import { Loaded } from '../components/loaded.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { Panel } from '../components/panel.tsx';
import { useService } from '../frame/service.ts';
import { usePlace } from '../place/place.ts';
import { BASH, comparedParamsOf, FAILED, narrow, type Scope } from '../place/scope.ts';
import { MEASURES } from '../words/measures.ts';

const COLUMNS = [
  'wait',
  'calls',
  'prompt_rate',
  'approval_rate',
  'median_wait',
  'blocked_rate',
  'failure_rate',
] as const;

export function CommandClass({ id }: { id: string }) {
  const { mayUse, seesDetail, varies } = useService();
  const scope = narrow(usePlace(), { ...BASH, bash_command_class: id });
  const stats = useAnswer('/stats', comparedParamsOf(scope));
  const by = mayUse('bash_argv0') ? 'bash_argv0' : 'bash_command_class';
  return (
    <Loaded asking={stats}>
      {({ total, ...compared }) =>
        total.calls === 0 ? (
          <NothingHere what="calls of this class" />
        ) : (
          <>
            <CallFigures scope={scope} stats={{ total, ...compared }} />
            <div class="columns">
              <Spreads scope={scope} total={total} />
              <CallsOverTime title="Over time" scope={scope} by={by} hasTimeLost={!!total.lost_ms} />
            </div>
            {mayUse('bash_argv0') && <Breakdown title="Programs" scope={scope} by="bash_argv0" measures={COLUMNS} />}
            {varies('purpose') && <Breakdown title="Purposes" scope={scope} by="purpose" measures={COLUMNS} />}
            {seesDetail && VAGUE_CLASSES.includes(id) && <InnerPrograms scope={scope} />}
            <div class="columns">
              <WhoDecided scope={scope} />
              <Breakdown
                title="Failures"
                scope={narrow(scope, FAILED)}
                by="error_class"
                measures={['calls', 'median_run']}
                empty="No call is known to have failed."
              />
            </div>
            {varies('repository') && (
              <Breakdown title="Repositories" scope={scope} by="repository" measures={COLUMNS} />
            )}
            {seesDetail && <CallList title="Calls" scope={scope} limit={15} />}
          </>
        )
      }
    </Loaded>
  );
}

function Spreads({ scope, total }: { scope: Scope; total: Measures }) {
  const callsHref = useCallsHref();
  const spreads = [
    ['Wait at a prompt', 'person', total.prompt_wait_ms, MEASURES.wait],
    ['Wait of any call', 'config', total.wait_ms, { sort: '-wait_ms' }],
    ['Execution', 'hook', total.execution_ms, MEASURES.median_run],
  ] as const;
  return (
    <Panel title="The spread of waits" note="The dot is the median, the bar ends at p95, and the line at the longest">
      <SpreadChart
        spreads={spreads.map(([name, hue, spread, measure]) => ({
          name,
          colour: colourOf(hue),
          spread,
          href: callsHref(scope, measure),
        }))}
      />
    </Panel>
  );
}
