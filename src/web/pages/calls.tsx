import { useAnswer } from '../api/use-answer.ts';
import { CallList, narrowingOf } from '../calls/call-list.tsx';
import { changed, hrefOf, usePlace } from '../place/place.ts';
import { paramsOf } from '../place/scope.ts';
import { counted, formatCount, formatDuration } from '../words/formats.ts';

const TIMES = ['wait_ms', 'execution_ms', 'duration_ms'] as const;

/** Its title counts the calls that it lists. */
export function Calls() {
  const place = usePlace();
  const stats = useAnswer('/stats', paramsOf(place));
  const total = stats.isLoading ? undefined : stats.answer?.total;
  // The totals know nothing of a search.
  const isNarrowed = Object.values(narrowingOf(place)).some((each) => each !== undefined);
  if (!total || isNarrowed) return <CallList scope={place} />;

  const sortedBy = TIMES.find((name) => place.options?.sort?.endsWith(name));
  const listed = sortedBy ? total[sortedBy].count : total.calls;
  const note =
    listed < total.calls ? (
      <>
        Left out of this order: {formatCount(total.calls - listed)}.{' '}
        <a href={hrefOf(changed(place, { options: { sort: undefined } }))}>Show {counted(total.calls, 'call')}</a>
      </>
    ) : (
      `Time lost: ${formatDuration(total.lost_ms)}`
    );
  return <CallList title={counted(listed, 'call')} note={note} scope={place} />;
}
