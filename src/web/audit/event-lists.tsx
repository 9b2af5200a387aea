import type { ComponentChildren } from 'preact';
import { isOfOrigin } from '../../calls/dimensions.ts';
import { type RowOf, textAt } from '../api/answers.ts';
import type { Params } from '../api/request.ts';
import { useAnswer } from '../api/use-answer.ts';
import { useCallsHref } from '../calls/use-calls-href.ts';
import { ExportButton } from '../components/export-button.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Badge, Name } from '../components/name.tsx';
import { Pager } from '../components/pager.tsx';
import { Panel } from '../components/panel.tsx';
import { type Column, Table } from '../components/table.tsx';
import { hrefOf, usePlace } from '../place/place.ts';
import { keeping, paramsOf } from '../place/scope.ts';
import { formatCount, formatTime } from '../words/formats.ts';
import { labelOf } from '../words/labels.ts';

type Row = RowOf<'/events'> & Readonly<Record<string, unknown>>;

export const BYPASS_MODE = 'bypassPermissions';
export const MODE_CHANGES = { name: 'permission_mode_changed' };
export const START_UPS = { name: 'managed_settings_resolved' };
export const UNMANAGED = { ...START_UPS, 'attribute.managed_settings.sources': '[]' };

const attributeOf = (row: Row, key: string) => textAt((row.attributes ?? {}) as Row, key);
const named = (dimension: 'user' | 'team' | 'version' | 'repository'): Column<Row> => ({
  label: labelOf(dimension),
  cell: (row) => <Name value={textAt(row, dimension)} />,
});
const Mode = ({ mode }: { mode: string | null }) => (
  <Badge tone={mode === BYPASS_MODE ? 'bad' : 'plain'}>{mode ?? 'unknown'}</Badge>
);

export function ModeChanges() {
  const scope = keeping(usePlace(), isOfOrigin);
  const time = (row: Row) => {
    const id = textAt(row, 'session_id');
    return <a href={id ? hrefOf({ ...scope, page: 'sessions', id }) : undefined}>{formatTime(textAt(row, 'time'))}</a>;
  };
  const change = (row: Row) => (
    <>
      <Mode mode={attributeOf(row, 'from_mode')} /> → <Mode mode={attributeOf(row, 'to_mode')} />
    </>
  );
  const columns: Column<Row>[] = [
    { label: 'Time', cell: (row) => <b>{time(row)}</b> },
    { label: 'Change', kind: 'wide', cell: change },
    { label: 'Trigger', cell: (row) => <Name value={attributeOf(row, 'trigger')} /> },
    named('user'),
    named('repository'),
  ];
  return <EventList title="Mode changes" note="Each leads to its session" params={MODE_CHANGES} columns={columns} />;
}

export function UnmanagedClients() {
  const [place, callsHref] = [usePlace(), useCallsHref()];
  const user = (row: Row) => (
    <a href={callsHref(place, { where: { user: textAt(row, 'user') } })}>
      <Name value={textAt(row, 'user')} />
    </a>
  );
  return (
    <EventList
      title="Clients with no managed settings"
      note="These people can turn telemetry off, and no company rule binds them. Old clients do not say either way"
      params={{ ...UNMANAGED, group_by: 'user,team,version' }}
      columns={[
        { label: 'User', kind: 'wide', cell: user },
        named('team'),
        named('version'),
        { label: 'Times reported', kind: 'number', cell: (row) => formatCount(Number(row.count)) },
      ]}
    />
  );
}

interface Props {
  readonly title: string;
  readonly note: ComponentChildren;
  readonly params: Params;
  readonly columns: readonly Column<Row>[];
}

function EventList({ title, note, params, columns }: Props) {
  const place = usePlace();
  const events = useAnswer('/events', { ...paramsOf(place), ...params, cursor: place.options?.cursor, limit: 50 });
  return (
    <Panel title={title} note={note} actions={<ExportButton name="events" of={events.request} most={10_000} />}>
      <Loaded asking={events}>
        {({ rows, next_cursor }) => (
          <>
            <Table<Row> label={title} columns={columns} rows={rows} />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
