const SLOTS = 4096;
const LONGEST = 80;

const texts = new Array<string>(SLOTS).fill('');
const lengths = new Uint8Array(SLOTS);
const known = new DataView(new ArrayBuffer(SLOTS * LONGEST));

let viewed: Buffer | undefined;
let view: DataView = known;

/** A view of `buffer`, for reading four bytes at a time. */
export function wordsOf(buffer: Buffer): DataView {
  if (buffer !== viewed) {
    viewed = buffer;
    view = new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  }
  return view;
}

/**
 * The UTF-8 text at a range. Keys and most values repeat from record to record, and comparing them with the last text
 * of the same hash costs a fraction of building a string.
 */
export function cachedText(buffer: Buffer, start: number, end: number): string {
  const length = end - start;
  if (length < 4 || length > LONGEST) return buffer.toString('utf8', start, end);
  const words = wordsOf(buffer);
  const last = words.getInt32(end - 4, true);
  const middle = words.getInt32(start + ((length - 4) >> 1), true);
  const mixed = Math.imul(words.getInt32(start, true) + length, 0x9e3779b1) ^ Math.imul(middle, 0x85ebca6b) ^ last;
  const slot = Math.imul(mixed, 0xc2b2ae35) >>> 20;
  const base = slot * LONGEST;

  let same = lengths[slot] === length && known.getInt32(base + length - 4, true) === last;
  for (let at = 0; same && at + 4 < length; at += 4) {
    same = known.getInt32(base + at, true) === words.getInt32(start + at, true);
  }
  if (!same) {
    for (let at = 0; at + 4 < length; at += 4) known.setInt32(base + at, words.getInt32(start + at, true), true);
    known.setInt32(base + length - 4, last, true);
    lengths[slot] = length;
    texts[slot] = buffer.toString('utf8', start, end);
  }
  return texts[slot] as string;
}
