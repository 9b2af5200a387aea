import { createContext, Script } from 'node:vm';
import { Decompress, decompress } from 'fzstd';
import { LIMITS } from '../limits.ts';
import { Refusal } from '../refusal.ts';

// The layout of a frame is in RFC 8878, section 3.1.
const MAGIC = 0xfd2fb528;
const SKIPPABLE = 0x184d2a5;
const RUN_BLOCK = 1;

export const isZstd = (bytes: Buffer): boolean => bytes.length >= 4 && bytes.readUInt32LE(0) === MAGIC;

/** Hands `add` the decompressed pieces. `reserve` is told of memory before fzstd takes it, and throws to refuse it. */
export function unzstd(body: Buffer, add: (piece: Uint8Array) => void, reserve: (bytes: number) => void): void {
  withinTime(() => {
    for (let at = 0; at < body.length; ) {
      if (body.readUInt32LE(at) >>> 4 === SKIPPABLE) {
        at += 8 + body.readUInt32LE(at + 4);
        continue;
      }
      const { bytes, size, window } = frameAt(body, at);
      reserve(size || window);
      if (size > 0) add(decompress(bytes));
      else new Decompress(add).push(bytes, true);
      at += bytes.length;
    }
  });
}

/** `size` is 0 if the header does not give it. */
function frameAt(body: Buffer, start: number): { bytes: Buffer; size: number; window: number } {
  if (body.readUInt32LE(start) !== MAGIC) throw new Error('not a frame');
  const flags = body.readUInt8(start + 4);
  const hasWindow = (flags & 32) === 0;
  const exponent = body.readUInt8(start + 5);
  const window = hasWindow ? 2 ** (7 + (exponent >> 3)) * (8 + (exponent & 7)) : 0;
  const sizeAt = start + 5 + Number(hasWindow) + ((1 << (flags & 3)) >> 1);
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : Number(!hasWindow);
  const size = body.subarray(sizeAt, sizeAt + sizeBytes).reduceRight((sum, byte) => sum * 256 + byte, 0);

  let end = sizeAt + sizeBytes;
  for (let header = 0; (header & 1) === 0; ) {
    header = body.readUIntLE(end, 3);
    end += 3 + (((header >> 1) & 3) === RUN_BLOCK ? 1 : header >> 3);
  }
  if (flags & 4) end += 4;
  if (end > body.length) throw new Error('a frame is cut off');
  return { bytes: body.subarray(start, end), size: sizeBytes === 2 ? size + 256 : size, window };
}

const CALL = new Script('work()');
let context: { work?: (() => void) | undefined } | undefined;

/** fzstd believes the lengths in a block, so a few damaged bytes could keep it copying for minutes. */
function withinTime(work: () => void): void {
  context ??= createContext();
  context.work = work;
  try {
    CALL.runInContext(context, { timeout: LIMITS.zstdMs });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Refusal('too_large', `the body takes over ${LIMITS.zstdMs / 1000} s to decompress`);
  } finally {
    context.work = undefined;
  }
}
