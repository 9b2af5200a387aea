import type { FunctionComponent } from 'preact';
import { type Answer, textAt } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { BYPASS_MODE, MODE_CHANGES, ModeChanges, START_UPS, UnmanagedClients } from '../audit/event-lists.tsx';
import { Breakdown } from '../calls/breakdown.tsx';
import { CallList } from '../calls/call-list.tsx';
import { Tabs } from '../components/tabs.tsx';
import { useService } from '../frame/service.ts';
import { useChoice, usePlace } from '../place/place.ts';
import { BLOCKED, LOCAL, narrow, paramsOf } from '../place/scope.ts';
import { counted, formatCount } from '../words/formats.ts';

const SOURCES = 'managed_settings.sources';
const MOST_COUNTED = 10_000;

/** A count that is still on its way is undefined. */
const tab = (label: string, View: FunctionComponent, count: number | null | undefined, remark?: string | false) => ({
  label,
  View,
  count: count === undefined ? undefined : count === null ? 'unknown' : formatCount(count),
  remark,
});

export function Audit() {
  const [place, { status, has }] = [usePlace(), useService()];
  const params = paramsOf(place);
  // Where no event has ever arrived, the lack of these proves nothing.
  const hasEvents = status?.rows.some(({ signal, name }) => signal === 'logs' && !name.startsWith('transcript.'));
  const modes = useAnswer('/stats', { ...paramsOf(narrow(place, LOCAL)), group_by: 'permission_mode' }).answer;
  const changes = useAnswer('/events', { ...params, ...MODE_CHANGES, group_by: 'to_mode' }).answer;
  const people = useAnswer('/events', {
    ...params,
    ...START_UPS,
    group_by: `user,${SOURCES}`,
    limit: MOST_COUNTED,
  }).answer;

  const callsIn = (mode: string | null) => modes?.rows.find((row) => row.permission_mode === mode)?.calls ?? 0;
  const total = modes?.total;
  const usersIn = (rows: Answer<'/events'>['rows'] = []) => new Set(rows.map((row) => textAt(row, 'user'))).size;
  const unmanaged = usersIn(people?.rows.filter((row) => textAt(row, SOURCES) === '[]'));
  const tabs: Record<string, ReturnType<typeof tab>> = {
    bypass: tab(
      'Calls in bypass mode',
      BypassCalls,
      total && (callsIn(BYPASS_MODE) || (callsIn(null) > 0 ? null : 0)),
      callsIn(null) > 0 && `The mode of ${counted(callsIn(null), 'call')} is unknown.`,
    ),
    blocks: tab('Blocked calls', Blocks, total && (total.blocked || (total.prompt_unknown > 0 ? null : 0))),
    // Transcripts have neither.
    ...(has('telemetry') && {
      changes: tab('Mode changes', ModeChanges, changes && (changes.total?.count || (hasEvents ? 0 : null))),
      unmanaged: tab(
        'People with no managed settings',
        UnmanagedClients,
        people && (people.rows.length === 0 || people.next_cursor ? null : unmanaged),
        people &&
          !people.next_cursor &&
          `The clients of ${counted(usersIn(people.rows), 'person', 'people')} say whether they have any.`,
      ),
    }),
  };
  const { View, remark } = tabs[useChoice('view', tabs)] as ReturnType<typeof tab>;
  return (
    <Tabs label="Audit" tabs={tabs}>
      {remark && <p class="footnote">{remark}</p>}
      <View />
    </Tabs>
  );
}

function BypassCalls() {
  const { varies } = useService();
  const scope = narrow(usePlace(), { ...LOCAL, permission_mode: BYPASS_MODE });
  return (
    <>
      <div class="columns">
        {varies('user') && <Breakdown title="People" scope={scope} by="user" measures={['calls']} />}
        {varies('repository') && <Breakdown title="Repositories" scope={scope} by="repository" measures={['calls']} />}
      </div>
      <CallList title="Calls in bypass mode" note="The mode in which permission checks are skipped" scope={scope} />
    </>
  );
}

function Blocks() {
  const scope = narrow(usePlace(), { ...LOCAL, ...BLOCKED });
  const byClassifier = narrow(scope, { decided_by: 'classifier' });
  return (
    <>
      <div class="columns">
        <Breakdown title="Who blocked" scope={scope} by="decided_by" measures={['calls']} />
        <Breakdown title="Classifier reasons" scope={byClassifier} by="classifier_category" measures={['calls']} />
      </div>
      <CallList title="Blocked calls" note="Rejected without a person being asked" scope={scope} />
    </>
  );
}
