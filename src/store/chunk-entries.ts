import { decodeRequest } from '../otlp/protobuf/decode-request.ts';
import type { OtlpRecord, Signal } from '../otlp/records.ts';
import { Refusal } from '../otlp/refusal.ts';
import { type Entry, entryOf } from '../sources/entry.ts';
import { recordName } from '../sources/record-name.ts';

/** Calls `take` for each record of an archived request, with its name. */
export function eachRecord(signal: Signal, request: Buffer, take: (record: OtlpRecord, name: string) => void): void {
  try {
    decodeRequest(signal, request, new Map(), (record) => take(record, recordName(record) ?? record.name));
  } catch (error) {
    // It was whole when it was stored. Damage in it must not keep the other chunks from being read.
    if (!(error instanceof Refusal && error.kind === 'undecodable')) throw error;
  }
}

export function entriesIn(signal: Signal, request: Buffer): Entry[] {
  const entries: Entry[] = [];
  eachRecord(signal, request, (record, name) => entries.push(entryOf(record, name)));
  return entries;
}
