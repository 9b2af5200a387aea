import { RequestBuilder } from '../../../otlp/protobuf/request-builder.ts';
import { type Entry, entryOf } from '../../../sources/entry.ts';
import { DEFAULT_PRIVACY } from '../../../sources/privacy/privacy.ts';
import { Scrubber } from '../../../sources/privacy/scrubber.ts';
import { eachRecord } from '../../chunk-entries.ts';

const scrubber = new Scrubber({ ...DEFAULT_PRIVACY, keepContent: true, commands: false });

/** The entry as it may be kept: from before `commandsBefore`, without command text. The same object if it has none. */
export function keepable(entry: Entry, commandsBefore: number): Entry {
  if (entry.time >= commandsBefore) return entry;
  const builder = new RequestBuilder();
  builder.add(entry.source, entry.bytes);
  let kept = entry;
  eachRecord(entry.signal, builder.finish(), (record, name) => {
    const scrubbed = scrubber.scrub(record, name);
    if (scrubbed !== record) kept = entryOf(scrubbed, name);
  });
  return kept;
}
