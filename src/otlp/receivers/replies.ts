import { status } from '@grpc/grpc-js';
import { tagOf, VARINT } from '../protobuf/wire-reader.ts';
import { WireWriter } from '../protobuf/wire-writer.ts';
import type { Signal } from '../records.ts';
import { REFUSALS, type Refusal } from '../refusal.ts';
import { countRejected, describeRejected, type Rejections } from '../rejections.ts';

export type Encoding = 'protobuf' | 'json';

const REJECTED = { traces: 'rejectedSpans', logs: 'rejectedLogRecords', metrics: 'rejectedDataPoints' } as const;
const json = (value: unknown) => Buffer.from(JSON.stringify(value));
const numberAndText = (number: number, text: string) =>
  new WireWriter().varint(tagOf(1, VARINT)).varint(number).text(2, text).finish();

/** An export response, with a partial success only if something was rejected. */
export function successReply(signal: Signal, encoding: Encoding, rejections: Rejections): Buffer {
  const count = countRejected(rejections);
  if (count === 0) return encoding === 'json' ? json({}) : Buffer.alloc(0);
  const errorMessage = describeRejected(rejections);
  if (encoding === 'json') return json({ partialSuccess: { [REJECTED[signal]]: String(count), errorMessage } });
  return new WireWriter().bytes(1, numberAndText(count, errorMessage)).finish();
}

/** A `google.rpc.Status`. */
export function refusalReply(encoding: Encoding, { kind, message }: Refusal): Buffer {
  const code = status[REFUSALS[kind].grpc];
  return encoding === 'json' ? json({ code, message }) : numberAndText(code, message);
}
