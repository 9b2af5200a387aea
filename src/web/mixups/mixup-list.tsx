import { useEffect, useRef } from 'preact/hooks';
import type { MixupKind } from '../../insights/mixups/explain.ts';
import type { CallRow } from '../../insights/rows/call-row.ts';
import type { RowOf } from '../api/answers.ts';
import { useAnswer } from '../api/use-answer.ts';
import { callHref, OpenCall } from '../calls/call-dialog.tsx';
import { CallName } from '../calls/call-parts.tsx';
import { ExportButton } from '../components/export-button.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { Badge } from '../components/name.tsx';
import { Pager } from '../components/pager.tsx';
import { Panel } from '../components/panel.tsx';
import { changed, hrefOf, usePlace } from '../place/place.ts';
import { paramsOf } from '../place/scope.ts';
import { formatTime } from '../words/formats.ts';

export const KINDS: Record<MixupKind, string> = {
  file_in_other_environment: 'File on the other side',
  package_in_other_environment: 'Package on the other side',
  variable_in_other_environment: 'Variable on the other side',
  sandbox_has_no_network: 'No network in the sandbox',
  state_lost: 'State was lost',
};

export const ANY_KIND = 'any';
const LISTED = 10;

/** Comes into view when a kind is chosen elsewhere on the page. */
export function MixupList() {
  const place = usePlace();
  const { kind: chosen, cursor } = place.options ?? {};
  const kind = chosen === ANY_KIND ? undefined : chosen;
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (chosen) list.current?.scrollIntoView();
  }, [chosen]);
  const mixups = useAnswer('/environments/mixups', { ...paramsOf(place), kind, cursor, limit: LISTED });
  const actions = (
    <>
      {kind && (
        <a class="button" href={hrefOf(changed(place, { options: { kind: ANY_KIND } }))}>
          Show every kind
        </a>
      )}
      <ExportButton name="mix-ups" of={mixups.request} most={10_000} />
    </>
  );
  return (
    <div ref={list}>
      <Panel title="Mix-ups" note="Newest first, each with what to change" actions={actions}>
        <Loaded asking={mixups} isQuiet>
          {({ rows, next_cursor }) => (
            <>
              <Entries rows={rows} />
              <Pager next={next_cursor} />
            </>
          )}
        </Loaded>
      </Panel>
    </div>
  );
}

function Entries({ rows }: { rows: readonly RowOf<'/environments/mixups'>[] }) {
  if (rows.length === 0) return <Empty>No mix-up was found.</Empty>;
  return (
    <>
      <ul class="entries">
        {rows.map(({ time, kind, subject, service, remedy, failed_call, made_by }, index) => (
          <li key={index}>
            <div class="entry-head">
              <Badge tone="warn">{KINDS[kind]}</Badge> <code>{subject}</code>
              <span class="muted">
                {service ?? 'unknown service'} · {formatTime(time)}
              </span>
            </div>
            {made_by && <Side verb="Seen" call={made_by} />}
            <Side verb="Failed" call={failed_call} />
            <p class="muted">{remedy}</p>
          </li>
        ))}
      </ul>
      <OpenCall among={rows.flatMap(({ failed_call, made_by }) => (made_by ? [failed_call, made_by] : failed_call))} />
    </>
  );
}

const Side = ({ verb, call }: { verb: string; call: CallRow }) => (
  <a class="side" href={callHref(usePlace(), call)}>
    <span>
      {verb} in the <b>{call.environment}</b>
    </span>
    <CallName call={call} />
  </a>
);
