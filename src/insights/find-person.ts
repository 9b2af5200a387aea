import { caseless } from '../calls/person.ts';
import type { OtlpRecord } from '../otlp/records.ts';
import { invalid } from '../runtime/problem.ts';
import { entryOf } from '../sources/entry.ts';
import { sessionOf } from '../sources/origin-of.ts';
import {
  canNameUser,
  hasAny,
  isAnonymous,
  ownIds,
  type Sender,
  senderOf,
  sharersOf,
} from '../sources/privacy/personal-ids.ts';
import { eachRecord } from '../store/chunk-entries.ts';
import {
  ALL_TIME,
  type ErasedRecord,
  type Erasure,
  type Filter,
  type Range,
  type StoreReader,
} from '../store/contract.ts';

/** Whom to take where an id names several people: all of them, or those who have no other name. */
export type Shared = 'all' | 'anonymous' | undefined;

export interface Found {
  readonly erasure: Erasure;
  /** The ids that are the person's alone. */
  readonly ids: readonly string[];
  /** Ids on their records that others may have too, with the number of records that stay for it. */
  readonly spared: ReadonlyMap<string, number>;
}

const SESSIONS_AT_ONCE = 500;

/** Works out what `forget` would remove. It only reads. */
export async function findPerson(store: StoreReader, given: readonly string[], shared: Shared): Promise<Found> {
  const named = new Set(given.map(caseless));
  const beside = new Set(named);
  const leads = new Set(named);
  await search(store, ALL_TIME, [...named], (record) => {
    const sender = senderOf(record);
    for (const [attribute, id] of hasAny(sender, named) ? sender : []) {
      beside.add(id);
      if (canNameUser(attribute)) leads.add(id);
    }
  });

  const bySender = new Map<string, { sender: Sender; records: ErasedRecord[] }>();
  await search(store, ALL_TIME, [...leads], (record, name) => {
    const sender = senderOf(record);
    if (!hasAny(sender, leads)) return;
    const group = bySender.get(String(sender)) ?? { sender, records: [] };
    bySender.set(String(sender), group);
    group.records.push(removedOf(record, name));
  });
  const groups = [...bySender.values()];
  const senders = groups.map(({ sender }) => sender);
  for (const id of shared ? [] : named) {
    const people = sharersOf(id, named, senders);
    if (!people) continue;
    const some = people.slice(0, 5).join(', ') + (people.length > 5 ? ', …' : '');
    throw invalid(
      `${id} names several people (${some}), so nothing was removed: give an id that is one person's alone, or add --shared all or --shared anonymous`,
    );
  }
  const ids = shared === 'anonymous' ? new Set<string>() : ownIds(named, senders);
  const isTheirs = (sender: Sender) =>
    shared === 'anonymous' ? hasAny(sender, named) && isAnonymous(sender) : hasAny(sender, ids);
  const recordsOf = (isWanted: (sender: Sender) => boolean) =>
    groups.flatMap(({ sender, records }) => (isTheirs(sender) && isWanted(sender) ? records : []));
  const [direct, followed] = [
    recordsOf((sender) => hasAny(sender, named)),
    recordsOf((sender) => !hasAny(sender, named)),
  ];
  const theirs = [...direct, ...followed];
  const others = groups.filter(({ sender }) => !isTheirs(sender));
  const users = new Set([...ids, ...theirs.flatMap(({ user }) => user ?? [])]);
  for (const { records } of others) for (const { user } of records) users.delete(user ?? '');

  const { sessions, unnamed } = await sessionsOf(store, theirs, [...users], isTheirs, beside);
  const taken = new Set(unnamed.map(({ time, fingerprint }) => `${time} ${fingerprint}`));
  const spared = new Map<string, number>();
  for (const { sender, records } of others) {
    const id = sender.find(([, each]) => leads.has(each))?.[1] as string;
    const count = records.filter(({ time, fingerprint }) => !taken.has(`${time} ${fingerprint}`)).length;
    if (count > 0) spared.set(id, (spared.get(id) ?? 0) + count);
  }
  // Records with a named id go last: they lead to the others, if this is cut short and run again.
  return {
    erasure: { records: [[...unnamed, ...followed], direct], sessions, users: [...users] },
    ids: [...ids],
    spared,
  };
}

/** In a session that nobody else is seen in, a record that names nobody is theirs too. */
async function sessionsOf(
  store: StoreReader,
  theirs: readonly ErasedRecord[],
  users: readonly string[],
  isTheirs: (sender: Sender) => boolean,
  beside: ReadonlySet<string>,
) {
  const ids = [...new Set(theirs.flatMap(({ session }) => session ?? []))];
  // A session can outlive its records of the person.
  const filters: Filter[] = [{ dimension: 'user', values: users }];
  for (let at = 0; at < ids.length; at += SESSIONS_AT_ONCE)
    filters.push({ dimension: 'session_id', values: ids.slice(at, at + SESSIONS_AT_ONCE) });
  const found = new Map<string, Range & { isShared: boolean; unnamed: ErasedRecord[] }>();
  for (const filter of filters) {
    for (const { session_id, start, end } of await store.sessions({ ...ALL_TIME, filters: [filter] }, 2 ** 31 - 1))
      found.set(session_id, { from: start, to: end + 1, isShared: false, unnamed: [] });
  }
  for (const [id, session] of found) {
    await search(store, session, [id], (record, name) => {
      if (sessionOf(record) !== id) return;
      const sender = senderOf(record);
      if (isTheirs(sender)) return;
      if (isAnonymous(sender) && sender.every(([, each]) => beside.has(each)))
        session.unnamed.push(removedOf(record, name));
      else session.isShared = true;
    });
  }
  return {
    sessions: [...found].map(([id, { from, to, isShared }]) => ({ id, from, to, isShared })),
    unnamed: [...found.values()].flatMap(({ isShared, unnamed }) => (isShared ? [] : unnamed)),
  };
}

function removedOf(record: OtlpRecord, name: string): ErasedRecord {
  const { time, fingerprint, session, origin } = entryOf(record, name);
  return { time, fingerprint, session, user: origin.user };
}

/** Hands `take` at least each record of the range that has one of `ids`. */
async function search(
  store: StoreReader,
  { from, to }: Range,
  ids: readonly string[],
  take: (record: OtlpRecord, name: string) => void,
): Promise<void> {
  // Only ASCII reads the same in every case and form, and an id that was sent as a number is not there as text.
  const words = ids.map((id) => (id.match(/[ -~]+/g) ?? []).reduce((a, b) => (b.length > a.length ? b : a), ''));
  const mentioning = words.every((word) => Number.isNaN(Number(word))) ? words : undefined;
  for await (const { signal, request } of store.archive({ from, to }, { mentioning }))
    eachRecord(signal, request, take);
}
