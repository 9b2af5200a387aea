import { useEffect, useMemo } from 'preact/hooks';
import type { Answer } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { callHref, OpenCall } from '../calls/call-dialog.tsx';
import { CallName, keyOf } from '../calls/call-parts.tsx';
import { useCallsHref } from '../calls/use-calls-href.ts';
import { BarList } from '../charts/bar-list.tsx';
import { Legend } from '../charts/column-chart.tsx';
import { ExportButton } from '../components/export-button.tsx';
import { Figure } from '../components/figure.tsx';
import { Fold } from '../components/fold.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { shortId } from '../components/name.tsx';
import { Panel } from '../components/panel.tsx';
import { usePlace } from '../place/place.ts';
import { ALL } from '../place/scope.ts';
import { BARS, TurnView } from '../timeline/turn-view.tsx';
import { turnsOf } from '../timeline/turns.ts';
import { counted, formatClock, formatCost, formatDuration, formatFullTime } from '../words/formats.ts';
import { MEASURES, type Measure } from '../words/measures.ts';

type Timeline = Answer<'/sessions/:id'>;

const SHOWN: readonly Measure[] = [MEASURES.wait, MEASURES.prompts, MEASURES.calls, MEASURES.failure_rate];
/** In a session with more steps, turns start closed. */
const MOST_OPEN_STEPS = 500;

export function Session({ id }: { id: string }) {
  const timeline = useAnswer('/sessions/:id', { id });
  return (
    <Loaded asking={timeline}>
      {(answer) => (
        <>
          <Summary {...answer} />
          <Waits {...answer} />
          <Panel
            title="Timeline"
            note="Each turn is drawn to its own scale"
            actions={<ExportButton name="timeline" of={timeline.request} />}
          >
            <Turns {...answer} />
          </Panel>
        </>
      )}
    </Loaded>
  );
}

function Summary({ session }: Timeline) {
  const callsHref = useCallsHref();
  const { session_id, user, repository, team, version, start, end, requests } = session;
  const scope = { from: ALL, filters: { session_id: [session_id] } };
  const details = [user && shortId(user), team && `team ${team}`, version && `version ${version}`, session_id];
  return (
    <>
      <div>
        <p class="headline">
          <b>{formatFullTime(start)}</b>
          {repository && (
            <>
              {' '}
              in <b>{repository}</b>
            </>
          )}
          , for {formatDuration(Date.parse(end) - Date.parse(start))}
        </p>
        <p class="muted">{details.filter(Boolean).join(' · ')}</p>
      </div>
      <div class="figures">
        {SHOWN.map((measure) => (
          <Figure key={measure.label} {...measure} value={measure.of(session)} href={callsHref(scope, measure)} />
        ))}
        <Figure label="Cost" value={session.cost_usd} format={formatCost}>
          {requests !== null && counted(requests, 'model request')}
          {!!session.cost_unknown && `, ${session.cost_unknown} without a cost`}
        </Figure>
      </div>
    </>
  );
}

function Waits({ rows }: Timeline) {
  const place = usePlace();
  const bars = rows
    .filter((step) => step.kind === 'call')
    .filter((call) => call.decided_by === 'person')
    .sort((a, b) => (b.wait_ms ?? 0) - (a.wait_ms ?? 0))
    .map((call) => ({
      name: <CallName call={call} />,
      value: call.wait_ms,
      colour: BARS.prompt.colour,
      note: `${call.decision === 'reject' ? 'refused, ' : ''}${formatClock(call.time)}`,
      href: callHref(place, call),
    }));
  if (bars.length === 0) return null;
  return (
    <Panel title="Waits for a person" note="Longest first">
      <Fold items={bars} most={5}>
        {(shown) => <BarList bars={shown} format={formatDuration} />}
      </Fold>
    </Panel>
  );
}

function Turns({ rows, subagents }: Timeline) {
  const at = usePlace().options?.at;
  const turns = useMemo(() => turnsOf({ rows, subagents }), [rows, subagents]);
  useEffect(() => {
    document.querySelector('.step[aria-current="true"]')?.scrollIntoView({ block: 'center' });
  }, []);
  if (turns.length === 0) return <Empty>This session has no messages, model requests or calls.</Empty>;
  return (
    <div class="timeline">
      <div class="step step-header">
        <Legend items={Object.values(BARS)} />
        <span>Wait</span>
        <span>Ran for</span>
        <span>Result</span>
      </div>
      {turns.map((turn, index) => (
        <TurnView
          key={index}
          turn={turn}
          startsOpen={
            rows.length <= MOST_OPEN_STEPS || turn.steps.some((step) => step.kind === 'call' && keyOf(step) === at)
          }
        />
      ))}
      <OpenCall among={rows.filter((step) => step.kind === 'call')} />
    </div>
  );
}
