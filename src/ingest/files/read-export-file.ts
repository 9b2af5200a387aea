import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { decompressor } from '../../otlp/compression/decompress.ts';
import { isZstd, zstdFrameLength } from '../../otlp/compression/unzstd.ts';
import { LIMITS } from '../../otlp/limits.ts';
import { decodeRequest } from '../../otlp/protobuf/decode-request.ts';
import { SIGNALS, type Signal } from '../../otlp/records.ts';
import { Refusal } from '../../otlp/refusal.ts';
import { countRejected, type Rejections } from '../../otlp/rejections.ts';
import { type FilePiece, TOO_LARGE } from './file-piece.ts';
import { jsonPieces, readJsonFile } from './read-json-file.ts';

const CHUNK_BYTES = 1 << 20;

/**
 * Reads OTLP JSON, JSON lines, a protobuf request, or requests each behind a 4-byte length; plain, gzip or zstd.
 * Calls `onRead` with the bytes taken from the file.
 */
export async function* readExportFile(file: string, onRead: (bytes: number) => void): AsyncGenerator<FilePiece> {
  const stored = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  let [head, chunks] = await peek(counted(stored, onRead));
  if (head[0] === 0x1f && head[1] === 0x8b)
    [head, chunks] = await peek(pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}));
  else if (isZstd(head)) [head, chunks] = await peek(unzstdFrames(chunks));
  if (isText(head)) yield* readJsonFile(chunks);
  else if (head[0] === 0x0a) yield protobufPiece('the request', await whole(chunks));
  else if (isFramed(head)) yield* readFramed(chunks);
  else yield { place: 'line 1', problem: 'not OTLP as UTF-8 JSON or as protobuf, plain, gzip or zstd' };
}

/** A protobuf request starts with a line feed and may go on with a brace, but soon has bytes that text never has. */
function isText(head: Buffer): boolean {
  return head.subarray(0, 512).every((byte) => byte >= 0x20 || byte === 0x09 || byte === 0x0a || byte === 0x0d);
}

/** A plausible length, and after it the first byte of protobuf, zstd or JSON. */
function isFramed(head: Buffer): boolean {
  if (head.length < 4) return false;
  const length = head.readUInt32BE(0);
  return length === 0 || (length < 2 * LIMITS.bodyBytes && [0x0a, 0x28, 0x7b].includes(head[4] ?? 0));
}

async function* counted(chunks: AsyncIterable<Buffer>, onRead: (bytes: number) => void): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    onRead(chunk.length);
    yield chunk;
  }
}

async function peek(chunks: AsyncIterable<Buffer>): Promise<[head: Buffer, all: Readable]> {
  const iterator = chunks[Symbol.asyncIterator]();
  const head: Buffer = (await iterator.next()).value ?? Buffer.alloc(0);
  async function* all() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return [head, Readable.from(all(), { objectMode: false })];
}

async function whole(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.bodyBytes) throw new Refusal('too_large', TOO_LARGE);
    pieces.push(chunk);
  }
  return Buffer.concat(pieces);
}

/** Cuts a stream into messages. `lengthOf` gives that of the first, or null while it cannot tell. */
async function* messagesOf(
  chunks: AsyncIterable<Buffer>,
  lengthOf: (bytes: Buffer) => number | null,
): AsyncGenerator<Buffer | 'cut off'> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    for (let end = lengthOf(rest); ; end = lengthOf(rest)) {
      if ((end ?? rest.length) > 4 + LIMITS.bodyBytes) throw new Refusal('too_large', TOO_LARGE);
      if (end === null || end > rest.length) break;
      yield rest.subarray(0, end);
      rest = rest.subarray(end);
    }
  }
  if (rest.length > 0) yield 'cut off';
}

async function* unzstdFrames(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const frame of messagesOf(chunks, zstdFrameLength)) {
    if (frame === 'cut off') throw new Refusal('undecodable', 'the file ends in the middle of a zstd frame');
    const bytes = await decompressor('zstd')(frame, LIMITS.fileFrameBytes);
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
  }
}

async function* readFramed(chunks: AsyncIterable<Buffer>): AsyncGenerator<FilePiece> {
  let number = 0;
  for await (const message of messagesOf(chunks, (bytes) => (bytes.length < 4 ? null : 4 + bytes.readUInt32BE(0)))) {
    const place = `message ${++number}`;
    if (message === 'cut off') yield { place, problem: 'the file ends in the middle of it' };
    else yield* await messagePieces(place, Buffer.from(message.subarray(4)));
  }
}

/** With `compression: zstd`, a Collector compresses each message, and puts JSON ones behind a length too. */
async function messagePieces(place: string, message: Buffer): Promise<FilePiece[]> {
  try {
    const request = isZstd(message) ? await decompressor('zstd')(message) : message;
    return request[0] === 0x7b ? jsonPieces(place, request) : [protobufPiece(place, request)];
  } catch (error) {
    if (error instanceof Refusal) return [{ place, problem: error.message }];
    throw error;
  }
}

/** Protobuf does not say which signal it holds. It is the one as which the most records have a time. */
function protobufPiece(place: string, request: Buffer): FilePiece {
  let best: { signal: Signal; score: number } | undefined;
  let problem = 'not an OTLP protobuf request';
  for (const signal of SIGNALS) {
    const rejections: Rejections = new Map();
    let score = 0;
    try {
      decodeRequest(signal, request, rejections, (record) => {
        if (record.time > 0) score++;
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.kind === 'too_large') problem = error.message;
      continue;
    }
    if (!best || score > best.score) best = { signal, score };
    if (score > 0 && countRejected(rejections) === 0) break;
  }
  return best ? { place, signal: best.signal, request, rejections: new Map() } : { place, problem };
}
