import type { Call, JoinSettings } from '../calls/call.ts';
import type { Dimension } from '../calls/dimensions.ts';
import type { Origin } from '../calls/origin.ts';
import type { Roster } from '../calls/person.ts';
import type { Amounts } from '../calls/usage.ts';
import type { Signal } from '../otlp/records.ts';
import type { Rejections } from '../otlp/rejections.ts';
import type { Entry } from '../sources/entry.ts';
import type { Privacy } from '../sources/privacy/privacy.ts';
import type { AlikeCalls } from './alike-calls.ts';
import type { Fault } from './faults.ts';
import type { Rollup } from './tallies/rollup.ts';
import type { Tally } from './tallies/tally.ts';
import type { Interval } from './tallies/time-buckets.ts';
import type { UsageTally } from './tallies/usage-tally.ts';

/**
 * What changes a store. Every method is durable when it resolves. One that rejects may be tried again; a store that
 * is full, locked or out of reach rejects with an `unavailable` Problem, and recovers without being reopened.
 */
export interface StoreWriter {
  /**
   * Archives the entries and joins their parts, and adds `counts` to the counters. Any order, batching and repetition
   * gives the same answers. Every read that starts afterwards includes them. Resolves with those turned away: older
   * than the retention watermark, or past the limit on parts per call.
   */
  write(entries: readonly Entry[], counts: Readonly<Record<string, number>>): Promise<Rejections>;
  /** The same write, taking its entries one at a time, so that a store need not hold them all as objects. */
  gather(): Gathering;
  /** Saves documents together; a null body removes one. */
  putDocuments(documents: readonly DocumentChange[]): Promise<void>;
  /** Replaces the roster, which gives `team` to all stored calls at once. */
  setRoster(roster: Roster): Promise<void>;
  /**
   * Makes everything derived again from the archive, under new settings if given. Sealed days stay. With `privacy`, the
   * archive is first scrubbed by it, and no copy of what that removes stays in free space.
   */
  rebuild(settings?: Partial<JoinSettings>, privacy?: Privacy): Promise<{ records: number }>;
  /** Adds what another store had, where this one lacks it. Rejects if the watermark would pass records of its own. */
  restore(lasting: Lasting): Promise<void>;
  /**
   * One step of deriving everything again after a migration, beside reads and writes. Resolves with whether more is left
   * to do. Let it end before `rebuild`, `prune` or `forget`.
   */
  upgrade(): Promise<boolean>;
  /** One small step of retention. Resolves with whether more is left to do. */
  prune(retention: Retention): Promise<boolean>;
  /** Removes the records and all that was made from them, and leaves no copy in free space. Other writers go on. */
  forget(erasure: Erasure): Promise<void>;
  /** Throws if it can tell at once, without writing, that a write would fail or be lost. */
  check(): void;
  /** Finishes what is in flight. */
  close(): Promise<void>;
}

/** Nothing is stored before `write`, so one that is abandoned changes nothing. */
export interface Gathering {
  add(entry: Entry): void;
  write(counts: Readonly<Record<string, number>>): Promise<Rejections>;
}

/**
 * What reads a store. Answers are exact at all times. Nothing found is an empty list, never an error. Past
 * `QUERY_LIMITS.groups` a method rejects with a `too_large` Problem, and past the deadline with an `unavailable` one.
 */
export interface StoreReader {
  /** One group for each combination that has calls, in no order. Includes sealed days where they can answer. */
  tallyCalls(selection: Selection, grouping: Grouping): Promise<Tallied<Tally>>;
  tallyUsage(selection: Selection, grouping: Grouping): Promise<Tallied<UsageTally>>;
  /** Ordered by the sort field, then `key`, then `session_id`. Calls without the sort field are left out. */
  calls(selection: Selection, page: CallPage): Promise<StoredCall[]>;
  /** Every selected call, oldest first, in batches of bounded size. */
  scanCalls(selection: Selection): AsyncIterable<StoredCall[]>;
  /**
   * Every selected call once, in groups and in batches of bounded size. Calls far apart in time may be in separate
   * groups; otherwise the groups of one text follow each other.
   */
  scanAlike(selection: Selection, withDurations?: boolean): AsyncIterable<AlikeCalls[]>;
  /** Model requests, oldest first. */
  requests(selection: Selection, limit: number): Promise<StoredRequest[]>;
  /**
   * Sessions active in the range, by start and then id, both falling. Filters on the origin apply to the session's;
   * the others select sessions with such a call.
   */
  sessions(
    selection: Selection,
    limit: number,
    after?: Pick<StoredSession, 'start' | 'session_id'>,
  ): Promise<StoredSession[]>;
  /** Each distinct origin of a session or call in the range, with its last time. */
  senders(selection: Selection): Promise<{ origin: Origin; last: number }[]>;
  /** Archived records, each once, in chunks ordered by falling `last`. A chunk may have more than was asked for. */
  archive(range: Range, only?: ArchiveFilter): AsyncIterable<Chunk>;
  /** The chunks of the archive that are known to be unreadable, which every other method passes over. */
  damaged(): Promise<Damage[]>;
  /** Documents of a kind by falling id. */
  documents(kind: string, page?: { id?: string; before?: string; limit?: number }): Promise<StoredDocument[]>;
  roster(): Promise<Roster>;
  /** Nothing but sealed days is kept from before this time; 0 without retention. */
  watermark(): Promise<number>;
  /** Rejects while retention is midway through a day. */
  lasting(): Promise<Lasting>;
  summary(): Promise<Summary>;
  /** One read-only statement in the store's own dialect. */
  sql(statement: string, limit: number): Promise<{ columns: string[]; rows: unknown[][] }>;
  /** Copies the store to a new file while it is in use. */
  backup(file: string): Promise<void>;
  /** Reads fail once `steadyNow()` passes `time`, or `shouldStop` says so. */
  setDeadline(time: number, shouldStop?: () => boolean): void;
  close(): Promise<void>;
}

