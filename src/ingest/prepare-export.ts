import { decodeInSteps } from '../otlp/protobuf/decode-request.ts';
import type { OtlpRecord, Signal } from '../otlp/records.ts';
import { BadRecord, type Rejections } from '../otlp/rejections.ts';
import { type Entry, entryOf } from '../sources/entry.ts';
import type { Scrubber } from '../sources/privacy/scrubber.ts';
import { otherAgentOf, recordName } from '../sources/record-name.ts';
import { rejectedCounter } from '../store/refused-entries.ts';
import { agentCounter, FOREIGN_COUNTER, receivedCounter, UNADDRESSED_COUNTER } from './counters.ts';

export interface PreparedExport {
  readonly entries: Entry[];
  readonly counts: Record<string, number>;
}

/**
 * Hands `take` the scrubbed entries of a protobuf request, in steps, and returns what the request adds to the counters.
 * Invalid records are added to `rejections`. Throws a `Refusal`.
 */
export function* readExport(
  signal: Signal,
  request: Buffer,
  scrubber: Scrubber,
  rejections: Rejections,
  take: (entry: Entry) => void,
): Generator<void, Record<string, number>> {
  let received = 0;
  let foreign = 0;
  let unaddressed = 0;
  const counts: Record<string, number> = {};
  yield* decodeInSteps(signal, request, rejections, (record) => {
    const name = recordName(record);
    if (name === null) {
      foreign++;
      const agent = otherAgentOf(record);
      if (agent) counts[agentCounter(agent)] = (counts[agentCounter(agent)] ?? 0) + 1;
      return;
    }
    const entry = scrubbedEntry(record, name, scrubber);
    for (const { key, parent } of entry.parts) if (key === null && parent === null) unaddressed++;
    received++;
    take(entry);
  });
  counts[receivedCounter(signal)] = received;
  counts[FOREIGN_COUNTER] = foreign;
  counts[UNADDRESSED_COUNTER] = unaddressed;
  for (const [reason, count] of rejections) counts[rejectedCounter(reason)] = count;
  return counts;
}

/** The same at once, with the entries as a list. */
export function prepareExport(
  signal: Signal,
  request: Buffer,
  scrubber: Scrubber,
  rejections: Rejections,
): PreparedExport {
  const entries: Entry[] = [];
  const steps = readExport(signal, request, scrubber, rejections, (entry) => entries.push(entry));
  let step = steps.next();
  while (!step.done) step = steps.next();
  return { entries, counts: step.value };
}

/** A record that trips a defect of ours would do so on every retry, and take its whole export with it. */
function scrubbedEntry(record: OtlpRecord, name: string, scrubber: Scrubber): Entry {
  try {
    return entryOf(scrubber.scrub(record, name), name);
  } catch (error) {
    if (error instanceof BadRecord) throw error;
    throw new BadRecord(`toolscope failed to read the record (${(error as Error).name}); please report this`);
  }
}
