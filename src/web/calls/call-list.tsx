import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CallRow } from '../../insights/rows/call-row.ts';
import { useAnswer } from '../api/use-answer.ts';
import { ExportButton } from '../components/export-button.tsx';
import { Loaded } from '../components/loaded.tsx';
import { shortId } from '../components/name.tsx';
import { NothingHere } from '../components/nothing-here.tsx';
import { Pager } from '../components/pager.tsx';
import { Panel } from '../components/panel.tsx';
import { type Column, Table } from '../components/table.tsx';
import { useService } from '../frame/service.ts';
import { changed, go, hrefOf, type Place, usePlace } from '../place/place.ts';
import { paramsOf, type Scope } from '../place/scope.ts';
import { counted, formatDuration, formatTime } from '../words/formats.ts';
import { callHref, OpenCall } from './call-dialog.tsx';
import { CallName, CallResult } from './call-parts.tsx';

const DETAILS = ['user', 'repository'] as const;

interface Props {
  /** By default, the count of its calls where they fit on one page. */
  readonly title?: string;
  readonly note?: ComponentChildren;
  readonly scope: Scope;
  readonly limit?: number;
}

/** What selects calls beyond a scope. */
export const narrowingOf = ({ options: { search, program, failed_program } = {} }: Place) => ({
  search,
  program,
  failed_program,
});

/** A scope's calls, a page at a time, with a search of their commands. */
export function CallList({ title, note, scope, limit = 50 }: Props) {
  const [place, { varies }] = [usePlace(), useService()];
  const { sort, cursor, program = place.options?.failed_program } = place.options ?? {};
  const calls = useAnswer('/calls', { ...paramsOf(scope), ...narrowingOf(place), sort, cursor, limit });
  const whole = !cursor && !calls.isLoading && !calls.answer?.next_cursor && calls.answer?.rows;
  const details = DETAILS.filter(varies);

  const columns: Column<CallRow>[] = [
    {
      label: 'Call',
      kind: 'wide',
      cell: (call) => (
        <>
          <a href={callHref(place, call)}>
            <CallName call={call} />
          </a>
          <div class="call-details">
            {details.flatMap((name) => (call[name] ? shortId(call[name]) : [])).join(' · ')}
          </div>
        </>
      ),
    },
    { label: 'Result', cell: (call) => <CallResult call={call} /> },
    { label: 'Decided by', cell: (call) => call.decided_by },
    { label: 'Wait', kind: 'number', name: 'wait_ms', cell: (call) => formatDuration(call.wait_ms) },
    { label: 'Execution', kind: 'number', name: 'execution_ms', cell: (call) => formatDuration(call.execution_ms) },
    { label: 'Time', kind: 'number', name: 'time', cell: (call) => formatTime(call.time) },
  ];
  const ofProgram = (
    <>
      Whose main program is <code>{program || 'unknown'}</code>.{' '}
      <a href={hrefOf(changed(place, { options: { program: undefined, failed_program: undefined } }))}>
        Show any program
      </a>
    </>
  );
  const actions = (
    <>
      <Search />
      <ExportButton name="calls" of={calls.request} most={10_000} />
    </>
  );

  return (
    <Panel
      title={title ?? (whole ? counted(whole.length, 'call') : 'Calls')}
      note={program === undefined ? note : ofProgram}
      actions={actions}
    >
      <Loaded asking={calls}>
        {({ rows, next_cursor }) => (
          <>
            {rows.length === 0 && !sort && Object.values(narrowingOf(place)).every((each) => !each) ? (
              <NothingHere what="such calls" />
            ) : (
              <Table
                label="Calls"
                columns={columns}
                rows={rows}
                empty="No call matches."
                order={{ option: 'sort', byDefault: '-time' }}
              />
            )}
            {sort?.endsWith('_ms') && (
              <p class="footnote">This order lists only the calls for which its time is known.</p>
            )}
            <Pager next={next_cursor} />
            <OpenCall among={rows} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

/** Searches on Enter, and stops as soon as it is emptied. */
function Search() {
  const place = usePlace();
  const { search = '' } = place.options ?? {};
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = search;
  }, [search]);
  const apply = (text: string) => text !== search && go(changed(place, { options: { search: text || undefined } }));
  return (
    <input
      ref={input}
      type="search"
      aria-label="Search commands"
      placeholder="Search commands"
      onChange={({ currentTarget }) => apply(currentTarget.value)}
      onInput={({ currentTarget }) => currentTarget.value === '' && apply('')}
    />
  );
}