export const QUERY_LIMITS = { groups: 50_000 } as const;

/** Milliseconds since 1970; `from` is inclusive and `to` exclusive. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

export const ALL_TIME: Range = { from: 0, to: Date.UTC(9999, 0, 1) };

/** Any of `values`, where null selects a missing value. */
export interface Filter {
  readonly dimension: Dimension;
  readonly values: readonly (string | null)[];
}

export interface Selection extends Range {
  /** All must hold. A dimension may stand more than once. */
  readonly filters: readonly Filter[];
  /** Calls whose command contains this text, ignoring ASCII case. The empty text selects those that have a command. */
  readonly search?: string | undefined;
  /** Equals `to` where no end was asked for, and `to` only keeps out the future. */
  readonly openEnd?: number;
}

export interface Grouping {
  readonly by: readonly Dimension[];
  readonly buckets?: { readonly interval: Interval; readonly zone: string } | undefined;
}

export interface Group<T> {
  /** In the order of `Grouping.by`. */
  readonly values: readonly (string | null)[];
  /** The start of its time bucket. */
  readonly time: number | null;
  readonly tally: T;
}

export interface Tallied<T> {
  readonly groups: Group<T>[];
  /** Retention removed data in the range, and the groups lack it. */
  readonly isPartial: boolean;
}

export const CALL_SORTS = ['time', 'wait_ms', 'execution_ms', 'duration_ms'] as const;

export interface CallPage {
  readonly sort: (typeof CALL_SORTS)[number];
  readonly descending: boolean;
  readonly limit: number;
  /** The last call of the page before; an absent session is the empty text. */
  readonly after?: readonly [value: number, key: string, session: string] | undefined;
}

export interface StoredCall extends Call {
  readonly session_id: string | null;
  /** Unique in its session: see `AddressedPart.key` and `KEY_SEPARATOR`. */
  readonly key: string;
  readonly team: string | null;
}

export interface StoredRequest extends Amounts {
  readonly request_id: string | null;
  /** When it ended. */
  readonly time: number;
  readonly duration_ms: number | null;
  readonly model: string | null;
  readonly agent_id: string | null;
}

export interface StoredSession {
  readonly session_id: string;
  /** The times of its first and last records. */
  readonly start: number;
  readonly end: number;
  /** That of its first record among those that best name a user, and then a repository; of several, the least by `originKey`. */
  readonly origin: Origin;
  readonly team: string | null;
}

export interface ArchiveFilter {
  readonly signal?: Signal;
  readonly names?: readonly string[];
  /** Records that have one of these ASCII texts, in any case. */
  readonly mentioning?: readonly string[] | undefined;
}

export interface Damage {
  readonly name: string;
  readonly first: number;
  readonly last: number;
  readonly records: number;
}

export type ErasedRecord = Pick<Entry, 'time' | 'fingerprint' | 'session'> & Pick<Origin, 'user'>;

/** All that is stored of a person. */
export interface Erasure {
  /** In groups, which are best removed in this order. */
  readonly records: readonly (readonly ErasedRecord[])[];
  /** A shared one also has records that stay. */
  readonly sessions: readonly (Range & { readonly id: string; readonly isShared: boolean })[];
  /** The values of `user` that no record keeps. */
  readonly users: readonly string[];
}

export interface Chunk {
  readonly signal: Signal;
  /** No record in this chunk, or in a later one, is newer. */
  readonly last: number;
  /** An OTLP protobuf request. */
  readonly request: Buffer;
}

/** Small JSON state that is not telemetry: report runs, deliveries, alerts. */
export interface StoredDocument {
  readonly kind: string;
  readonly id: string;
  readonly body: string;
}

export type DocumentChange = Omit<StoredDocument, 'body'> & { readonly body: string | null };

export type SealedDay = Rollup & { readonly day: number };

/** What a store holds that cannot be made again from its archive, beside its settings and roster. */
export interface Lasting {
  readonly watermark: number;
  readonly sealedDays: readonly SealedDay[];
  readonly documents: readonly StoredDocument[];
}

/** Both are starts of UTC days, or 0 to keep for ever. */
export interface Retention {
  readonly commandsBefore: number;
  /** Calls from this day on have a wrong clock, and would otherwise keep their command text until they were old. */
  readonly commandsFrom?: number;
  /** Days before this are sealed into rollups by `SEALED_DIMENSIONS`, and lose their records and calls. */
  readonly callsBefore: number;
}

export interface Summary {
  readonly settings: JoinSettings;
  /** Those given to `write`, with the time of their last rise. */
  readonly counters: Readonly<Record<string, { readonly count: number; readonly last: number }>>;
  /** Distinct archived records by signal and name, with the times of the first and last. */
  readonly records: readonly { signal: Signal; name: string; count: number; first: number; last: number }[];
  /** Wait and execution spans that belong to no call, because their parent has not arrived. */
  readonly unjoinedParts: number;
  /** How far `upgrade` has come, from 0 to 1; null when there is nothing to do. */
  readonly upgradedShare: number | null;
  readonly bytes: number;
  /** What the system says of the store's disk, where it can be asked. */
  readonly fault?: Fault | undefined;
}
