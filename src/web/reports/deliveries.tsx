import type { Delivery } from '../../reports/documents.ts';
import { Badge, type Tone } from '../components/name.tsx';
import { counted, formatTime, sentence } from '../words/formats.ts';

/** An error beside any state but `failed` means that it is not what it seems. */
function stateOf({ state, error }: Delivery): [string, Tone] {
  if (state === 'failed') return ['failed', 'bad'];
  if (state === 'pending') return error ? ['failing', 'bad'] : ['sending', 'plain'];
  return state === 'partial' || error ? ['partly delivered', 'warn'] : ['delivered', 'good'];
}

export function Deliveries({ deliveries }: { deliveries: readonly Delivery[] }) {
  return (
    <ul class="deliveries">
      {deliveries.map((delivery) => {
        const { id, destination, attempts, next_attempt, error } = delivery;
        const [state, tone] = stateOf(delivery);
        return (
          <li key={id}>
            <Badge tone={tone}>
              {destination}: {state}
            </Badge>{' '}
            {error && (
              <span class="muted">
                {sentence(error)}.
                {next_attempt && ` After ${counted(attempts, 'attempt')}, the next is at ${formatTime(next_attempt)}.`}
              </span>
            )}
          </li>
        );
      })}
    </ul>
  );
}
