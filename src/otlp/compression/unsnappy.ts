import snappy from 'snappyjs';

const STREAM = Buffer.from('\xff\x06\0\0sNaPpY', 'latin1');

/**
 * Collectors have sent both of Snappy's formats under one name: a single block, and a stream of chunks. Hands `add` the
 * decompressed pieces. `reserve` is told of memory before it is taken, and throws to refuse it.
 */
export function unsnappy(body: Buffer, add: (piece: Uint8Array) => void, reserve: (bytes: number) => void): void {
  const addBlock = (block: Buffer) => {
    reserve(checkedSize(block));
    add(snappy.uncompress(block));
  };
  if (!body.subarray(0, STREAM.length).equals(STREAM)) {
    addBlock(body);
    return;
  }
  for (let at = 0; at < body.length; ) {
    const type = body.readUInt8(at);
    const end = at + 4 + body.readUIntLE(at + 1, 3);
    if (end > body.length || (type > 1 && type < 0x80)) throw new Error('a bad chunk');
    const afterChecksum = body.subarray(at + 8, end);
    if (type === 0) addBlock(afterChecksum);
    else if (type === 1) add(afterChecksum);
    at = end;
  }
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
