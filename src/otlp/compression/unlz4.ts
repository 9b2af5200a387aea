const STORED = 2 ** 31;
/** No byte of a block stands for more. */
const MOST_RATIO = 255;

/** One LZ4 frame, with its checksums verified. Null if the result is over `most` bytes. */
export async function unlz4(frame: Buffer, most: number): Promise<Buffer | null> {
  // The library takes no limit, so the blocks are sized first. The last may be far from full.
  const flags = frame.readUInt8(4);
  const blockBytes = 4 ** (4 + ((frame.readUInt8(5) >> 4) & 7));
  let at = 7 + (flags & 8) + 4 * (flags & 1);
  let bound = 0;
  for (let length = frame.readUInt32LE(at); length > 0; length = frame.readUInt32LE(at)) {
    bound += length >= STORED ? length - STORED : Math.min(blockBytes, MOST_RATIO * length);
    at += 4 + (length % STORED) + (flags & 16 ? 4 : 0);
  }
  if (at + 4 + (flags & 4) !== frame.length) throw new Error('not one whole frame');
  if (bound > most + blockBytes) return null;
  const { decompressFrame } = await import('lz4-napi');
  const result = await decompressFrame(frame);
  return result.length > most ? null : result;
}
