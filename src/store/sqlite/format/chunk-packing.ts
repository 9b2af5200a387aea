import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';

/** Records compress well only in bulk. A chunk of the archive has from half to about twice this many bytes. */
export const CHUNK_BYTES = 192 * 1024;

/** The values of `archive.packed`. A loose chunk is small, and will be joined to others of its name. */
export const [LOOSE, PACKED, LOOSE_PACKED] = [0, 1, 2];

export const compress = (bytes: Uint8Array): Buffer =>
  brotliCompressSync(bytes, {
    params: { [constants.BROTLI_PARAM_QUALITY]: 1, [constants.BROTLI_PARAM_LGWIN]: 19 },
    chunkSize: 65_536,
  });

export const decompress = (bytes: Uint8Array): Buffer =>
  brotliDecompressSync(bytes, { chunkSize: 2 * CHUNK_BYTES + 16_384 });
