import type { Replay } from '../../insights/advice/replay.ts';
import type { settingsOf } from '../../permissions/proposals/settings-of.ts';
import type { Request } from '../api/request.ts';
import { useAnswer } from '../api/use-answer.ts';
import { callHref, OpenCall } from '../calls/call-dialog.tsx';
import { CallName } from '../calls/call-parts.tsx';
import { percent } from '../charts/axis.ts';
import { Copyable } from '../components/copyable.tsx';
import { ExportButton } from '../components/export-button.tsx';
import { Facts } from '../components/facts.tsx';
import { Fold } from '../components/fold.tsx';
import { Icon } from '../components/icon.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Panel } from '../components/panel.tsx';
import { usePlace } from '../place/place.ts';
import { paramsOf } from '../place/scope.ts';
import { counted, formatCount, formatDuration, formatRate } from '../words/formats.ts';

type Lists = ReturnType<typeof settingsOf>['permissions'] & { deny: readonly string[] };

const TITLE = 'With the ticked rules';
const NO_VERDICT: readonly unknown[] = ['unavailable', 'no_verdict'];

/** What the ticked rules would have changed, and the settings that hold them. */
export function Simulation(lists: Lists) {
  const permissions = Object.fromEntries(Object.entries(lists).filter(([, rules]) => rules.length > 0));
  if (Object.keys(permissions).length > 0) return <Replayed settings={{ permissions }} />;
  return (
    <Panel title={TITLE}>
      <Empty>Tick a rule to see what it would have changed.</Empty>
    </Panel>
  );
}

function Replayed({ settings }: { settings: object }) {
  const simulation = useAnswer('/advice/simulate', { ...paramsOf(usePlace()), merge: 'true' }, { body: settings });
  return (
    <Panel title={TITLE} note="This range, replayed with them added to the rules in force">
      <Loaded asking={simulation}>
        {(answer) => {
          // The route leaves these fields out only when it is given commands to judge.
          const replay = answer as Replay;
          return (
            <>
              <Effect {...replay} />
              <Refused {...replay} request={simulation.request} />
            </>
          );
        }}
      </Loaded>
      <Copyable name="Merge into settings.json" text={JSON.stringify(settings, null, 2)} />
    </Panel>
  );
}

function Effect({ all_tools: total, removed, added, newly_blocked, unjudged }: Replay) {
  return (
    <>
      <div class="effect">
        <p>
          Up to <b>{formatDuration(removed.lost_ms)}</b> saved
        </p>
        <span class="bars-track">
          <span style={{ width: percent(removed.all_tools_lost_share ?? 0) }} />
        </span>
        <span class="footnote">
          {formatRate(removed.all_tools_lost_share)} of {formatDuration(total.lost_ms)} lost at all prompts
        </span>
      </div>
      <Facts
        facts={[
          ['Prompts removed', `${formatCount(removed.prompts)} of ${formatCount(total.prompts)}`],
          ['Prompts added by ask rules', formatCount(added.prompts)],
          ['Calls newly blocked', formatCount(newly_blocked.calls)],
          ['Calls that cannot be judged', `${formatCount(unjudged.calls)} of ${formatCount(total.calls)}`],
        ]}
      />
    </>
  );
}

function Refused({
  refused_would_run: { calls, perhaps, unseen, elsewhere },
  rows,
  request,
}: Replay & { request: Request }) {
  const place = usePlace();
  const doubts = [
    calls > 0 && `${counted(calls, 'refused call')} would now run.`,
    perhaps > 0 && `${counted(perhaps, 'refused call')} would perhaps run.`,
    unseen > 0 && `${counted(unseen, 'refused call')} with no text might run.`,
    elsewhere > 0 && `Outside these filters, ${counted(elsewhere, 'refused call')} could run.`,
  ].filter(Boolean);
  if (doubts.length === 0) {
    return (
      <p class="notice good">
        <Icon name="tick" /> No refused call would now run.
      </p>
    );
  }
  return (
    <>
      <p class={`notice ${calls > 0 ? 'bad' : 'warn'}`}>
        {doubts.join(' ')} {rows.length > 0 && <ExportButton name="refused-calls" of={request} most={20_000} />}
      </p>
      <Fold items={rows} most={5}>
        {(shown) => (
          <ul class="refused" aria-label="Refused calls that would now run">
            {shown.map((call, index) => (
              <li key={index}>
                <a href={callHref(place, call)}>
                  <CallName call={call} />
                </a>
                <span class="muted">
                  by {call.refused_by}
                  {NO_VERDICT.includes(call.classifier_verdict) && ', with no verdict'}
                  {!call.certain && '; may run'}
                </span>
              </li>
            ))}
          </ul>
        )}
      </Fold>
      <OpenCall among={rows} />
    </>
  );
}
