import { Problem } from '../../runtime/problem.ts';
import type { CallPage, Selection, StoredCall, StoreReader } from '../../store/contract.ts';
import { HOUR } from '../../store/tallies/time-buckets.ts';
import { where } from '../asking/selection.ts';
import { BySession } from '../comparing/chance.ts';
import { formatCount } from '../rows/in-words.ts';
import { callId, factsOf } from './conversations.ts';
import type { Mixup } from './explain.ts';
import { findMixups } from './find-mixups.ts';

/** Of calls that found something missing, with those before them in their conversations. */
const MOST_CALLS = 200_000;
const PAGE = 1000;
/** How far back its trace is searched for the calls before a history that was cut away. */
const TRACE_SEARCH_MS = HOUR;

const ofSdk = (selection: Selection) => where(selection, 'environment', 'sandbox', 'client');

/**
 * The mix-ups whose failed call is selected; `see` is given every selected call of the Claude SDK. What came before a
 * failure is read whatever the selection, since a range or a filter would cut off the call that made the subject.
 */
export async function readMixups(
  store: StoreReader,
  selection: Selection,
  see: (call: StoredCall) => void,
): Promise<Mixup[]> {
  const suspects: StoredCall[] = [];
  for await (const calls of store.scanCalls(ofSdk(selection))) {
    for (const call of calls) {
      see(call);
      if (factsOf(call).missing.length > 0) suspects.push(call);
    }
    assertRoom(suspects.length);
  }
  const selected = new Set(suspects.map((call) => callId(call)));
  return findMixups(await withHistories(store, suspects)).filter(({ failed }) => selected.has(callId(failed)));
}

/** The calls with a mix-up among all calls, by conversation: each call belongs to that of the call before it. */
export async function mixupsByConversation(store: StoreReader, selection: Selection): Promise<BySession> {
  const before = new Map<string, string>();
  const mixups = await readMixups(store, selection, (call) =>
    before.set(callId(call), callId(call, factsOf(call).after)),
  );
  const firstOf = (id: string) => {
    const path = new Set([id]);
    let first = id;
    for (let next = before.get(id); next !== undefined && !path.has(next); next = before.get(next)) {
      first = next;
      path.add(next);
    }
    for (const each of path) if (before.has(each)) before.set(each, first);
    return first;
  };
  const failed = new Set(mixups.map((mixup) => callId(mixup.failed)));
  const conversations = new BySession();
  for (const id of before.keys()) conversations.add(firstOf(id), Number(failed.has(id)), 1);
  return conversations;
}

/** Reads backwards from each suspect, since no call is later than one that follows it. Both lists are oldest first. */
async function withHistories(store: StoreReader, suspects: readonly StoredCall[]): Promise<StoredCall[]> {
  const kept = new Map<string, StoredCall>();
  const wanted = new Set<string>();
  const traces = new Set<string | null>();
  let searchTo = Number.POSITIVE_INFINITY;
  // The calls of one millisecond come in no useful order.
  let tied = new Map<string, StoredCall>();
  let now = Number.NaN;

  const keep = (last: StoredCall) => {
    for (let call: StoredCall | undefined = last; call && !kept.has(callId(call)); ) {
      kept.set(callId(call), call);
      wanted.delete(callId(call));
      const { after, cut } = factsOf(call);
      if (cut) {
        traces.add(call.trace_id);
        searchTo = call.time - TRACE_SEARCH_MS;
      }
      if (after === undefined) return;
      const before: string = callId(call, after);
      if (!kept.has(before)) wanted.add(before);
      call = tied.get(before);
    }
  };

  const ahead = new Map(suspects.map((call) => [callId(call), call]));
  const unread = [...suspects];
  let after: CallPage['after'];
  for (let to = 0; ; ) {
    if (wanted.size === 0 && !(now >= searchTo)) {
      while (unread.length > 0 && kept.has(callId(unread.at(-1) as StoredCall))) unread.pop();
      if (unread.length === 0) break;
      to = (unread.at(-1) as StoredCall).time + 1;
    }
    const page = await store.calls(ofSdk({ from: 0, to, filters: [] }), {
      sort: 'time',
      descending: true,
      limit: PAGE,
      after,
    });
    for (const call of page) {
      if (call.time !== now) [now, tied] = [call.time, new Map()];
      const id = callId(call);
      tied.set(id, call);
      if (ahead.has(id) || wanted.has(id) || traces.has(call.trace_id)) keep(call);
    }
    assertRoom(kept.size);
    const last = page[PAGE - 1];
    if (!last) break;
    after = [last.time, last.key, last.session_id ?? ''];
  }
  return [...kept.values()].sort((a, b) => a.time - b.time || (a.key < b.key ? -1 : 1));
}

function assertRoom(calls: number): void {
  if (calls <= MOST_CALLS) return;
  const most = formatCount(MOST_CALLS);
  throw new Problem('too_large', `matching would hold more than ${most} calls; narrow the range or name a service`);
}
