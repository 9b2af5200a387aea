import { useAnswer } from '../api/use-answer.ts';
import { CallList } from '../calls/call-list.tsx';
import { usePlace } from '../place/place.ts';
import { paramsOf } from '../place/scope.ts';
import { counted, formatDuration } from '../words/formats.ts';
import { MEASURES } from '../words/measures.ts';

export function Calls() {
  const place = usePlace();
  const total = useAnswer('/stats', paramsOf(place)).answer?.total;
  // The totals know nothing of a search.
  if (!total || place.options?.search) return <CallList title="Calls" scope={place} />;
  const wait = `Time lost: ${formatDuration(MEASURES.wait.of(total))}`;
  return <CallList title={counted(total.calls, 'call')} note={wait} scope={place} />;
}
