import { Prose } from '../components/prose.tsx';
import { formatRate, sentence } from '../words/formats.ts';
import { useService } from './service.ts';

/** What keeps every page's figures from being current. */
export function Banner() {
  const { watching, status } = useService();
  if (watching.refusal) {
    return (
      <p class="notice bad" role="alert">
        {sentence(watching.refusal.message)} This page keeps trying.
      </p>
    );
  }
  const fault = status?.findings.find(({ code }) => code === status.fault?.cause);
  if (fault) {
    return (
      <p class="notice bad" role="alert">
        <span>
          <b>{fault.message}</b> <Prose text={fault.fix} />
        </span>
      </p>
    );
  }
  const progress = status?.upgrade_progress ?? null;
  if (progress === null) return null;
  return (
    <p class="notice plain" role="status">
      <progress value={progress} aria-label="Upgrade" /> Upgrading stored calls: {formatRate(progress)}. Until then,
      their time lost, purposes and risks are unknown.
    </p>
  );
}
