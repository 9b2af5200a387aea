import type { ClassRow, Report as Content } from '../../reports/content/report.ts';
import { type Asking, useAnswer } from '../api/use-answer.ts';
import { measureColumns } from '../calls/measure-columns.tsx';
import { useCallsHref } from '../calls/use-calls-href.ts';
import { ExportButton } from '../components/export-button.tsx';
import { Findings } from '../components/findings.tsx';
import { Empty, Loaded } from '../components/loaded.tsx';
import { ColouredName } from '../components/name.tsx';
import { Panel } from '../components/panel.tsx';
import { Prose } from '../components/prose.tsx';
import type { Column } from '../components/table.tsx';
import { TablePanel } from '../components/table-panel.tsx';
import { hrefOf } from '../place/place.ts';
import { ALL, BASH, narrow, type Scope } from '../place/scope.ts';
import { Deliveries } from '../reports/deliveries.tsx';
import { FilterBadges } from '../reports/filter-badges.tsx';
import { formatPeriod } from '../words/formats.ts';

const scopeOf = ({ from, to, filters }: Content): Scope => ({ from: from ?? ALL, to: to ?? undefined, filters });

export function Report({ id }: { id: string }) {
  const run = useAnswer('/reports/:id', { id });
  return (
    <Loaded asking={run}>
      {({ report, headline, deliveries }) => (
        <>
          <p class="headline">
            <b>{report.title}</b>, {formatPeriod(report.from, report.to)} <FilterBadges filters={report.filters} />
          </p>
          <Deliveries deliveries={deliveries} />
          <Panel
            title="Findings"
            note="As they were sent"
            actions={
              <>
                <ExportButton name={id} of={run.request} format="html" />
                <ExportButton name={id} of={run.request} format="markdown" />
                <a class="button primary" href={hrefOf({ page: '', ...scopeOf(report) })}>
                  Explore this period
                </a>
              </>
            }
          >
            {report.findings.length === 0 && <Empty>{headline}</Empty>}
            <ol class="entries">
              {report.findings.map(({ text, action }) => (
                <li key={text}>
                  <p>
                    <Prose text={text} />
                  </p>
                  <p class="muted">
                    <Prose text={action} />
                  </p>
                </li>
              ))}
            </ol>
          </Panel>
          <Classes report={report} run={run} />
          {report.gaps.length > 0 && (
            <Panel title="Gaps in the data">
              <Findings findings={report.gaps} />
            </Panel>
          )}
        </>
      )}
    </Loaded>
  );
}

function Classes({ report, run }: { report: Content; run: Asking<unknown> }) {
  const callsHref = useCallsHref();
  const columns: Column<ClassRow>[] = [
    { label: 'Class', kind: 'wide', cell: (row) => <ColouredName value={row.bash_command_class} /> },
    ...measureColumns<ClassRow>(
      ['wait', 'calls', 'prompt_rate', 'approval_rate', 'blocked_rate', 'failure_rate'],
      ({ bash_command_class }, measure) => callsHref(narrow(scopeOf(report), { ...BASH, bash_command_class }), measure),
    ),
  ];
  const classes = { ...run, answer: { rows: report.classes } };
  return (
    <TablePanel title="Classes" asking={classes} columns={columns} order={{ option: 'sort', byDefault: '-wait' }} />
  );
}
