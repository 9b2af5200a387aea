import type { Answer, RowOf } from '../api/answers.ts';
import { ClientSettings } from '../components/client-settings.tsx';
import { Coverage } from '../components/coverage.tsx';
import { Facts } from '../components/facts.tsx';
import { Findings } from '../components/findings.tsx';
import { Icon } from '../components/icon.tsx';
import { Loaded } from '../components/loaded.tsx';
import { Panel } from '../components/panel.tsx';
import type { Column } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { useService } from '../frame/service.ts';
import { formatBytes, formatCount, formatDuration, formatFullTime, formatTime } from '../words/formats.ts';

const COLUMNS: Column<RowOf<'/status'>>[] = [
  { label: 'Name', kind: 'wide', name: 'name', sortKey: (row) => row.name, cell: (row) => <code>{row.name}</code> },
  { label: 'Signal', name: 'signal', sortKey: (row) => row.signal, cell: (row) => row.signal },
  {
    label: 'Records',
    kind: 'number',
    name: 'count',
    sortKey: (row) => row.count,
    cell: (row) => formatCount(row.count),
  },
  { label: 'First', kind: 'number', name: 'first', sortKey: (row) => row.first, cell: (row) => formatTime(row.first) },
  { label: 'Last', kind: 'number', name: 'last', sortKey: (row) => row.last, cell: (row) => formatTime(row.last) },
];

export function Status() {
  const { watching: status, access } = useService();
  const isLimited = access.limited;
  const isOfTranscripts = status.answer?.findings.some(({ code }) => code === 'only_transcripts');
  return (
    <Loaded asking={status}>
      {(answer) => (
        <>
          <Panel title="Findings" note="The same as from toolscope doctor">
            {answer.findings.length > 0 ? (
              <Findings findings={answer.findings} />
            ) : (
              <p class="notice good">
                <Icon name="tick" /> Nothing is known to be missing.
              </p>
            )}
          </Panel>
          {answer.coverage && <Coverage {...answer.coverage} />}
          {!isLimited && !isOfTranscripts && <Health {...answer} />}
          {!isLimited && (
            <TablePanel
              title="The archive"
              asking={status}
              columns={COLUMNS}
              empty="Nothing has arrived."
              order={{ option: 'sort', byDefault: '-count' }}
            />
          )}
          {!isOfTranscripts && <ClientSettings />}
        </>
      )}
    </Loaded>
  );
}

function Health(status: Answer<'/status'>) {
  return (
    <div class="columns">
      <Panel title="Records">
        <Facts
          facts={[
            ['Spans', formatCount(status.received.traces)],
            ['Events', formatCount(status.received.logs)],
            ['Metric points', formatCount(status.received.metrics)],
            ['Duplicates, counted once', formatCount(status.duplicates)],
            ['Of other programs, not stored', formatCount(status.foreign)],
            ['Rejected', formatCount(status.rejected)],
            ['Waiting for their tool span', formatCount(status.unjoined_parts)],
          ]}
        />
      </Panel>
      <Panel title="The service">
        <Facts
          facts={[
            ['Last record', status.last_received ? formatFullTime(status.last_received) : 'never'],
            ['Calls', formatCount(status.calls)],
            ['Calls kept from', status.retained_from ? formatFullTime(status.retained_from) : 'the start'],
            ['Database', formatBytes(status.database_bytes ?? 0)],
            ['Shortest wait that is a prompt', formatDuration(status.min_prompt_ms)],
            ['Version', status.version],
            [
              'REST API',
              <a key="docs" class="link" href="docs">
                OpenAPI documentation
              </a>,
            ],
          ]}
        />
      </Panel>
    </div>
  );
}
