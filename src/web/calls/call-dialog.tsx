import { useLayoutEffect, useRef } from 'preact/hooks';
import { CALL_DIMENSIONS, isOfOrigin, listBehind } from '../../calls/dimensions.ts';
import type { CallRow } from '../../insights/rows/call-row.ts';
import { Facts } from '../components/facts.tsx';
import { Icon } from '../components/icon.tsx';
import { go, hrefOf, type Place, usePlace } from '../place/place.ts';
import { keeping } from '../place/scope.ts';
import { formatDuration, formatFullTime, printable } from '../words/formats.ts';
import { labelOf } from '../words/labels.ts';
import { CallResult, keyOf } from './call-parts.tsx';

const DIMENSIONS = Object.keys(CALL_DIMENSIONS).filter((name) => !listBehind(name)) as Exclude<
  keyof typeof CALL_DIMENSIONS,
  'risk'
>[];

const withCall = (place: Place, call?: string): Place => ({ ...place, options: { ...place.options, call } });

/** The address at which `OpenCall` shows this call. */
export const callHref = (place: Place, call: CallRow) => hrefOf(withCall(place, keyOf(call)));

/** Shows the one of these calls that the address names. */
export function OpenCall({ among }: { among: readonly CallRow[] }) {
  const key = usePlace().options?.call;
  const call = key && among.find((each) => keyOf(each) === key);
  return call ? <CallDialog call={call} /> : null;
}

function CallDialog({ call }: { call: CallRow }) {
  const place = usePlace();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const inSession = { ...keeping(place, isOfOrigin), page: 'sessions', options: { at: keyOf(call) } };
  const text = call.command ?? call.subject;
  const known = DIMENSIONS.filter((dimension) => call[dimension] !== null);

  return (
    <dialog ref={dialog} class="drawer" closedby="any" aria-label="Call" onClose={() => go(withCall(place))}>
      <header>
        <h2>{call.tool_name ?? 'A'} call</h2>
        <CallResult call={call} />
        <button type="button" aria-label="Close" onClick={() => dialog.current?.close()}>
          <Icon name="close" />
        </button>
      </header>
      {text !== null && <pre>{text.replace(/[^\n\t]+/g, printable)}</pre>}
      {call.session_id !== null && place.page !== 'sessions' && (
        <a class="button primary" href={hrefOf({ ...inSession, id: call.session_id })}>
          See it in its session
        </a>
      )}
      <Facts
        facts={[
          ['Time', formatFullTime(call.time)],
          ['Wait', formatDuration(call.wait_ms)],
          ['Execution', formatDuration(call.execution_ms)],
          ...(call.risks?.length ? [['Risks', call.risks.join(', ')] as const] : []),
          ...known.map((dimension) => [labelOf(dimension), call[dimension]] as const),
        ]}
      />
    </dialog>
  );
}
