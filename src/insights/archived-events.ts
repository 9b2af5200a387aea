import { type Dimension, type OriginDimension, RESOURCE_PREFIX } from '../calls/dimensions.ts';
import type { Origin } from '../calls/origin.ts';
import { type TeamOf, teamsBy } from '../calls/person.ts';
import type { OtlpRecord } from '../otlp/records.ts';
import { originOf, sessionOf } from '../sources/origin-of.ts';
import { recordTime } from '../sources/record-name.ts';
import { eachRecord } from '../store/chunk-entries.ts';
import type { Filter, Selection, StoreReader } from '../store/contract.ts';

export interface ArchivedEvent {
  readonly name: string;
  readonly time: number;
  readonly record: OtlpRecord;
  /** For one of `RECORD_DIMENSIONS`, or a resource attribute. */
  valueFor(dimension: Dimension): string | null;
}

/** The selected events, a chunk at a time. No event of a later chunk is newer than `last`. */
export async function* archivedEvents(
  store: StoreReader,
  selection: Selection,
  names: readonly string[] | undefined,
): AsyncGenerator<{ last: number; events: ArchivedEvent[] }> {
  const teamOf = teamsBy(await store.roster());
  const from = Math.max(selection.from, await store.watermark());
  for await (const { last, request } of store.archive(selection, { signal: 'logs', ...(names && { names }) })) {
    const events: ArchivedEvent[] = [];
    eachRecord('logs', request, (record, name) => {
      const time = Math.floor(recordTime(record));
      if (time < from || time >= selection.to || (names && !names.includes(name))) return;
      const valueFor = valuesOf(record, teamOf);
      if (holdAll(selection.filters, valueFor)) events.push({ name, time, record, valueFor });
    });
    yield { last, events };
  }
}

/** Whether a record passes filters on `RECORD_DIMENSIONS` and resource attributes. */
export const matchesRecord = (filters: readonly Filter[], record: OtlpRecord, teamOf: TeamOf): boolean =>
  holdAll(filters, valuesOf(record, teamOf));

const holdAll = (filters: readonly Filter[], valueFor: ArchivedEvent['valueFor']) =>
  filters.every(({ dimension, values }) => values.includes(valueFor(dimension)));

function valuesOf(record: OtlpRecord, teamOf: TeamOf): ArchivedEvent['valueFor'] {
  let origin: Origin | undefined;
  return (dimension) => {
    if (dimension === 'session_id') return sessionOf(record);
    origin ??= originOf(record);
    if (dimension === 'team') return teamOf(origin);
    if (!dimension.startsWith(RESOURCE_PREFIX)) return origin[dimension as OriginDimension] ?? null;
    const value = JSON.parse(origin.resource)[dimension.slice(RESOURCE_PREFIX.length)];
    return typeof value === 'string' ? value : null;
  };
}
