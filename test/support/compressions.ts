import { deflateSync, gzipSync } from 'node:zlib';
import crc32c from 'crc-32/crc32c.js';
import { compressFrameSync } from 'lz4-napi';
import snappy from 'snappyjs';

const littleEndian = (value, bytes) => {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntLE(value, 0, Math.min(bytes, 6));
  return buffer;
};
const slices = (body, size) =>
  Array.from({ length: Math.max(1, Math.ceil(body.length / size)) }, (_, n) => body.subarray(n * size, (n + 1) * size));

export const ZSTD_MAGIC = Buffer.from('28b52ffd', 'hex');
export const zstdBlock = (type, size, content, isLast) =>
  Buffer.concat([littleEndian(size * 8 + type * 2 + Number(isLast), 3), content]);

/** A frame with no checksum, of blocks that are stored or are one byte repeated. */
export function zstd(body, { withSize = false } = {}) {
  const header = withSize ? [Buffer.of(0xa0), littleEndian(body.length, 4)] : [Buffer.of(0, (19 - 10) * 8)];
  const blocks = slices(body, 128 * 1024).map((slice, n, all) => {
    const isRun = slice.length > 0 && slice.equals(Buffer.alloc(slice.length, slice[0]));
    return zstdBlock(Number(isRun), slice.length, isRun ? slice.subarray(0, 1) : slice, n === all.length - 1);
  });
  return Buffer.concat([ZSTD_MAGIC, ...header, ...blocks]);
}

/** Snappy's stream format. */
export function snappyStream(body) {
  const chunks = slices(body, 65_536).map((slice, n) => {
    const content = n === 1 ? slice : snappy.compress(slice);
    const sum = crc32c.buf(slice);
    const masked = littleEndian((((sum >>> 15) | (sum << 17)) + 0xa282ead8) >>> 0, 4);
    return Buffer.concat([Buffer.of(Number(n === 1)), littleEndian(content.length + 4, 3), masked, content]);
  });
  return Buffer.concat([Buffer.from('\xff\x06\0\0sNaPpY', 'latin1'), ...chunks]);
}

/** Each name that a Collector sends, with each format that it has sent under that name. */
export const COMPRESSIONS = [
  ['gzip', (body) => gzipSync(body, { level: 1 })],
  ['deflate', (body) => deflateSync(body, { level: 1 })],
  ['zlib', (body) => deflateSync(body, { level: 1 })],
  ['zstd', zstd],
  ['zstd', (body) => zstd(body, { withSize: true })],
  ['lz4', (body) => compressFrameSync(body, { contentChecksum: true })],
  ['snappy', (body) => snappy.compress(body)],
  ['snappy', snappyStream],
  ['x-snappy-framed', snappyStream],
];
