import { isOfOrigin } from '../../calls/dimensions.ts';
import { useAnswer } from '../api/use-answer.ts';
import { ExportButton } from '../components/export-button.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Badge } from '../components/name.tsx';
import { Pager } from '../components/pager.tsx';
import { Panel } from '../components/panel.tsx';
import { Prose } from '../components/prose.tsx';
import { hrefOf, usePlace } from '../place/place.ts';
import { keeping } from '../place/scope.ts';
import { Alerts } from '../reports/alerts.tsx';
import { Deliveries } from '../reports/deliveries.tsx';
import { FilterBadges } from '../reports/filter-badges.tsx';
import { formatPeriod, formatTime } from '../words/formats.ts';

const ASK_EVERY_MS = 10_000;

export function Reports() {
  const teams = usePlace().filters.team;
  const team = teams?.every((each) => each !== null) ? teams : undefined;
  return (
    <div class="columns apart">
      <Runs team={team} />
      <Alerts team={team} />
    </div>
  );
}

function Runs({ team }: { team: readonly string[] | undefined }) {
  const place = usePlace();
  const runs = useAnswer('/reports', { team, cursor: place.options?.cursor, limit: 15 }, { againAfter: ASK_EVERY_MS });
  return (
    <Panel
      title="Reports"
      note={team ? 'Only those limited to this team' : 'Newest first'}
      actions={<ExportButton name="reports" of={runs.request} most={1000} />}
    >
      <Loaded asking={runs}>
        {({ rows, next_cursor }) =>
          rows.length === 0 ? (
            <Empty>
              No {team && 'such '}report has run. Add one under <code>schedules</code> in the config file, or print one
              with <code>toolscope report</code>.
            </Empty>
          ) : (
            <>
              <ul class="entries">
                {rows.map(({ id, schedule, trigger, time, from, to, filters, headline, deliveries }) => (
                  <li key={id}>
                    <div class="entry-head">
                      <a class="link" href={hrefOf({ ...keeping(place, isOfOrigin), page: 'reports', id })}>
                        <b>{schedule}</b>, {formatPeriod(from, to)}
                      </a>
                      <FilterBadges filters={filters} />
                      {trigger === 'manual' && <Badge>manual</Badge>}
                      <span class="muted">{formatTime(time)}</span>
                    </div>
                    <p>
                      <Prose text={headline} />
                    </p>
                    <Deliveries deliveries={deliveries} />
                  </li>
                ))}
              </ul>
              <Pager next={next_cursor} />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}
