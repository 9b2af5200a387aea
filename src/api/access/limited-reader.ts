import { teamsBy } from '../../calls/person.ts';
import { matchesRecord } from '../../insights/archived-events.ts';
import type { Limits } from '../../insights/asking/limits.ts';
import { GENERATED_COUNTER } from '../../insights/status/status.ts';
import { RequestBuilder } from '../../otlp/protobuf/request-builder.ts';
import { Problem } from '../../runtime/problem.ts';
import { eachRecord } from '../../store/chunk-entries.ts';
import { ALL_TIME, type Filter, type Selection, type StoreReader, type Summary } from '../../store/contract.ts';
import { PRIVACY_SETTINGS } from '../../store/own-documents.ts';
import type { Tally } from '../../store/tallies/tally.ts';
import { DAY } from '../../store/tallies/time-buckets.ts';
import { aggregated, type TallyOf } from './aggregates.ts';

/**
 * The store as a limited token sees it. This is the one place that enforces limits: a question gets nothing else to
 * read from, and a method that is not given a limited form here is refused.
 */
export function limitedReader(store: StoreReader, { filters, aggregates }: Limits, now: number): StoreReader {
  const narrow = (selection: Selection) => ({ ...selection, filters: [...selection.filters, ...filters] });
  const limited = <T extends { merge(other: T): void }>(tally: TallyOf<T>): TallyOf<T> =>
    aggregates ? aggregated(tally, aggregates, filters, now) : (selection, by) => tally(narrow(selection), by);
  const tallyCalls = limited(store.tallyCalls.bind(store));
  const tallies: Partial<StoreReader> = {
    tallyCalls,
    tallyUsage: limited(store.tallyUsage.bind(store)),
    watermark: () => store.watermark(),
    documents: async (kind, page) => (kind === PRIVACY_SETTINGS.kind ? store.documents(kind, page) : refuse()),
    summary: () => limitedSummary(store, tallyCalls),
  };
  const details: Partial<StoreReader> = {
    calls: (selection, page) => store.calls(narrow(selection), page),
    scanCalls: (selection) => store.scanCalls(narrow(selection)),
    scanAlike: (selection, withDurations) => store.scanAlike(narrow(selection), withDurations),
    requests: (selection, limit) => store.requests(narrow(selection), limit),
    sessions: (selection, limit, after) => store.sessions(narrow(selection), limit, after),
    senders: (selection) => store.senders(narrow(selection)),
    archive: (...args) => limitedArchive(store, filters, args),
    roster: () => limitedRoster(store, filters),
  };
  const allowed = aggregates ? tallies : { ...tallies, ...details };
  const refuse = (): never => {
    throw new Problem(
      'forbidden',
      aggregates
        ? 'this token reads only aggregates, and this answer is made from single calls, sessions, events or reports'
        : "this token is limited to a filter, and this answer covers everyone's data",
    );
  };
  return new Proxy(allowed as StoreReader, {
    get: (_, method: keyof StoreReader) => allowed[method] ?? (method in store ? refuse : undefined),
  });
}

/** The service's counts are the company's. In place of its records stand the days on which the token sees calls. */
async function limitedSummary(store: StoreReader, tallyCalls: TallyOf<Tally>): Promise<Summary> {
  const { upgradedShare, settings, counters } = await store.summary();
  const { groups } = await tallyCalls(
    { ...ALL_TIME, filters: [] },
    { by: [], buckets: { interval: 'day', zone: 'UTC' } },
  );
  const days = groups.map(({ time }) => time ?? 0);
  const count = groups.reduce((sum, { tally }) => sum + tally.counts().calls, 0);
  const calls = {
    signal: 'traces',
    name: 'calls',
    count,
    first: Math.min(...days),
    last: Math.max(...days) + DAY - 1,
  } as const;
  return {
    settings,
    counters: Object.fromEntries(Object.entries(counters).filter(([name]) => name === GENERATED_COUNTER)),
    records: count > 0 ? [calls] : [],
    unjoinedParts: 0,
    upgradedShare,
    bytes: 0,
  };
}

async function* limitedArchive(
  store: StoreReader,
  filters: readonly Filter[],
  args: Parameters<StoreReader['archive']>,
) {
  const teamOf = teamsBy(await store.roster());
  for await (const chunk of store.archive(...args)) {
    const kept = new RequestBuilder();
    eachRecord(chunk.signal, chunk.request, (record) => {
      if (matchesRecord(filters, record, teamOf)) kept.add(record.source, record.bytes);
    });
    yield { ...chunk, request: kept.finish() };
  }
}

/** The people whom the filters select. Where the roster cannot tell, as for a repository, those who were seen there. */
async function limitedRoster(store: StoreReader, filters: readonly Filter[]) {
  const roster = [...(await store.roster())];
  if (filters.every(({ dimension }) => dimension === 'team')) {
    return new Map(roster.filter(([, team]) => filters.every(({ values }) => values.includes(team))));
  }
  const selection = { ...ALL_TIME, filters };
  const senders = (await store.senders(selection)).map(({ origin }) => origin.user);
  const callers = (await store.tallyCalls(selection, { by: ['user'] })).groups.map(({ values }) => values[0]);
  const seen = new Set([...senders, ...callers]);
  return new Map(roster.filter(([user]) => seen.has(user)));
}
