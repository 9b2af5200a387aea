import { promisify } from 'node:util';
import { gunzip, inflate } from 'node:zlib';
import { LIMITS } from '../limits.ts';
import { WireWriter } from '../protobuf/wire-writer.ts';
import { Refusal } from '../refusal.ts';
import { unsnappy } from './unsnappy.ts';
import { unzstd } from './unzstd.ts';

export const tooLarge = () =>
  new Refusal('too_large', `the body is over ${LIMITS.bodyBytes / 2 ** 20} MiB after decompression`);

const bounded = { maxOutputLength: LIMITS.bodyBytes, chunkSize: 256 * 1024 };
const zlib = (body: Buffer) => promisify(inflate)(body, bounded);

/** By the names that a Collector's `compression` setting puts in `Content-Encoding`. */
const CODECS = new Map<string, (body: Buffer) => Buffer | Promise<Buffer>>([
  ['identity', (body) => body],
  ['gzip', (body) => promisify(gunzip)(body, bounded)],
  ['deflate', zlib],
  ['zlib', zlib],
  ['zstd', collected(unzstd)],
  ['snappy', collected(unsnappy)],
  ['x-snappy-framed', collected(unsnappy)],
]);

/** The function that undoes a `Content-Encoding`. Both throw a `Refusal`. */
export function decompressor(encoding: string, header = 'Content-Encoding'): (body: Buffer) => Promise<Buffer> {
  const codec = CODECS.get(encoding);
  if (!codec) throw new Refusal('unsupported', `${header} must be one of ${[...CODECS.keys()].join(', ')}`);
  return async (body) => {
    try {
      return await codec(body);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge();
      throw new Refusal('undecodable', `the body is not valid ${encoding}`);
    }
  };
}

function assertFits(bytes: number): void {
  if (bytes > LIMITS.bodyBytes) throw tooLarge();
}

function collected(codec: typeof unzstd): (body: Buffer) => Buffer {
  return (body) => {
    const output = new WireWriter();
    const add = (piece: Uint8Array) => {
      assertFits(output.length + piece.length);
      output.raw(piece);
    };
    codec(body, add, assertFits);
    return output.finish();
  };
}
