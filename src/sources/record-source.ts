import type { Origin } from '../calls/origin.ts';
import type { AddressedPart } from '../calls/part.ts';
import type { Usage } from '../calls/usage.ts';
import type { OtlpRecord } from '../otlp/records.ts';

/** A program whose records are kept. Each has a folder here, and is listed in `record-name.ts`. */
export interface RecordSource {
  /** Its records' names start with this, which no earlier source's do. */
  readonly prefix: string;
  /** The name under which a record is archived, or null for another program's. */
  nameOf(record: OtlpRecord): string | null;
  /** With its time, what makes a record the same as another, where that is not its origin and attributes. */
  identityOf?(record: OtlpRecord, name: string): string;
  /** What a scrubbed record says about calls. `time` is to the microsecond. */
  partsOf(record: OtlpRecord, name: string, time: number, origin: Origin): readonly AddressedPart[];
  /** The request or metric point that it reports. */
  usageOf(record: OtlpRecord, name: string, time: number): Usage | null;
}
