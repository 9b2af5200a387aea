import type { Alert, Notice } from '../../reports/documents.ts';
import { useAnswer } from '../api/use-answer.ts';
import { ExportButton } from '../components/export-button.tsx';
import { Fold } from '../components/fold.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Badge, type Tone } from '../components/name.tsx';
import { Panel } from '../components/panel.tsx';
import { formatTime, sentence } from '../words/formats.ts';
import { Deliveries } from './deliveries.tsx';
import { FilterBadges } from './filter-badges.tsx';

const ASK_EVERY_MS = 10_000;
const TONES: Record<Alert['state'] | Notice['state'], Tone> = {
  firing: 'bad',
  ok: 'good',
  resolved: 'good',
  unknown: 'plain',
};

export function Alerts({ team }: { team: readonly string[] | undefined }) {
  const alerts = useAnswer('/alerts', { team }, { againAfter: ASK_EVERY_MS });
  const notices = alerts.answer?.notices ?? [];
  return (
    <div class="stack">
      <Panel
        title="Alerts"
        note={team ? 'Only those limited to this team' : 'Those that fire come first'}
        actions={<ExportButton name="alerts" of={alerts.request} />}
      >
        <Loaded asking={alerts}>
          {({ rows }) =>
            rows.length === 0 ? (
              <Empty>
                No {team && 'such '}alert is set. Add them under <code>alerts</code> in the config file.
              </Empty>
            ) : (
              <ul class="entries">
                {rows.map((alert) => (
                  <AlertEntry key={alert.name} {...alert} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Panel>
      {notices.length > 0 && (
        <Panel title="Alert messages" note="Newest first">
          <Fold items={notices} most={5}>
            {(shown) => (
              <ul class="entries">
                {shown.map((notice) => (
                  <NoticeEntry
                    key={notice.id}
                    {...notice}
                    filters={alerts.answer?.rows.find(({ name }) => name === notice.alert)?.filters}
                  />
                ))}
              </ul>
            )}
          </Fold>
        </Panel>
      )}
    </div>
  );
}

function AlertEntry({ name, filters, state, is_clearing, reason, since, condition, error, reading, firing }: Alert) {
  return (
    <li>
      <div class="entry-head">
        <b>{name}</b> <Badge tone={is_clearing ? 'warn' : TONES[state]}>{is_clearing ? 'clearing' : state}</Badge>
        <FilterBadges filters={filters} />
        <span class="muted">since {formatTime(since)}</span>
      </div>
      {(firing.length > 0 || !reading ? firing : [reading]).map(({ message }) => (
        <p key={message}>{message}</p>
      ))}
      {reason && <p>{reason}</p>}
      <p class="muted">Fires when: {condition}</p>
      {error && <p class="notice bad">{sentence(error)}</p>}
    </li>
  );
}

function NoticeEntry({ alert, state, time, readings, deliveries, filters }: Notice & Partial<Pick<Alert, 'filters'>>) {
  return (
    <li>
      <div class="entry-head">
        <b>{alert}</b> <Badge tone={TONES[state]}>{state}</Badge>
        <FilterBadges filters={filters} />
        <span class="muted">{formatTime(time)}</span>
      </div>
      <p class="muted">{readings.map(({ message }) => message).join(' ')}</p>
      <Deliveries deliveries={deliveries} />
    </li>
  );
}
