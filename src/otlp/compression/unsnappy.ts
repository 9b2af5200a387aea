import crc32c from 'crc-32/crc32c.js';
import snappy from 'snappyjs';
import { WireWriter } from '../protobuf/wire-writer.ts';

const STREAM = Buffer.from('\xff\x06\0\0sNaPpY', 'latin1');
/** The types from 0x80 up to this may be skipped, but nobody writes them: they are data with a flipped bit. */
const PADDING = 0xfe;

/**
 * Collectors have sent both of Snappy's formats under one name: a single block, and a stream of chunks that each have a
 * checksum. Null if the result is over `most` bytes.
 */
export function unsnappy(body: Buffer, most: number): Buffer | null {
  const open = (block: Buffer, room: number) => (checkedSize(block) > room ? null : snappy.uncompress(block));
  if (!body.subarray(0, STREAM.length).equals(STREAM)) return open(body, most);
  const output = new WireWriter();
  for (let at = 0, end = 0; at < body.length; at = end) {
    const type = body.readUInt8(at);
    end = at + 4 + body.readUIntLE(at + 1, 3);
    if (end > body.length || (type > 1 && type < PADDING)) throw new Error('a bad chunk');
    if (type > 1) continue;
    const content = body.subarray(at + 8, end);
    const piece = type === 0 ? open(content, most - output.length) : content;
    if (!piece || output.length + piece.length > most) return null;
    const sum = crc32c.buf(piece);
    if ((((sum >>> 15) | (sum << 17)) + 0xa282ead8) >>> 0 !== body.readUInt32LE(at + 4)) throw new Error('a bad sum');
    output.raw(piece);
  }
  return output.finish();
}

/** The size that a block states, if its elements add up to it. snappyjs would fill a cut-off block with zeros. */
function checkedSize(block: Buffer): number {
  let at = 0;
  let stated = 0;
  do stated += (block.readUInt8(at) & 127) * 128 ** at;
  while (block.readUInt8(at++) > 127);

  let size = 0;
  while (at < block.length) {
    const tag = block[at++] as number;
    const kind = tag & 3;
    const lengthBytes = kind === 0 ? Math.max(0, (tag >> 2) - 59) : 0;
    const length = kind === 1 ? ((tag >> 2) & 7) + 4 : (lengthBytes ? block.readUIntLE(at, lengthBytes) : tag >> 2) + 1;
    at += kind === 0 ? lengthBytes + length : 1 << (kind - 1);
    size += length;
  }
  if (size !== stated || at !== block.length) throw new Error('a block has the wrong size');
  return size;
}
