import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { decompressor } from '../otlp/compression/decompress.ts';
import { isZstd } from '../otlp/compression/unzstd.ts';
import { LIMITS } from '../otlp/limits.ts';
import { decodeRequest } from '../otlp/protobuf/decode-request.ts';
import { SIGNALS, type Signal } from '../otlp/records.ts';
import { Refusal } from '../otlp/refusal.ts';
import { countRejected, type Rejections } from '../otlp/rejections.ts';
import { type FilePiece, TOO_LARGE } from './file-piece.ts';
import { jsonPieces, readJsonFile } from './read-json-file.ts';

/**
 * Reads OTLP JSON, JSON lines, a protobuf request, or requests each behind a 4-byte length; gzipped or not.
 * Calls `onRead` with the bytes taken from the file.
 */
export async function* readExportFile(file: string, onRead: (bytes: number) => void): AsyncGenerator<FilePiece> {
  const stored = createReadStream(file, { highWaterMark: 1 << 20 });
  let [head, chunks] = await peek(counted(stored, onRead));
  if (head[0] === 0x1f && head[1] === 0x8b)
    [head, chunks] = await peek(pipeline(chunks, createGunzip({ chunkSize: 1 << 20 }), () => {}));
  if (isText(head)) yield* readJsonFile(chunks);
  else if (head[0] === 0x0a) yield protobufPiece('the request', await whole(chunks));
  else if (isFramed(head)) yield* readFramed(chunks);
  else yield { place: 'line 1', problem: 'not OTLP as UTF-8 JSON or as protobuf, plain or gzipped' };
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

async function* readFramed(chunks: AsyncIterable<Buffer>): AsyncGenerator<FilePiece> {
  let rest: Buffer = Buffer.alloc(0);
  let number = 1;
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= 4) {
      const end = 4 + rest.readUInt32BE(0);
      if (end > 4 + LIMITS.bodyBytes) throw new Refusal('too_large', `message ${number}: ${TOO_LARGE}`);
      if (rest.length < end) break;
      yield* await messagePieces(`message ${number++}`, Buffer.from(rest.subarray(4, end)));
      rest = rest.subarray(end);
    }
  }
  if (rest.length > 0) yield { place: `message ${number}`, problem: 'the file ends in the middle of it' };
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
