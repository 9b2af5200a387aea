import { ClientSettings } from '../components/client-settings.tsx';
import { Findings } from '../components/findings.tsx';
import { Panel } from '../components/panel.tsx';
import { PageHeader } from '../frame/page-header.tsx';
import { useService } from '../frame/service.ts';

/** Stands in for every page until something has arrived. */
export function FirstRecord() {
  const { status, watching } = useService();
  const findings = status?.findings ?? [];
  return (
    <>
      <PageHeader title="Welcome" />
      {!watching.refusal && !status?.fault && (
        <p class="headline" role="status">
          <span class="pulse" /> <b>Waiting for the first record.</b> This page changes when it arrives.
        </p>
      )}
      <ClientSettings />
      {findings.length > 0 && (
        <Panel title="If nothing comes">
          <Findings findings={findings} />
        </Panel>
      )}
      <p class="muted">
        To look around first, run <code>toolscope demo</code>, which serves generated traffic.
      </p>
    </>
  );
}
