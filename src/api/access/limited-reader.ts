import type { Dimension } from '../../calls/dimensions.ts';
import { teamsBy } from '../../calls/person.ts';
import { matchesRecord } from '../../insights/archived-events.ts';
import type { Limits } from '../../insights/asking/limits.ts';
import { RequestBuilder } from '../../otlp/protobuf/request-builder.ts';
import { Problem } from '../../runtime/problem.ts';
import { eachRecord } from '../../store/chunk-entries.ts';
import { ALL_TIME, type Filter, type Grouping, type Selection, type StoreReader } from '../../store/contract.ts';

/**
 * The store as a limited token sees it. This is the one place that enforces limits: a question gets nothing else to
 * read from, and a method that is not given a limited form here is refused.
 */
export function limitedReader(store: StoreReader, { filters, aggregatesBy }: Limits): StoreReader {
  const narrow = (selection: Selection) => ({ ...selection, filters: [...selection.filters, ...filters] });
  const tallied = (selection: Selection, grouping: Grouping) => {
    if (aggregatesBy) assertAggregate(selection, grouping, aggregatesBy);
    return narrow(selection);
  };
  const aggregates: Partial<StoreReader> = {
    tallyCalls: async (selection, grouping) => store.tallyCalls(tallied(selection, grouping), grouping),
    tallyUsage: async (selection, grouping) => store.tallyUsage(tallied(selection, grouping), grouping),
    watermark: () => store.watermark(),
    // The service's own health: counts of records, which belong to no team and name nobody.
    summary: () => store.summary(),
  };
  const details: Partial<StoreReader> = {
    calls: (selection, page) => store.calls(narrow(selection), page),
    scanCalls: (selection) => store.scanCalls(narrow(selection)),
    requests: (selection, limit) => store.requests(narrow(selection), limit),
    sessions: (selection, limit, after) => store.sessions(narrow(selection), limit, after),
    senders: (selection) => store.senders(narrow(selection)),
    archive: (...args) => limitedArchive(store, filters, args),
    roster: () => limitedRoster(store, filters),
  };
  const allowed = aggregatesBy ? aggregates : { ...aggregates, ...details };
  const refuse = () => {
    throw forbidden(
      aggregatesBy
        ? 'this token reads only aggregates, and this answer is made from single calls, sessions, events or reports'
        : "this token is limited to a filter, and this answer covers everyone's data",
    );
  };
  return new Proxy(allowed as StoreReader, {
    get: (_, method: keyof StoreReader) => allowed[method] ?? (method in store ? refuse : undefined),
  });
}

const forbidden = (message: string) => new Problem('forbidden', message);

function assertAggregate({ filters, search }: Selection, { by }: Grouping, allowed: readonly Dimension[]): void {
  // The empty text asks only whether there is a command.
  if (search) throw forbidden('this token reads only aggregates, and may not search commands');
  const barred = [...filters.map(({ dimension }) => dimension), ...by].find((each) => !allowed.includes(each));
  if (barred) {
    throw forbidden(`this token may not filter or group by ${barred}; choose from ${allowed.join(', ')}`);
  }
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
