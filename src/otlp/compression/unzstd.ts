import { decompress, init } from '@bokuweb/zstd-wasm';

// The layout of a frame is in RFC 8878, section 3.1.
const MAGIC = 0xfd2fb528;
const SKIPPABLE = 0x184d2a5;
const RUN_BLOCK = 1;
/** The library makes room for the size that the first frame states. This empty one states none, so ours applies. */
const UNSIZED_FRAME = Buffer.from('28b52ffd0000010000', 'hex');
const NO_ROOM = /code -70$/;

let ready: Promise<void> | undefined;

export const isZstd = (bytes: Buffer): boolean => bytes.length >= 4 && bytes.readUInt32LE(0) === MAGIC;

/** Verifies the checksums of frames that have one. Null if the result is over `most` bytes. */
export async function unzstd(frames: Buffer, most: number): Promise<Buffer | null> {
  ready ??= init();
  await ready;
  try {
    return Buffer.from(decompress(Buffer.concat([UNSIZED_FRAME, frames]), { defaultHeapSize: most }).buffer);
  } catch (error) {
    if (NO_ROOM.test((error as Error).message)) return null;
    throw error;
  }
}

/** The length of the frame that `bytes` starts with, or null if they end before that is known. */
export function zstdFrameLength(bytes: Buffer): number | null {
  if (bytes.length < 8) return null;
  if (bytes.readUInt32LE(0) >>> 4 === SKIPPABLE) return 8 + bytes.readUInt32LE(4);
  const flags = bytes.readUInt8(4);
  const windowBytes = flags & 32 ? 0 : 1;
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : 1 - windowBytes;
  let end = 5 + windowBytes + ((1 << (flags & 3)) >> 1) + sizeBytes;
  for (let header = 0; (header & 1) === 0; ) {
    if (end + 3 > bytes.length) return null;
    header = bytes.readUIntLE(end, 3);
    end += 3 + (((header >> 1) & 3) === RUN_BLOCK ? 1 : header >> 3);
  }
  return end + (flags & 4);
}
