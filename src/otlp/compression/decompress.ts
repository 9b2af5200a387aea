import { promisify } from 'node:util';
import { gunzip, inflate } from 'node:zlib';
import { LIMITS } from '../limits.ts';
import { Refusal } from '../refusal.ts';
import { unlz4 } from './unlz4.ts';
import { unsnappy } from './unsnappy.ts';
import { unzstd } from './unzstd.ts';

export const tooLarge = (most: number = LIMITS.bodyBytes) =>
  new Refusal('too_large', `the body is over ${most / 2 ** 20} MiB after decompression`);

/** Gives null if the result is over `most` bytes. */
type Codec = (body: Buffer, most: number) => Buffer | null | Promise<Buffer | null>;

const ofZlib =
  (codec: typeof gunzip): Codec =>
  (body, most) =>
    promisify(codec)(body, { maxOutputLength: most, chunkSize: 256 * 1024 }).catch((error) =>
      error.code === 'ERR_BUFFER_TOO_LARGE' ? null : Promise.reject(error),
    );

/** By the names that a Collector's `compression` setting puts in `Content-Encoding`. */
const CODECS = new Map<string, Codec>([
  ['identity', (body) => body],
  ['gzip', ofZlib(gunzip)],
  ['deflate', ofZlib(inflate)],
  ['zlib', ofZlib(inflate)],
  ['zstd', unzstd],
  ['snappy', unsnappy],
  ['x-snappy-framed', unsnappy],
  ['lz4', unlz4],
]);

/** The function that undoes a `Content-Encoding`. Both throw a `Refusal`. */
export function decompressor(encoding: string, header = 'Content-Encoding') {
  const codec = CODECS.get(encoding);
  if (!codec) throw new Refusal('unsupported', `${header} must be one of ${[...CODECS.keys()].join(', ')}`);
  return async (body: Buffer, most: number = LIMITS.bodyBytes): Promise<Buffer> => {
    let result: Buffer | null;
    try {
      result = await codec(body, most);
    } catch {
      throw new Refusal('undecodable', `the body is not valid ${encoding}`);
    }
    if (!result) throw tooLarge(most);
    return result;
  };
}
