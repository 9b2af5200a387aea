import { isOfOrigin } from '../../calls/dimensions.ts';
import { type Answer, textAt } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { Breakdown } from '../calls/breakdown.tsx';
import { CallFigures } from '../calls/call-figures.tsx';
import { CallsOverTime } from '../calls/calls-over-time.tsx';
import { WhoDecided } from '../calls/who-decided.tsx';
import { BarList } from '../charts/bar-list.tsx';
import { colourOf } from '../charts/colours.ts';
import { Loaded } from '../components/loaded.tsx';
import { ColouredName } from '../components/name.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { Panel } from '../components/panel.tsx';
import { useService } from '../frame/service.ts';
import { Hooks } from '../overview/hooks.tsx';
import { Priorities } from '../overview/priorities.tsx';
import { Teams } from '../overview/teams.tsx';
import { Versions } from '../overview/versions.tsx';
import { hrefOf, usePlace } from '../place/place.ts';
import { BASH, comparedParamsOf, entriesOf, narrow, type Scope } from '../place/scope.ts';
import { counted, formatDuration, formatRate } from '../words/formats.ts';
import { MEASURES } from '../words/measures.ts';

type Classes = Answer<'/bash/classes'>;

const CLASS = 'bash_command_class';
const MOST_RANKED = 6;
const COLUMNS = [
  'wait',
  'calls',
  'prompt_rate',
  'approval_rate',
  'median_wait',
  'p95_wait',
  'blocked_rate',
  'failure_rate',
] as const;

const classHref = ({ from, to, filters }: Scope, name: string | null) =>
  hrefOf({ page: 'classes', id: name ?? 'unknown', from, to, filters });

export function Overview() {
  const place = usePlace();
  const { varies, seesDetail } = useService();
  const bash = narrow(place, BASH);
  // A hook's run is no call, so a filter on the kind of call says nothing of it.
  const showsHooks = seesDetail && entriesOf(place.filters).every(([dimension]) => isOfOrigin(dimension));
  const classes = useAnswer('/bash/classes', { ...comparedParamsOf(place), sort: '-lost_ms' });
  const classLink = (name: string | null) => (
    <a href={classHref(place, name)}>
      <ColouredName value={name} />
    </a>
  );
  return (
    <>
      {!classes.refusal && <Priorities />}
      <Loaded asking={classes}>
        {(answer) =>
          answer.total.calls === 0 ? (
            <NothingHere what="Bash calls" />
          ) : (
            <>
              <Headline {...answer} />
              <CallFigures scope={bash} stats={answer} />
              <div class="columns">
                {answer.total.prompts > 0 && <LongestWaits {...answer} />}
                {varies('purpose') && (
                  <Breakdown
                    title="Purposes"
                    note="The same calls, by what they were for"
                    scope={bash}
                    by="purpose"
                    measures={['wait', 'calls', 'prompt_rate']}
                    most={MOST_RANKED - 1}
                  />
                )}
              </div>
              <div class="columns wide-first">
                <CallsOverTime
                  title="Classes over time"
                  scope={bash}
                  by={CLASS}
                  hasTimeLost={!!answer.total.lost_ms}
                  hrefOf={(name) => classHref(place, name)}
                />
                <WhoDecided scope={bash} />
              </div>
              <Breakdown
                title="Classes"
                note="Bash calls, by the class of their first program"
                scope={bash}
                by={CLASS}
                measures={COLUMNS}
                nameOf={classLink}
              />
            </>
          )
        }
      </Loaded>
      {classes.answer && (
        <>
          {varies('team') && <Teams />}
          <Breakdown
            title="Tools"
            note="Bash beside every other tool"
            scope={place}
            by="tool_name"
            measures={COLUMNS}
          />
          {showsHooks && <Hooks scope={place} />}
          {varies('version') && classes.answer.total.calls > 0 && <Versions scope={bash} />}
        </>
      )}
    </>
  );
}

function Headline({ total, rows: [first] }: Classes) {
  const wait = MEASURES.wait.of(total);
  const { has } = useService();
  if (wait === null) {
    const why = has('telemetry') ? 'Status says why.' : 'These transcripts do not tell it.';
    return <p class="headline">The time lost at Bash prompts is unknown. {why}</p>;
  }
  if (!wait || !first) return <p class="headline">No Bash call is known to have kept a person waiting.</p>;
  const name = textAt(first, CLASS);
  return (
    <p class="headline">
      <b>{formatDuration(wait)}</b> was lost at {counted(total.prompts, 'Bash prompt')}, and{' '}
      <b>{formatRate((first.lost_ms ?? 0) / wait)}</b> of that was for{' '}
      <b>{name === 'unknown' ? 'calls of unknown class' : name}</b>.
    </p>
  );
}

function LongestWaits({ rows }: Classes) {
  const place = usePlace();
  const bars = rows
    .filter(({ prompts }) => prompts > 0)
    .slice(0, MOST_RANKED)
    .map((row) => ({
      name: textAt(row, CLASS),
      value: MEASURES.wait.of(row),
      colour: colourOf(textAt(row, CLASS)),
      note: counted(row.prompts, 'prompt'),
      href: classHref(place, textAt(row, CLASS)),
    }));
  return (
    <Panel title="Where the time goes" note="Time lost at Bash prompts, by class">
      <BarList bars={bars} format={formatDuration} />
    </Panel>
  );
}
