import { constants, type ServerHttp2Stream } from 'node:http2';
import type { ServerReadableStream } from '@grpc/grpc-js';
import { decompressor } from '../compression/decompress.ts';
import { Refusal } from '../refusal.ts';
import { readUpload } from './read-upload.ts';
import type { Slot } from './sink.ts';

/** A byte that says whether the message is compressed, and its length in four more. */
const PREFIX_BYTES = 5;

/** Not public in grpc-js, which is why package.json names its exact version. */
interface Internals {
  readonly call: { readonly stream: ServerHttp2Stream; readonly incomingEncoding: string };
}

/**
 * Takes the reading of a call's message over from grpc-js, which would buffer and inflate any number of messages at
 * once, wait for ever on a stalled one, and knows neither zstd nor Snappy. Call this as soon as the call starts. The
 * function that it returns reads the message, and resolves with what `Slot.store` opens.
 */
export function takeUpload(call: ServerReadableStream<Buffer, Buffer>): (slot: Slot) => Promise<() => Promise<Buffer>> {
  const { stream, incomingEncoding } = (call as unknown as Internals).call;
  stream.removeAllListeners('data');
  const drop = () => stream.close(constants.NGHTTP2_REFUSED_STREAM);

  return async (slot) => {
    const decompress = decompressor(incomingEncoding, 'grpc-encoding');
    const framed = await readUpload({ stream, framing: PREFIX_BYTES, drop }, slot);
    const message = framed.subarray(PREFIX_BYTES);
    if (framed.length < PREFIX_BYTES || framed.readUInt32BE(1) !== message.length) {
      throw new Refusal('undecodable', 'the call must hold exactly one whole message');
    }
    return async () => (framed[0] === 0 ? message : decompress(message));
  };
}
