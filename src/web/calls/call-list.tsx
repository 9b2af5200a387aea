import type { ComponentChildren } from 'preact';
import type { CallRow } from '../../insights/rows/call-row.ts';
import { useAnswer } from '../api/use-answer.ts';
import { ExportButton } from '../components/export-button.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Name } from '../components/name.tsx';
import { Pager } from '../components/pager.tsx';
import { Panel } from '../components/panel.tsx';
import { type Column, Table } from '../components/table.tsx';
import { changed, go, usePlace } from '../place/place.ts';
import { paramsOf, type Scope } from '../place/scope.ts';
import { formatDuration, formatTime } from '../words/formats.ts';
import { callHref, OpenCall } from './call-dialog.tsx';
import { CallName, CallResult } from './call-parts.tsx';

interface Props {
  readonly title: string;
  readonly note?: ComponentChildren;
  readonly scope: Scope;
  readonly limit?: number;
}

/** A scope's calls, a page at a time, with a search of their commands. */
export function CallList({ title, note, scope, limit = 50 }: Props) {
  const place = usePlace();
  const { sort, cursor, search } = place.options ?? {};
  const calls = useAnswer('/calls', { ...paramsOf(scope), sort, cursor, search, limit });

  const columns: Column<CallRow>[] = [
    {
      label: 'Call',
      kind: 'wide',
      cell: (call) => (
        <a href={callHref(place, call)}>
          <CallName call={call} />
        </a>
      ),
    },
    { label: 'Result', cell: (call) => <CallResult call={call} /> },
    { label: 'Decided by', cell: (call) => call.decided_by },
    { label: 'Wait', kind: 'number', name: 'wait_ms', cell: (call) => formatDuration(call.wait_ms) },
    { label: 'Execution', kind: 'number', name: 'execution_ms', cell: (call) => formatDuration(call.execution_ms) },
    { label: 'User', cell: (call) => <Name value={call.user} /> },
    { label: 'Repository', cell: (call) => <Name value={call.repository} /> },
    { label: 'Time', kind: 'number', name: 'time', cell: (call) => formatTime(call.time) },
  ];
  const actions = (
    <>
      <input
        type="search"
        aria-label="Search commands"
        placeholder="Search commands"
        key={search}
        defaultValue={search}
        onChange={({ currentTarget }) => go(changed(place, { options: { search: currentTarget.value || undefined } }))}
      />
      <ExportButton name="calls" request={calls.request} most={10_000} />
    </>
  );

  return (
    <Panel title={title} note={note} actions={actions}>
      <Loaded asking={calls}>
        {({ rows, next_cursor }) => (
          <>
            <Table
              label="Calls"
              columns={columns}
              rows={rows}
              empty="No call matches."
              order={{ option: 'sort', byDefault: '-time' }}
            />
            {sort?.endsWith('_ms') && (
              <p class="footnote">This order leaves out the calls for which its time is unknown.</p>
            )}
            <Pager next={next_cursor} />
            <OpenCall among={rows} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}
